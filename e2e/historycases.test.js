// The server's page in the cases that could mislead. Each test sends a service of its own.

import assert from "node:assert/strict";
import { after, before, test } from "node:test";
import { encode } from "./fixtures.js";
import { collect, launch, run, shows, visit } from "./harness.js";
import { PARSE, RENDER, send, upload } from "./shop.js";

let browser;
let server;
before(async () => {
  [browser, server] = await Promise.all([launch(), collect()]);
});
after(() => Promise.all([browser.close(), server.stop()]));

const open = (t, query, options) => visit(t, browser, `${server.url}/?service=${query}`, options);
const pick = (page, label, text) => page.getByLabel(label).selectOption({ label: text });
const click = (page, name) => page.getByRole("button", { name }).first().click();
const optionsOf = (page, label) => page.getByLabel(label).locator("option").allTextContents();
const hasOption = (page, which, hasText) => page.locator(`option${which}`, { hasText }).waitFor({ state: "attached" });
const inURL = (page, key) => new URL(page.url()).searchParams.get(key);
const goroutines = (count) => encode([[PARSE, count]], "goroutine");

/** Sends each release's CPU and heap, five minutes apart, up to five minutes ago. */
async function sendReleases(service, releases) {
  for (const [i, { version, ms = 5000, mib = 100, ...more }] of releases.entries()) {
    const params = {
      service,
      "label.version": version,
      instance: "a",
      work: 100,
      ago: 5 * (releases.length - i),
      ...more,
    };
    await send(server.url, params, encode([[PARSE, ms]]));
    await send(server.url, params, encode([[RENDER, mib]], "heap"));
  }
}

async function commandsOf(page) {
  await click(page, "Use this query");
  await shows(page, "#use p", /WHET_READ_TOKEN|nothing to use|for a command/);
  return page.locator("#use .command code").allTextContents();
}

/** Runs one that has no quotes but those around its URLs. */
const runCopied = (command, ...more) => run([...command.replaceAll("'", "").split(" ").slice(1), ...more]);

test("one mode holds for the totals, the charts, the URL and the command", async (t) => {
  await sendReleases("modes", [
    { version: "1", ms: 2000 },
    { version: "2", ms: 5000, work: 500 },
  ]);
  const page = await open(t, "modes");
  await page.waitForURL(/mode=rate/);
  await pick(page, "Compare with", "Against version 1");
  await shows(page, ".overview", /20\.0 ms\/request.*10\.0 ms\/request.*−50\.0%/);
  await shows(page, ".timeline .peak", "20.0 ms/request");
  await shows(page, ".timeline .caption", "mean per request");
  assert.equal(inURL(page, "mode"), "request");
  await page.keyboard.press("Escape");
  await click(page, "Over time");
  await shows(page, ".function-history .peak", "20.0 ms/request");
  const top = JSON.parse(runCopied((await commandsOf(page)).at(-1), "--json"));
  assert.deepEqual([top.base.total, top.total], [20e6, 10e6]);
});

test("instances are said to be added up only where they are", async (t) => {
  for (const [service, turns] of [
    ["together", false],
    ["turns", true],
  ]) {
    for (const ago of [5, 4]) {
      for (const instance of ["a", "b"]) await send(server.url, { service, instance, turns, ago }, goroutines(106));
    }
  }
  const [together, turns] = [await open(t, "together"), await open(t, "turns")];
  await shows(together, ".overview", /Total212instances heard from in each minute added up/);
  await hasOption(together, ":checked", "Instances added up");
  await shows(turns, ".overview", /Total106one instance/);
  await shows(turns, ".timeline .caption", "one instance");
  assert.deepEqual(await optionsOf(turns, "How profiles are combined"), ["For one instance"]);
});

test("the total and the chart of a level have the same words where a minute has one profile", async (t) => {
  for (const ago of [6, 5, 4, 3])
    await send(server.url, { service: "alternate", instance: ago % 2, ago }, goroutines(100));
  for (const query of ["alternate", "alternate&heaviest=50"]) {
    const page = await open(t, query);
    await shows(page, ".overview", /Total100instances heard from in each minute/);
    await shows(page, ".timeline .caption", await page.locator(".overview .basis").innerText());
  }
});

test("a steady level is the same in a range that cuts a minute", async (t) => {
  const at = (seconds) => new Date(Date.UTC(2020, 0, 1, 0, 0, seconds)).toISOString();
  for (let second = 0; second < 240; second += 15) {
    await upload(server.url, { service: "steady", instance: `at-${second % 60}`, from: at(second) }, goroutines(100));
  }
  const page = await open(t, `steady&from=${at(25)}&to=${at(170)}`);
  await shows(page, ".overview", /Total400instances/);
  await shows(page, ".timeline .peak", /^400$/);
  const heights = (await page.locator(".bars.after").getAttribute("d")).match(/v-[\d.]+/g);
  assert.deepEqual(heights, Array(3).fill(heights[0]));
});

test("What changed opens what was judged, against the version that was replaced", async (t) => {
  await sendReleases("rollback", [
    { version: "1", ago: 40 },
    { version: "2", mib: 900, ago: 30 },
    { version: "1" },
    { version: "3", mib: 300 },
  ]);
  const page = await open(t, "rollback&view=versions");
  await shows(page, "tbody tr", /^3.*Worse against 13\.0× as much allocation/);
  await shows(page, ".deploy", "version 2 ends");
  await click(page, "What changed");
  await shows(page, ".overview", /rollback 1.*1 MiB\/request.*3 MiB\/request.*\+200\.0%.*alloc_space/);
});

test("Versions applies the instance and the filters", async (t) => {
  for (const [instance, ms] of [
    ["a", 1000],
    ["b", 3000],
  ]) {
    const params = { service: "narrowed", "label.version": "1", instance, work: 100, ago: 5 };
    await send(
      server.url,
      params,
      encode([
        [PARSE, ms],
        [RENDER, 500],
      ]),
    );
  }
  for (const [query, cost] of Object.entries({
    "": "25.0",
    "&instance=b": "35.0",
    "&instance=b&focus=parse": "30.0",
  })) {
    await shows(await open(t, `narrowed&view=versions${query}`), "tbody td", new RegExp(`^${cost} ms$`));
  }
});

test("Versions has no verdict and no figure where the filters match nothing of a version", async (t) => {
  for (const [i, stack] of [RENDER, RENDER.replace("render", "draw")].entries()) {
    const params = { service: "renamed", "label.version": i + 1, work: 100, ago: 10 - 5 * i };
    await send(server.url, params, encode([[stack, 5000, "/x"]]));
    await send(server.url, params, encode([[stack, 100]], "heap"));
  }
  const renamed = await open(t, "renamed&view=versions&focus=render");
  await shows(renamed, "tbody tr", /^2.*No verdict against 1the filters match no CPU or allocation of this version/);
  const labelled = await open(t, "renamed&view=versions&label=route==/x");
  await shows(labelled, "tbody tr", /^2.*Similar.*the same CPU.*50\.0 msthe sameno match/);
});

test("Versions takes the units of the profiles", async (t) => {
  for (const [i, ms] of [5000, 15_000].entries()) {
    const params = { service: "micros", "label.version": i + 1, work: 100, ago: 10 - 5 * i };
    await send(server.url, params, encode([[PARSE, ms]], "microseconds"));
  }
  await shows(await open(t, "micros&view=versions"), "tbody tr", /^2.*Worse.*3\.0× as much CPU.*150 ms.*1\.50 s\/s/);
});

test("Versions reaches all of fifty, and tells long names apart", async (t) => {
  const hashOf = (i) => (i + 16).toString(16).repeat(6);
  const releases = Array.from({ length: 50 }, (_, i) => ({ version: `v0.0.0-20300101120000-${hashOf(i)}` }));
  await sendReleases("fifty", releases);
  const page = await open(t, "fifty&view=versions");
  await shows(page, "tbody tr:nth-child(20):last-child", new RegExp(`Similar against …${hashOf(29)}`));
  await click(page, "Show older versions");
  await shows(page, "tbody tr:nth-child(50)", "none came before it");
  await pick(page, "Time range", "Last hour");
  await shows(page, ".deploy text", hashOf(45));
  await pick(page, "Version (v)", `Version …${hashOf(45)}`);
});

test("a version that served no requests says so, and is no gain", async (t) => {
  await sendReleases("idle", [{ version: "1" }, { version: "2", work: 0 }]);
  const page = await open(t, "idle&version=2&base_version=1");
  await shows(page, ".notice", /No requests were served.*After has 1 cpu profile/);
  assert.equal(await page.locator(".overview").textContent(), "");
  await click(page, "Versions");
  await shows(page, "tbody tr", /^2.*Unsure against 1it served no requests/);
  await click(page, "What changed");
  await shows(page, ".overview", /0\.500 coresAfter0\.500 cores/);
});

test("Earlier moves the period before along with the range", async (t) => {
  for (const [ago, ms] of [
    [30, 3000],
    [90, 2000],
    [150, 1000],
  ])
    await send(server.url, { service: "hours", ago }, encode([[PARSE, ms]]));
  const page = await open(t, "hours&from=now-1h");
  await pick(page, "Compare with", "Against the period before");
  await shows(page, ".overview", /0\.200 coresAfter0\.300 cores/);
  await click(page, "Earlier");
  await shows(page, ".overview", /0\.100 coresAfter0\.200 cores/);
  await hasOption(page, ":checked", "Against the period before");
});

test("Compare offers only what has profiles", async (t) => {
  await sendReleases("offers", [
    { version: "1", ago: 300, ms: 1000 },
    { version: "2", instance: "b" },
    { version: "3" },
  ]);
  const page = await open(t, "offers&from=now-1h");
  await hasOption(page, "", "when it ran");
  const versions = ["3", "2", "1, when it ran"].map((text) => `Against version ${text}`);
  assert.deepEqual(await optionsOf(page, "Compare with"), ["Compare with…", ...versions]);
  await pick(page, "Compare with", versions[2]);
  await shows(page, ".overview", /10\.0 ms\/requestAfter50\.0 ms\/request/);
  const narrowed = await open(t, "offers&from=now-1h&instance=a");
  await narrowed.locator(".strip [aria-busy=false]").waitFor();
  assert.deepEqual(await optionsOf(narrowed, "Compare with"), ["Compare with…"]);
});

test("the heaviest profiles are those with the highest rate of what is in focus", async (t) => {
  const sent = { long: [60, 1200, 30_000], hot: [10, 900, 10], busy: [10, 100, 8000] };
  for (const [instance, [seconds, parse, render]] of Object.entries(sent)) {
    await send(
      server.url,
      { service: "weights", instance, seconds, ago: 5 },
      encode([
        [PARSE, parse],
        [RENDER, render],
      ]),
    );
  }
  for (const query of ["focus=parse", "fn=main.parse"]) {
    const page = await open(t, `weights&view=profiles&order=heaviest&${query}`);
    await shows(page, "tbody", /90\.0 mcores900 ms.*hot.*20\.0 mcores1\.20 s.*long.*10\.0 mcores100 ms.*busy/);
  }
});

test("Use this query offers only what works", async (t) => {
  await sendReleases("uses", [{ version: "1" }]);
  await send(server.url, { service: "uses", ago: 30 }, goroutines(7));
  const offered = {
    "sample=cpu": "explain top pgo",
    "sample=alloc_space": "explain top pgo",
    "sample=inuse_space": "top pgo",
    "sample=goroutine&to=now-20m": "top",
    "focus=absent": "pgo",
    "from=now-1m": "",
  };
  for (const [query, wanted] of Object.entries(offered)) {
    const page = await open(t, `uses&${query}`);
    // Fix reads what explain does, and then needs benchmarks.
    const commands = (await commandsOf(page)).filter((command) => !command.startsWith("whet fix"));
    for (const command of commands) runCopied(command);
    const names = commands.map((command) => command.split(" ")[1]);
    if (await page.locator("#use").getByRole("button", { name: "default.pgo" }).count()) names.push("pgo");
    assert.equal(names.join(" "), wanted, query);
  }
});

test("Live says when the server hangs, until it answers again", async (t) => {
  await sendReleases("live", [{ version: "1" }]);
  const page = await open(t, "live");
  await page.clock.install();
  await click(page, "Live");
  await shows(page, ".overview", "0.500 cores");
  const held = [];
  await page.route(/api\/v1\/services/, (route) => held.push(route), { times: 1 });
  while (held.length === 0) await page.clock.runFor(1000);
  await page.clock.runFor(5000);
  await shows(page, "[role=alert]", /has not answered since .* may be out of date/);
  await held[0].continue();
  await page.locator("[role=alert]").waitFor({ state: "detached" });
});

test("Start over keeps the service", async (t) => {
  for (const service of ["aardvark", "zebra"]) await sendReleases(service, [{ version: "1" }]);
  const page = await open(t, "zebra&from=noon");
  await click(page, "Start over");
  await shows(page, ".overview", "0.500 cores");
  assert.equal(inURL(page, "service"), "zebra");
});

test("Narrow keeps the keyboard", async (t) => {
  await sendReleases("keys", [{ version: "1", instance: "b", ms: 1000 }, { version: "1" }]);
  const page = await open(t, "keys&from=now-1h");
  const hasKeyboard = async (label) => {
    await page.locator(".flame").waitFor();
    assert.equal(
      await page
        .locator(":focus")
        .and(page.getByLabel(label, { exact: true }))
        .count(),
      1,
    );
  };
  await shows(page, ".overview", "0.300 cores");
  await page.keyboard.press("w");
  await hasOption(page, "", /^b$/);
  for (const cost of ["0.500 cores", "0.100 cores"]) {
    await page.keyboard.press("ArrowDown");
    await shows(page, ".overview", cost);
    await hasKeyboard("Instance");
  }
  await page.getByLabel("From", { exact: true }).fill("2020-01-01T00:00");
  await page.keyboard.press("Enter");
  await page.waitForURL(/from=20(19|20)/);
  await hasKeyboard("From");
  await page.keyboard.press("Escape");
  await page.locator(".flame:focus").waitFor();
});

test("labels that were folded are named where labels are picked", async (t) => {
  const stacks = Array.from({ length: 1100 }, (_, i) => [PARSE, 1, `/item/${i}`]);
  await send(server.url, { service: "folded", ago: 5 }, encode(stacks));
  const page = await open(t, "folded");
  await click(page, "Filters");
  await shows(page, ".filters", "too many values to keep of route");
  await shows(await open(t, "folded&label=route=/item/1099"), ".banner", "too many values to keep of route");
});
