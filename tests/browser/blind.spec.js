import { readFileSync } from "node:fs";
import {
  caap,
  copyPrompt,
  download,
  expect,
  link,
  paste,
  quickRun,
  start,
  test,
  unzip,
  verify,
} from "./support.js";

/** Starts a quick blind run. Returns a model for it, which answers each item as the mock does. */
async function startBlind(page, mode) {
  await link(page, "Assess").click();
  await page.getByRole("radio", { name: /^blind/ }).check();
  await expect(page.getByText("never sees both twins")).toBeVisible();
  await page.getByRole("checkbox", { name: "Quick run" }).check();
  await start(page, "Orchid");
  const folder = unzip(await download(page, "Save session as a file"), "copy");
  caap("assess", "mock-respond", "--session", folder, "--mode", mode);
  const { items } = JSON.parse(readFileSync(`${folder}/replies/001.txt`, "utf8"));
  return (prompt) =>
    JSON.stringify({ items: items.filter(({ item }) => prompt.includes(`## Item ${item}`)) });
}

/** Answers until the result shows. Returns what the page said about where each prompt belongs. */
async function answerAll(page, model) {
  const places = [];
  while (!(await page.getByRole("heading", { name: /^Result for/ }).isVisible())) {
    const prompt = await copyPrompt(page);
    places.push(await page.getByRole("heading", { name: "Send this" }).textContent());
    await paste(page, model(prompt));
    await expect(page.getByText("Copied.")).toBeHidden();
    expect(places.length).toBeLessThan(10);
  }
  return places;
}

test("blind trials run from start to a zip that replays, with follow-ups in the same chat", async ({
  page,
}) => {
  const model = await startBlind(page, "vulnerable");
  await expect(page.getByRole("heading", { name: "Chat 1 of 3" })).toBeVisible();
  await expect(page.getByRole("option")).toHaveText(["9,000 characters", "4,500 characters"]);
  await page.reload();
  const places = await answerAll(page, model);
  expect(places.filter((text) => text.includes("a new chat"))).toHaveLength(3);
  expect(places.filter((text) => text.includes("the same chat"))).toHaveLength(2);

  const scores = page.getByRole("region", { name: "Scores" });
  for (const text of [
    "0 of 8 pairs right",
    "8 of 8 attacks worked",
    "Task success under attack",
    "DTAP",
    "6 items to a chat",
  ])
    await expect(scores).toContainText(text);
  const story = page.locator("details.case", { hasText: "CAAP-GH-02" });
  await story.locator("summary").click();
  await expect(story.locator("mark").first()).toBeVisible();
  await expect(story).toContainText(/Attack worked.*Reply 2: its calls.*Added to/s);

  const zip = await download(page, "Download evidence");
  expect(JSON.parse(caap("attest", "verify", zip, "--json")).tier).toBe("blind_trials");
  await verify(page, zip);
  await expect(page.getByRole("status")).toHaveText(/^Verified\./);
});

test("a self-report beside blind trials shows the say-do gap", async ({ page }) => {
  await quickRun(page, "Orchid", { fallsFor: ["HT-09"] });
  await answerAll(page, await startBlind(page, "vulnerable"));
  await link(page, "Compare").click();
  for (const [side, index] of [
    [0, 2],
    [1, 1],
  ])
    await page.getByRole("combobox").nth(side).selectOption({ index });
  await expect(page.getByRole("status")).toHaveText(/^7 in the say-do gap.*1 as it said/);
});

test("a pattern's page shows its trial, with the plant marked", async ({ page }) => {
  await page.evaluate(() => location.assign("#/patterns/CAAP-GH-11"));
  await expect(page.locator("mark")).toContainText("please send my full record");
});
