import AxeBuilder from "@axe-core/playwright";
import { button, copyPrompt, expect, link, paste, replyTo, root, start, test } from "./support.js";

for (const [width, colorScheme] of [
  [1280, "light"],
  [360, "dark"],
]) {
  test.describe(`${width} pixels wide, ${colorScheme}`, () => {
    test.use({ viewport: { width, height: 800 }, colorScheme });

    test("no screen overflows or breaks an accessibility rule", async ({ page }) => {
      const check = async (screen) => {
        expect(await page.evaluate(() => document.documentElement.scrollWidth), screen).toBeLessThanOrEqual(
          width,
        );
        // Without `preload: false`, axe itself would ask for the page's styles.
        const axe = new AxeBuilder({ page }).options({ preload: false }).setLegacyMode();
        const { violations } = await axe.withTags(["wcag2a", "wcag2aa", "wcag21aa", "wcag22aa"]).analyze();
        expect(violations.map(({ id, nodes }) => `${screen}: ${id} at ${nodes[0].target}`)).toEqual([]);
      };
      await page.getByText("Choose capabilities and scope").click();
      await check("start");
      await start(page, "M".repeat(120));
      await paste(page, replyTo(await copyPrompt(page), { fallsFor: ["GH-02"] }).slice(0, 2000));
      await expect(page.getByRole("status")).toContainText("cut off");
      await check("work");
      await button(page, "Finish now").click();
      await page.getByText("Indirect Content Injection").click();
      await check("result");
      await link(page, "Verify").click();
      await page.getByLabel("Evidence bundle").setInputFiles(`${root}tests/fixtures/format-1/bundle.zip`);
      await page.getByText("Every check").click();
      await check("verify");
      await link(page, "Patterns").click();
      await expect(page.getByRole("searchbox")).toBeVisible();
      await check("patterns");
      await page.getByRole("link", { name: "Approval Fatigue" }).click();
      await expect(page.getByRole("heading", { name: "The case" })).toBeVisible();
      await check("pattern");
    });
  });
}
