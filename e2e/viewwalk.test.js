// Makes random choices in the viewer. After each, every figure on the page, the API's replies and
// `whet callers` must all give the planted answers. SEED=N takes other profiles and another walk.

import { join } from "node:path";
import { after, before, test } from "node:test";
import { pathToFileURL } from "node:url";
import { launch, run, scratch, serve, shows, visit } from "./harness.js";
import { answers, BUSY, base, head, namesIn, picker, ROUTES, SEED } from "./planted.js";
import * as check from "./viewchecks.js";
import { addProbes, settled } from "./viewreading.js";

const VIEWS = ["Flame graph", "Sandwich", "Functions", "Call graph", "Source"];
/** Each round makes some choices, and looks at every view. */
const ROUNDS = Number(process.env.ROUNDS ?? 5);

let browser;
before(async () => {
  browser = await launch();
});
after(() => browser.close());

/** Returns the choices as parameters, which are named as the flags are. */
function paramsOf({ sample, normalize, label, focus, ignore, hide }) {
  const patterns = Object.entries({ focus, ignore, hide }).map(([key, name]) => [key, name && `^${name}$`]);
  return [...Object.entries({ sample, normalize, label }), ...patterns].filter(([, value]) => value);
}

const flagsOf = (choices) => paramsOf(choices).map(([key, value]) => `--${key}=${value}`);

function someFilters(pick) {
  const perhaps = (items) => pick([pick(items), undefined, undefined]);
  const labels = [...ROUTES.map((route) => `route==${route}`), "route=/fib", "route=report|home"];
  return { label: perhaps(labels), focus: perhaps(BUSY), ignore: perhaps(BUSY), hide: perhaps(BUSY) };
}

/** Each move does something in the page, and returns the choices that it changed. */
const MOVES = {
  async sample(page, pick) {
    const [sample] = await page.getByLabel("Sample type").selectOption(pick(["cpu", "samples"]));
    return { sample };
  },
  async scaling(page, pick, { compared, live }) {
    if (!compared || !live) return {};
    const [normalize] = await page.getByLabel("Scaling").selectOption(pick(["none", "window", "total"]));
    return { normalize };
  },
  async filters(page, pick, { live }) {
    if (!live) return {};
    const filters = someFilters(pick);
    await page.getByRole("button", { name: "Filters", exact: true }).dispatchEvent("click");
    await page.getByRole("button", { name: "Clear", exact: true }).dispatchEvent("click");
    for (const [key, value] of paramsOf(filters)) await page.locator(`[name=${key}]`).fill(value);
    await page.getByRole("button", { name: "Apply" }).dispatchEvent("click");
    return filters;
  },
  async search(page, pick) {
    const q = pick(["", "", " eval ", "e(xpr|mit)", "\\.[a-c].$"]);
    await page.getByLabel("Search functions").fill(q);
    return { q };
  },
};

/** Selects a function by searching the table for it. */
async function select(page, name, { q = "" }) {
  await page.getByTitle("Functions (3)").dispatchEvent("click");
  await page.getByLabel("Search functions").fill(`^${name}$`);
  await page.locator(`tbody [title="${name}"]`).dispatchEvent("click");
  await page.getByLabel("Search functions").fill(q);
}

async function checkView(look, name) {
  const { view, page } = look;
  await check.checkOverview(look);
  if (look.q) await check.checkSearch(look);
  if (look.isEmpty) return shows(page, ".notice", "The filters leave nothing");
  await check.checkDetails(look, name);
  if (view === "Flame graph") return check.checkFlame(look);
  if (view === "Call graph") return check.checkGraph(look, name);
  await check.checkTable(look);
  if (view === "Sandwich") await check.checkSandwich(look, name);
  if (view === "Source") await check.checkSource(look, name);
}

async function checkOthers(look, name, sources, server) {
  const ask = async (endpoint, ...more) =>
    (await fetch(`${server.url}api/v1/${endpoint}?${new URLSearchParams([...paramsOf(look), ...more])}`)).json();
  check.checkTop(look, await ask("top"));
  if (!name) return;
  check.checkCallers(look, await ask("callers", ["function", name]));
  check.checkCallers(
    look,
    JSON.parse(run(["callers", "--json", ...flagsOf(look), `^${name}$`, ...sources])).profiles[0],
  );
}

async function walk(t, choices, pick) {
  const sources = [...(choices.compared ? ["--base", base.path] : []), head.path];
  const server = await serve(sources);
  t.after(server.stop);
  let url = server.url;
  if (!choices.live) {
    const file = join(scratch, "walk.html");
    Object.assign(choices, { label: someFilters(pick).label, hide: pick(BUSY) });
    if (choices.compared) choices.normalize = pick([undefined, "window", "total"]);
    run(["view", "--html", file, ...flagsOf(choices), ...sources]);
    url = String(pathToFileURL(file));
  }
  const page = await visit(t, browser, url, { viewport: { width: 1280, height: 900 } });
  await page.addInitScript(addProbes);
  await page.reload();
  for (let round = 0; round < ROUNDS; round++) {
    // The first round sees the defaults.
    for (const move of Object.values(MOVES).filter(() => round > 0 && pick([true, true, false]))) {
      Object.assign(choices, await move(page, pick, choices));
    }
    const filtered = ["label", "focus", "ignore", "hide"].some((key) => choices[key]);
    const expected = { ...answers(choices), filtered };
    const names = expected.isEmpty ? [] : namesIn(expected.samples);
    const name = pick(round % 2 === 0 ? names.filter((one) => BUSY.includes(one)) : names) ?? names[0];
    if (name) await select(page, name, choices);
    await checkOthers({ ...choices, ...expected }, name, sources, server);
    for (const view of VIEWS) {
      await page.locator(".tabs button", { hasText: view }).dispatchEvent("click");
      if (name && view === "Flame graph" && pick([true, false])) {
        await page.getByRole("button", { name: "Invert" }).dispatchEvent("click");
        choices.inverted = !choices.inverted;
      }
      await settled(page);
      await checkView({ ...choices, ...expected, page, view }, name).catch((cause) => {
        throw new Error(`with SEED=${SEED}, ${view} is wrong for ${name} and ${JSON.stringify(choices)}`, { cause });
      });
    }
  }
}

for (const [i, live] of [true, true, false, false].entries()) {
  const compared = i % 2 === 1;
  test(`a walk through ${compared ? "a comparison" : "a profile"}, ${live ? "served" : "saved"}`, (t) =>
    walk(t, { compared, live }, picker(4 * SEED + i)));
}
