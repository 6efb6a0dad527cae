import { existsSync } from "node:fs";
import { delimiter, join } from "node:path";
import { defineConfig } from "@playwright/test";

/** The browser in $CHROMIUM, or else the first Chromium or Chrome on the PATH. */
function findBrowser() {
  const names = ["chromium", "chromium-browser", "google-chrome"];
  const onPath = process.env.PATH.split(delimiter).flatMap((folder) =>
    names.map((name) => join(folder, name)),
  );
  const found = process.env.CHROMIUM ?? onPath.find(existsSync);
  if (!found)
    throw new Error("The browser tests need Chromium or Chrome. Install one, or set CHROMIUM to its path.");
  return found;
}

export default defineConfig({
  forbidOnly: true,
  outputDir: "test-results",
  reporter: "list",
  timeout: 120_000,
  // The tests share the one clipboard.
  workers: 1,
  use: {
    launchOptions: { executablePath: findBrowser(), args: ["--disable-quic"] },
    permissions: ["clipboard-read", "clipboard-write"],
  },
  webServer: {
    command: "cargo run --locked --quiet --example site -- serve dist 0",
    cwd: "../..",
    timeout: 600_000,
    wait: { stdout: /is at (?<page_url>http:\S+)/ },
  },
});
