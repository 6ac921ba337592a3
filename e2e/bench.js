// Times the flame graph in Chromium, beside pprof's: node bench.js PROFILE [SAMPLE]

import { execFileSync, spawn } from "node:child_process";
import { on, once } from "node:events";
import { createInterface } from "node:readline";
import { setTimeout as sleep } from "node:timers/promises";
import { launch, painted, pointAt, serve } from "./harness.js";

const ROUNDS = Number(process.env.ROUNDS ?? 5);
const SEARCHES = ["e", "alloc", "^runtime"];
const viewport = { width: 1600, height: 1000 };
const [profile, sample = ""] = process.argv.slice(2);
if (!profile) throw new Error("give a profile");

async function timed(work) {
  const start = performance.now();
  await work();
  return performance.now() - start;
}

const download = async (url) => (await fetch(url)).arrayBuffer();

/** Runs in the page. It notes when the frame that holds each drawing has been rendered. */
function watch() {
  const afterRendering = (note) => requestAnimationFrame(() => setTimeout(note));
  for (const type of ["click", "input", "keydown"]) {
    addEventListener(type, ({ timeStamp }) => Object.assign(window, { asked: timeStamp, drawn: undefined }), true);
  }
  new MutationObserver(() => afterRendering(() => (window.drawn ??= performance.now()))).observe(document, {
    subtree: true,
    attributeFilter: ["data-painted"],
  });
}

/** Returns the milliseconds from the last input, or from the start of loading, to its drawing. */
async function latency(page) {
  await page.waitForFunction(() => window.drawn);
  return page.evaluate(() => window.drawn - (window.asked ?? 0));
}

/** Each round has a new server and a new page, so that nothing is cached. */
async function round(browser, note) {
  const started = performance.now();
  const server = await serve(["--sample", sample, profile], process.cwd());
  note("start the server", performance.now() - started);
  const page = await browser.newPage({ viewport });
  await page.addInitScript(watch);
  const functions = page.waitForResponse(/\/top/);
  await page.goto(server.url);
  await painted(page);
  note("first paint", await latency(page));
  await (await functions).finished();
  for (const direction of ["", "inverted, "]) {
    for (const depth of [4, 8, 0]) {
      await page.mouse.click(...(await pointAt(page, depth, 0.01)));
      note(`${direction}zoom`, await latency(page));
    }
    for (const text of SEARCHES) {
      await page.getByLabel("Search functions").fill(text);
      note(`${direction}search`, await latency(page));
      await page.keyboard.press("Enter");
      note(`${direction}next match`, await latency(page));
    }
    await page.getByLabel("Clear the search").click();
    await page.getByText("Invert").click();
    if (direction === "") note("invert", await latency(page));
  }
  await page.close();
  await download(server.url); // Node loads its HTTP client on first use.
  note("table of functions, by HTTP", await timed(() => download(new URL(`api/v1/top?sample=${sample}`, server.url))));
  await server.stop();
}

async function pprofRound(browser, note) {
  const binary = execFileSync("go", ["tool", "-n", "pprof"], { encoding: "utf8" }).trim();
  const page = await browser.newPage({ viewport });
  const started = performance.now();
  const child = spawn(binary, [
    "-http=127.0.0.1:",
    "-no_browser",
    "-symbolize=none",
    `-sample_index=${sample}`,
    profile,
  ]);
  process.on("exit", () => child.kill());
  const url = await addressIn(child.stderr);
  note("pprof: start the server", performance.now() - started);
  await sleep(500); // It prints its address before it listens.
  const paint = async () => {
    await page.goto(`${url}/ui/flamegraph`, { timeout: 120_000 });
    await page.locator(".boxbg").first().waitFor({ timeout: 120_000 });
  };
  note("pprof: first paint", await timed(paint));
  await page.close();
  note("pprof: table of functions, by HTTP", await timed(() => download(`${url}/ui/top`)));
  child.kill();
  await once(child, "close");
}

async function addressIn(stream) {
  for await (const [line] of on(createInterface(stream), "line", { close: ["close"] })) {
    const [url] = line.match(/http:\S+/) ?? [];
    if (url) return url;
  }
  throw new Error("pprof did not start");
}

const times = new Map();
const note = (name, ms) => times.set(name, [...(times.get(name) ?? []), ms]);
const browser = await launch();
for (let i = 0; i < ROUNDS; i++) await round(browser, note);
await pprofRound(browser, note); // once, as it is slow
await browser.close();

const summary = (all) => ({ "median ms": Math.round(all[all.length >> 1]), "worst ms": Math.round(all.at(-1)) });
console.table(Object.fromEntries([...times].map(([name, all]) => [name, summary(all.sort((a, b) => a - b))])));
