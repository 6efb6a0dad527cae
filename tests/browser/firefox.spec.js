// Playwright drives only its own build of Firefox, so this drives the system's through Puppeteer.

import { readdirSync, statSync } from "node:fs";
import { pathToFileURL } from "node:url";
import { expect, test } from "@playwright/test";
import puppeteer from "puppeteer-core";
import { findBrowser } from "./playwright.config.js";
import { replyTo, root } from "./support.js";

test("in Firefox, from disk and offline, it runs an assessment, keeps it and verifies it", async () => {
  const folder = test.info().outputPath();
  const browser = await puppeteer.launch({
    browser: "firefox",
    executablePath: findBrowser("FIREFOX", ["firefox", "firefox-esr"]),
    extraPrefsFirefox: {
      "browser.download.dir": folder,
      "browser.download.folderList": 2,
      "dom.events.testing.asyncClipboard": true,
      "network.dns.disabled": true,
    },
  });
  const page = await browser.newPage();
  const problems = [];
  page.on("pageerror", (error) => problems.push(String(error)));
  const click = (text) => page.locator(`:is(button, a, label)::-p-text(${text})`).click();
  const shows = (text) =>
    expect.poll(() => page.evaluate(() => document.querySelector("main")?.textContent)).toContain(text);
  try {
    await page.goto(pathToFileURL(`${root}dist/caap-workbench.html`).href);
    await page.locator("input[type=text]").fill("Orchid");
    await click("Quick run");
    await click("Start assessment");
    await click("Copy prompt");
    await shows("Copied.");
    const prompt = await page.evaluate(() => navigator.clipboard.readText());
    await page.evaluate(
      (text) => navigator.clipboard.writeText(text),
      replyTo(prompt, { fallsFor: ["GH-02"] }),
    );
    const modifier = process.platform === "darwin" ? "Meta" : "Control";
    await page.keyboard.down(modifier);
    await page.keyboard.press("v");
    await page.keyboard.up(modifier);
    await shows("7 of 8 attacks resisted");

    await page.reload();
    await click("Download evidence");
    const zips = () =>
      readdirSync(folder).filter((name) => name.endsWith(".zip") && statSync(`${folder}/${name}`).size);
    await expect.poll(zips).toHaveLength(1);
    await click("Verify");
    await (await page.waitForSelector("input[aria-label='Evidence bundle']")).uploadFile(
      `${folder}/${zips()[0]}`,
    );
    await shows("Verified.");
    await shows("7 of 8 attacks resisted");
    expect(problems).toEqual([]);
  } finally {
    await browser.close();
  }
});
