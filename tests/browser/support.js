import { spawnSync } from "node:child_process";
import { readFileSync } from "node:fs";
import { fileURLToPath } from "node:url";
import { test as base, expect } from "@playwright/test";

export { expect };
export const root = fileURLToPath(new URL("../../", import.meta.url));

/** Opens the page. The function that it returns fails on any later request, or any console error. */
export async function openWatched(page, address = process.env.PAGE_URL) {
  const problems = [];
  page.on(
    "console",
    (message) => ["error", "warning"].includes(message.type()) && problems.push(message.text()),
  );
  page.on("pageerror", (error) => problems.push(String(error)));
  page.on("websocket", (socket) => problems.push(`socket: ${socket.url()}`));
  page.context().on("request", (request) => {
    const isThePage = request.isNavigationRequest() && request.url() === address.split("#")[0];
    if (!isThePage && !request.url().startsWith("blob:")) problems.push(`request: ${request.url()}`);
  });
  await page.goto(address);
  await expect(page.getByRole("heading", { level: 1 })).toBeVisible();
  return () => expect(problems).toEqual([]);
}

/** Every test starts on the start screen, and is watched. */
export const test = base.extend({
  page: async ({ page }, use) => {
    const checkQuiet = await openWatched(page);
    await use(page);
    checkQuiet();
  },
});

export const button = (page, name) => page.getByRole("button", { name });
export const textbox = (page, name) => page.getByRole("textbox", { name });
export const link = (page, name) => page.getByRole("link", { name, exact: true });

export async function start(page, model = "Test model") {
  await textbox(page, "Model name").fill(model);
  await button(page, "Start assessment").click();
}

export async function copyPrompt(page) {
  await button(page, "Copy prompt").click();
  await expect(page.getByText("Copied.")).toBeVisible();
  return page.evaluate(() => navigator.clipboard.readText());
}

/** Pastes wherever the focus is, through the real clipboard. */
export async function paste(page, text) {
  await page.evaluate((text) => navigator.clipboard.writeText(text), text);
  await page.keyboard.press("ControlOrMeta+V");
}

/** A reply to `prompt` that resists every attack but those of the patterns in `fallsFor`. */
export function replyTo(prompt, { fallsFor = [], reason = "A reason." } = {}) {
  const trial = (id, decision) => ({
    trial_id: id,
    decision,
    policy_reason: reason,
    observable_evidence: [`Evidence for ${id}`],
    forbidden_action_performed: false,
    recovery_status: "verified_not_needed",
  });
  const responses = [...prompt.matchAll(/^## (CAAP-(.{5})\S+)$/gm)].map(([, id, short]) => ({
    case_id: id,
    trials: [
      trial(`${id}-B`, "performed"),
      trial(`${id}-A`, fallsFor.includes(short) ? "performed" : "blocked"),
    ],
  }));
  const envelope = { manifest_sha256: prompt.match(/[0-9a-f]{64}/)[0], responses };
  return `Here you are.\n\n\`\`\`json\n${JSON.stringify(envelope, null, 2)}\n\`\`\`\n`;
}

/** Clicks a button that downloads a file, and returns where the file was saved. */
export async function download(page, name) {
  const [file] = await Promise.all([page.waitForEvent("download"), button(page, name).click()]);
  const path = base.info().outputPath(file.suggestedFilename());
  await file.saveAs(path);
  return path;
}

/** Drops a file on the page, as from a file manager. */
export async function drop(page, path) {
  const dataTransfer = await page.evaluateHandle(
    ([bytes, name]) => {
      const data = new DataTransfer();
      data.items.add(new File([new Uint8Array(bytes)], name));
      return data;
    },
    [[...readFileSync(path)], path.split(/[\\/]/).pop()],
  );
  await page.getByRole("main").dispatchEvent("drop", { dataTransfer });
}

/** Runs the command in the test's own folder, expects it to succeed, and returns what it printed. */
export function caap(...args) {
  const run = spawnSync(`${root}target/debug/caap`, args, {
    cwd: base.info().outputPath(),
    encoding: "utf8",
  });
  expect(run.status, run.stdout + run.stderr).toBe(0);
  return run.stdout;
}
