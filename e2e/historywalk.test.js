// Walks random combinations of the pickers of the server's page. After each step, every total, row and
// chart point must be the planted answer, and the API's. SEED picks another walk, and STEPS its length.

import assert from "node:assert/strict";
import { test } from "node:test";
import { plant, sendFleet } from "./fleet.js";
import { collect, launch, visit } from "./harness.js";
import * as checks from "./historychecks.js";
import { picker, SEED } from "./planted.js";
import { addProbes, settled } from "./viewreading.js";

const STEPS = Number(process.env.STEPS ?? 60);

const oneOf = picker(SEED);
const FRACTIONS = Array.from({ length: 10_000 }, (_, i) => i / 10_000);
const random = () => oneOf(FRACTIONS);

/** Picks any option, or with that chance the first, which narrows nothing. */
async function pickAny(select, chanceOfFirst = 0) {
  const values = await select.evaluate(({ options }) => [...options].map(({ value }) => value));
  await select.selectOption(random() < chanceOfFirst ? values[0] : oneOf(values));
}

async function clickAny(locator) {
  const count = await locator.count();
  if (count > 0) await locator.nth(Math.floor(random() * count)).click();
}

const narrow =
  (label) =>
  async ({ page, rest }) => {
    await page.getByRole("button", { name: "Narrow" }).click();
    await page.locator("#narrow select").first().waitFor();
    await rest();
    await pickAny(page.getByLabel(label, { exact: true }).and(page.locator("select")), 0.3);
    await page.keyboard.press("Escape");
  };

async function drag({ page }) {
  const { x, y, width } = await page.locator(".timeline .chart").boundingBox();
  const [start, withShift] = [0.6 * random(), random() < 0.5];
  await page.mouse.move(x + start * width, y + 40);
  await page.mouse.down();
  await page.mouse.move(x + (start + 0.15 + 0.2 * random()) * width, y + 40);
  if (withShift) await page.keyboard.down("Shift");
  await page.mouse.up();
  await page.keyboard.up("Shift");
  await page.mouse.move(0, 0);
}

async function filter({ page }) {
  const [name, value] = oneOf([
    ["focus", "parse"],
    ["focus", "scan"],
    ["ignore", "render"],
    ["hide", "scan"],
    ["label", "route=/cart"],
  ]);
  await page.getByRole("button", { name: "Filters" }).click();
  await page.locator(`.filters [name=${name}]`).first().fill(value);
  await page.keyboard.press("Enter");
}

const openTab = (page, name) => page.locator(".tabs").getByRole("button", { name }).click();

const ACTIONS = {
  type: ({ page }) => pickAny(page.getByLabel("Sample type")),
  version: ({ page }) => pickAny(page.getByLabel("Version (v)"), 0.5),
  mode: ({ page }) => pickAny(page.getByLabel("How profiles are combined")),
  zone: narrow("zone"),
  instance: narrow("Instance"),
  heaviest: narrow("Profiles"),
  range: ({ page }) => page.getByLabel("Time range").selectOption(oneOf(["now-15m", "now-1h", "now-1h", "now-6h", ""])),
  move: ({ page }) => page.getByRole("button", { name: oneOf(["Earlier", "Later", "A longer range"]) }).click(),
  drag,
  filter,
  unnarrow: ({ page }) => clickAny(page.locator(".chips button")),
  async compare({ page, look }) {
    const hadFigures = checks.hasFigures(await look());
    await pickAny(page.getByLabel("Compare with"), 0.2);
    const next = await look();
    next.params.set("mode", "sum"); // A side may have profiles, and yet no requests.
    assert.ok(!hadFigures || checks.hasFigures(next), "Compare offered an empty side");
  },
  async selectFunction({ page, rest }) {
    await openTab(page, "Functions");
    await rest();
    await clickAny(page.locator(".table tbody tr"));
  },
  async openProfile({ page, rest }) {
    await openTab(page, "Profiles");
    await rest();
    await clickAny(page.locator(random() < 0.7 ? ".singles thead button" : ".singles tbody button"));
  },
  async openVersion({ page, rest }) {
    await openTab(page, "Versions");
    await rest();
    await clickAny(page.locator(".versions tbody button"));
  },
};

/** The checks of the tabs, by their titles. */
const VIEWS = {
  Functions: (look) => checks.hasFigures(look) && checks.checkFunctions(look),
  async "Over time"(look) {
    if ((await look.page.locator(".function-history").count()) === 0) return;
    await checks.checkChart(look, await look.page.locator("[aria-selected=true] .function").getAttribute("title"));
  },
  Versions: checks.checkVersions,
  Profiles: checks.checkProfiles,
};

/** Runs in the page. It notes the requests under way, and the latest that say which range the page means. */
function watchRequests() {
  const send = fetch;
  Object.assign(window, { underWay: 0, lastAsked: {} });
  window.fetch = async (url, options) => {
    if (url.pathname.endsWith("/summary")) lastAsked.summary = url.search;
    if (url.pathname.endsWith("/timeline") && !url.searchParams.has("step")) lastAsked.span = url.search;
    underWay++;
    try {
      const reply = await send(url, options);
      await reply.clone().arrayBuffer();
      return reply;
    } finally {
      underWay--;
    }
  };
}

/** Returns the ways to wait for a page, and to take a look at it. */
function walkerOf(page, url, profiles) {
  async function ask(path, params, changes = {}) {
    const query = new URLSearchParams(params);
    for (const [key, value] of Object.entries(changes)) query.set(key, value);
    const reply = await fetch(`${url}/api/v1/${path}?${query}`);
    return reply.ok ? reply.json() : reply.status;
  }

  /** An effect starts its requests a frame after the change, so the page must be quiet for several. */
  async function rest() {
    await page.evaluate(async () => {
      for (let quiet = 0; quiet < 3; quiet = underWay === 0 ? quiet + 1 : 0) await new Promise(requestAnimationFrame);
    });
    await settled(page);
  }

  async function look() {
    await rest();
    await page.waitForFunction(() => location.search.includes("mode="));
    const [address, asked] = await page.evaluate(() => [location.search, lastAsked]);
    const [params, pinned] = [address, asked.summary].map((search) => new URLSearchParams(search));
    for (const key of ["from", "to", "base_from", "base_to"]) {
      const isRelative = params.get(key)?.startsWith("now") ?? key === "to";
      if (isRelative) params.set(key, pinned.get(key));
    }
    return { page, params, profiles, ask, lastAsked: { span: new URLSearchParams(asked.span) } };
  }
  return { page, rest, look };
}

async function checkAll({ page, look }) {
  const first = await look();
  await checks.checkTotals(first);
  await checks.checkChart(first);
  const name = oneOf([...Object.keys(VIEWS), "Use this query"]);
  if (name in VIEWS) {
    await openTab(page, name);
    await VIEWS[name](await look());
  } else {
    await page.getByRole("button", { name }).click();
    await page.locator("#use p").first().waitFor();
    await checks.checkCommand(await look());
    await page.keyboard.press("Escape");
  }
  return checks.hasFigures(first);
}

test(`every figure of the server's page is right, on the walk of seed ${SEED}`, async (t) => {
  const [browser, server] = await Promise.all([launch(), collect()]);
  const profiles = plant(random);
  await sendFleet(server.url, profiles);
  const home = `${server.url}/?service=fleet`;
  const page = await visit(t, browser, home, { timezoneId: "UTC" });
  t.after(() => Promise.all([browser.close(), server.stop()]));
  await Promise.all([page.addInitScript(addProbes), page.addInitScript(watchRequests)]);
  const walker = walkerOf(page, server.url, profiles);
  for (let step = 0, hasFigures = false; step < STEPS; step++) {
    const name = oneOf([...Object.keys(ACTIONS), "compare", "type"]);
    try {
      // An empty page keeps asking, and a long walk narrows to nothing. So both start again.
      if (!hasFigures || step % 15 === 0) await page.goto(`${home}${oneOf(["", "&from=now-1h"])}`);
      await page.locator(".overview .stat").first().waitFor();
      await walker.rest();
      await ACTIONS[name](walker);
      hasFigures = await checkAll(walker);
    } catch (error) {
      throw new Error(`at step ${step}, after ${name}, on ${page.url()}`, { cause: error });
    }
  }
});
