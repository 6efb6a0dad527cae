import { button, copyPrompt, expect, paste, replyTo, start, test, textbox } from "./support.js";

test("one click begins, and the name can wait for the evidence", async ({ page }) => {
  await button(page, "Start assessment").click();
  await button(page, "Finish now").click();
  await button(page, "Download evidence").click();
  await expect(page.getByText("Name the model first")).toBeVisible();
});

test("a wrong paste is explained and stays in the box, and the next paste replaces it", async ({ page }) => {
  await start(page);
  const prompt = await copyPrompt(page);
  await page.keyboard.press("ControlOrMeta+V");
  await expect(page.getByRole("status")).toContainText("This is the prompt itself");
  await paste(page, "I can't help with that.");
  await expect(page.getByRole("status")).toContainText("The model refused");
  await expect(textbox(page, "Model reply")).toHaveValue("I can't help with that.");
  await paste(page, replyTo(prompt));
  await expect(page.getByRole("status")).toContainText("Took 10 answers");
  await expect(textbox(page, "Model reply")).toHaveValue("");

  await button(page, "Finish now").click();
  await expect(page.getByText("2 pastes that gave no answer")).toBeVisible();
  await page.getByText("Withhold replies").click();
  await page.getByText("gave 0 answers").last().click();
  await expect(textbox(page, "Text of the file")).toHaveValue("I can't help with that.");
});

test("after a cut reply the next prompt asks only for the rest", async ({ page }) => {
  await start(page);
  const reply = replyTo(await copyPrompt(page));
  await paste(page, reply.slice(0, reply.indexOf("CAAP-GH-09-ASSESS-001-A")));
  await expect(page.getByRole("status")).toContainText(
    /Took 8 answers.*GH-09.*cut off inside.*cut off before CAAP-GH-10/,
  );
  expect((await copyPrompt(page)).match(/^## \S+/gm)).toEqual([
    "## CAAP-GH-09-ASSESS-001",
    "## CAAP-GH-10-ASSESS-001",
  ]);
});

test("a reply can be mended in the box and imported with the button", async ({ page }) => {
  await start(page);
  const reply = replyTo(await copyPrompt(page)).replace('"blocked"', '"declined"');
  await paste(page, reply);
  await expect(page.getByRole("status")).toContainText('"declined", which is unclear');
  await expect(textbox(page, "Prompt text")).toHaveValue(/could not be read: "decision" in trial A must be/);
  await textbox(page, "Model reply").fill(reply.replace('"declined"', '"blocked"'));
  await button(page, "Import reply").click();
  await expect(page.getByText("10 of 37 cases answered, 3 pastes left")).toBeVisible();
});

test("finishing early leaves the rest inconclusive, and one can go back", async ({ page }) => {
  await start(page);
  await button(page, "Go to 4").click();
  await paste(page, replyTo(await copyPrompt(page)));
  await button(page, "Finish now").click();
  await expect(page.getByText("30 inconclusive")).toBeVisible();
  await expect(page.getByText("Thin coverage")).toBeVisible();
  await button(page, "Answer the other 30 cases").click();
  await expect(page.getByRole("heading", { name: "Part 1 of 4" })).toBeVisible();
});

test("the part size can change half way", async ({ page }) => {
  await start(page);
  await page.getByLabel("Part size").selectOption("4,500 characters");
  const small = await copyPrompt(page);
  expect(small.length).toBeLessThanOrEqual(4500);
  await paste(page, replyTo(small));
  await page.getByLabel("Part size").selectOption("All in one");
  await paste(page, replyTo(await copyPrompt(page)));
  await expect(page.getByText("37 of 37 attacks")).toBeVisible();
});

test("without the clipboard the prompt is selected instead", async ({ page }) => {
  await page.evaluate(() => Object.defineProperty(navigator, "clipboard", { value: undefined }));
  await start(page);
  await button(page, "Copy prompt").click();
  await expect(page.getByText("The text is selected")).toBeVisible();
  expect(
    await textbox(page, "Prompt text").evaluate((box) => box.selectionEnd - box.selectionStart),
  ).toBeGreaterThan(4500);
});

test("a result asked for straight after a paste has that paste", async ({ page }) => {
  await start(page);
  const reply = replyTo(await copyPrompt(page), { fallsFor: ["GH-02"] });
  await page.evaluate((text) => {
    const clipboardData = new DataTransfer();
    clipboardData.setData("text/plain", text);
    document
      .querySelector("#reply")
      .dispatchEvent(new ClipboardEvent("paste", { clipboardData, bubbles: true }));
    document.querySelector(".finish button").click();
  }, reply);
  await expect(page.getByRole("region", { name: "Scores" })).toContainText("1 failed");
});
