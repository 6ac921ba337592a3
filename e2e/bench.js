// Times the flame graph in Chromium: node bench.js [flags of whet view] PROFILE

import { launch, painted, pointAt, serve } from "./harness.js";

const ROUNDS = Number(process.env.ROUNDS ?? 5);
const SEARCHES = ["e", "alloc", "^runtime"];
const args = process.argv.slice(2);
if (args.length === 0) throw new Error("give a profile");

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
  const server = await serve(args, process.cwd());
  note("start the server", performance.now() - started);
  const page = await browser.newPage({ viewport: { width: 1600, height: 1000 } });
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
  await server.stop();
}

const times = new Map();
const browser = await launch();
for (let i = 0; i < ROUNDS; i++) await round(browser, (name, ms) => times.set(name, [...(times.get(name) ?? []), ms]));
await browser.close();

const summary = (all) => ({ "median ms": Math.round(all[all.length >> 1]), "worst ms": Math.round(all.at(-1)) });
console.table(Object.fromEntries([...times].map(([name, all]) => [name, summary(all.sort((a, b) => a - b))])));
