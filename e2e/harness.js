// Runs the real whet and a real Chromium.

import assert from "node:assert/strict";
import { execFileSync, spawn } from "node:child_process";
import { once } from "node:events";
import { existsSync, mkdtempSync, rmSync } from "node:fs";
import { tmpdir } from "node:os";
import { delimiter, join } from "node:path";
import { createInterface } from "node:readline";
import { fileURLToPath } from "node:url";
import { chromium } from "playwright-core";

export const root = fileURLToPath(new URL("..", import.meta.url));

/** A folder that lasts as long as this process. */
export const scratch = mkdtempSync(join(tmpdir(), "whet-e2e-"));
process.on("exit", () => rmSync(scratch, { recursive: true, force: true }));

const whet = process.env.WHET ?? build();

function build() {
  const path = join(scratch, "whet");
  execFileSync("go", ["build", "-o", path, "./cmd/whet"], { cwd: root, stdio: "inherit" });
  return path;
}

export function run(args, cwd = scratch) {
  return execFileSync(whet, args, { cwd, encoding: "utf8", maxBuffer: 1 << 28 });
}

export const serve = (args, cwd) => start(["view", "--no-open", ...args], cwd);

/** Starts `whet serve` with no data. */
export const collect = (args = []) =>
  start(["serve", "--listen", "127.0.0.1:0", "--data", mkdtempSync(join(scratch, "data-")), ...args]);

/** Starts a command that prints a URL. Its `stop` presses Ctrl-C, and requires a clean exit. */
async function start(args, cwd = scratch) {
  const child = spawn(whet, args, { cwd, stdio: ["ignore", "pipe", "pipe"] });
  let stderr = "";
  child.stderr.on("data", (text) => {
    stderr += text;
  });
  const closed = once(child, "close");
  const interrupt = () => child.kill("SIGINT");
  process.on("exit", interrupt);
  child.on("close", () => process.off("exit", interrupt));
  const [url] = await Promise.race([once(createInterface(child.stdout), "line"), closed.then(() => [])]);
  assert.ok(url, `whet ${args[0]} ended: ${stderr}`);
  async function stop() {
    interrupt();
    assert.deepEqual(await closed, [0, null], stderr);
  }
  return { url, stop };
}

export function launch() {
  const folders = process.env.PATH.split(delimiter);
  const places = ["chromium", "chromium-browser", "google-chrome"].flatMap((name) =>
    folders.map((dir) => join(dir, name)),
  );
  const executablePath = process.env.CHROMIUM ?? places.find((path) => existsSync(path));
  assert.ok(executablePath, "there is no chromium on PATH; install it, or set CHROMIUM");
  return chromium.launch({
    executablePath,
    handleSIGTERM: false,
    args: ["--disable-gpu", "--disable-quic", "--disable-lcd-text"],
  });
}

/**
 * Opens a page for one test, which fails if the page throws, breaks its
 * security policy, opens a dialog, or asks for anything but its own server.
 */
export async function visit(t, browser, url, options = {}) {
  const page = await browser.newPage({ viewport: { width: 1280, height: 800 }, ...options });
  const faults = [];
  const isOwn = (address) => address.startsWith("blob:") || address.startsWith(url.split("?")[0]);
  page.on("pageerror", (error) => faults.push(error.stack));
  page.on("dialog", (dialog) => faults.push(`dialog: ${dialog.message()}`) && dialog.dismiss());
  page.on("console", (message) => /Content Security Policy/.test(message.text()) && faults.push(message.text()));
  page.on("request", (request) => isOwn(request.url()) || faults.push(`request: ${request.url()}`));
  t.after(async () => {
    await page.close();
    assert.deepEqual(faults, []);
  });
  page.setDefaultTimeout(Number(process.env.PATIENCE ?? 30_000));
  await page.goto(url);
  return page;
}

/** Waits until an element's text matches. */
export async function shows(page, selector, hasText) {
  try {
    await page.locator(selector).filter({ hasText }).first().waitFor();
  } catch {
    assert.fail(
      `no ${selector} shows ${hasText}; there is ${JSON.stringify(await page.locator(selector).allTextContents())}`,
    );
  }
}

/** Waits until a flame graph is drawn, zoomed to that function. */
export function painted(page, name = "all") {
  return page.waitForFunction((name) => document.querySelector(".flame")?.dataset.painted === name, name);
}

/** Returns the point of the page at a depth of a flame graph, and a share of its width. */
export async function pointAt(page, depth, across) {
  const { x, y, width } = await page.locator(".flame canvas").last().boundingBox();
  return [x + width * across, y + depth * 20 + 10];
}
