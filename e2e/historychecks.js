// What each part of the server's page must show. Each check takes a look: the page, its URL's
// parameters with the range that it means, the planted profiles, and a way to ask the API.

import assert from "node:assert/strict";
import {
  answer,
  answersOverTime,
  byWeight,
  chosenBy,
  costOf,
  questionOf,
  replacedBy,
  SAMPLES,
  VERSIONS,
} from "./fleet.js";
import { run } from "./harness.js";

const SIZES = {
  nanoseconds: { ns: 1, µs: 1e3, ms: 1e6, s: 1e9 },
  cores: { mcores: 1e6, cores: 1e9 },
  bytes: { B: 1, KiB: 2 ** 10, MiB: 2 ** 20, GiB: 2 ** 30, TiB: 2 ** 40 },
  count: { "": 1 },
};

/** Requires a text to start with a value to three digits, in a unit of that sample type, and then a suffix such as "/s". */
function assertQuantity(text, value, { sample, mode }, suffixes = { request: "/request", mean: "/profile" }) {
  const { unit, gauge } = SAMPLES[sample];
  const inCores = sample === "cpu" && mode === "rate";
  const suffix = gauge || inCores ? "" : ({ ...suffixes, rate: "/s" }[mode] ?? "");
  const [, digits, size, per = ""] =
    text.match(/^([\d,.]+) ?([a-zµA-Z]*)(\/[a-z]+)?/) ?? assert.fail(`no figure in "${text}"`);
  if (value === 0) return assert.equal(digits, "0");
  const shown = Number(digits.replaceAll(",", "")) * SIZES[inCores ? "cores" : unit][size];
  assert.ok(Math.abs(shown / value - 1) < 0.0051 && per === suffix, `"${text}" should be ${value} ${unit}${suffix}`);
}

function assertNear(got, wanted, what) {
  assert.ok(Math.abs(got - wanted) <= 1e-4 * wanted, `${what} gives ${got}, and not ${wanted}`);
}

/** The words that a figure's label must have. */
function basisOf({ sample, mode, instance }, count) {
  const level = mode === "mean" || instance ? /one instance, mean/ : /heard from in each minute added up, mean/;
  if (SAMPLES[sample].gauge) return count === 1 ? /one instance, at one moment|added up, mean over time/ : level;
  const whole = count === 1 ? /one profile/ : { mean: /per profile/, sum: /added up/ }[mode];
  return { rate: /one instance, per second/, request: /per request/ }[mode] ?? whole;
}

/** Returns the text of each child of each match, with the parts of a child apart. */
function cellsOf(page, selector) {
  return page.$$eval(selector, (all) =>
    all.map((row) => [...row.children].map((cell) => wordsOf(cell).replace(/\s+/g, " ").trim())),
  );
}

const isCompared = (params) => [...params.keys()].some((key) => key.startsWith("base_"));

/** Returns the answers for the head and any base, with the base's sum scaled to as many seconds. */
function sidesOf({ params, profiles }, more) {
  const head = { ...questionOf(params), ...more };
  const after = answer(profiles, head);
  if (!isCompared(params)) return { head, after, exists: Boolean(after) };
  const before = answer(profiles, { ...questionOf(params, "base_"), ...more });
  const exists = Boolean(before && after);
  if (exists && head.mode === "sum" && !SAMPLES[head.sample].gauge) before.value *= after.seconds / before.seconds;
  return { head, before, after, exists };
}

export const hasFigures = (look) => sidesOf(look).exists;

export async function checkTotals(look) {
  const { page, params, ask } = look;
  const { head, before, after, exists } = sidesOf(look);
  const [stats, top] = await Promise.all([cellsOf(page, ".overview .stat"), ask("top", params)]);
  if (!exists) return assert.deepEqual([stats, top], [[], 404]);
  const stat = (name) => stats.find(([title]) => name.test(title))[1];
  assertQuantity(stat(/^(Total|After)/), after.value, head);
  assertNear(top.kept, after.value, "the API");
  assert.equal(stat(/^Profiles/), String(after.profiles));
  assert.match(await page.locator(".overview .basis").textContent(), basisOf(head, after.profiles));
  assert.equal(await page.getByLabel("How profiles are combined").inputValue(), head.mode);
  if (!before) return;
  assertQuantity(stat(/^Before/), before.value, head);
  assertNear(top.base.kept, before.value, "the API's base");
}

export async function checkFunctions(look) {
  const { page, params, ask } = look;
  const rows = await cellsOf(page, ".table tbody tr");
  const names = await page.$$eval(".table tbody td.function", (all) => all.map((cell) => cell.title));
  const { functions } = await ask("top", params);
  assert.deepEqual(names.toSorted(), functions.map(({ name }) => name).sort());
  for (const [i, fn] of names.entries()) {
    const cells = rows[i].slice(1);
    for (const measure of ["self", "total"]) {
      const { head, before, after } = sidesOf(look, { fn, measure });
      const figures = before ? [before, after] : [after];
      for (const { value } of figures) assertQuantity(cells.shift() || "0", value, head, {});
      if (before) cells.shift(); // the change
      assertNear(functions.find(({ name }) => name === fn)[measure], after.value, `the API's ${fn}`);
    }
  }
}

/** Points at every step of a chart. Returns the tooltips' rows, and the heights of each kind of bar. */
function readChart(page, selector) {
  return page.$eval(`${selector} .chart`, async (chart) => {
    const { left, top, width } = chart.getBoundingClientRect();
    const steps = new Map();
    for (let x = 0; x < width + 4; x += 4) {
      chart.dispatchEvent(new PointerEvent("pointermove", { clientX: left + x, clientY: top + 30 }));
      await Promise.resolve(); // Preact renders in a microtask.
      const rows = [...chart.querySelectorAll(".tooltip tr")].map((row) =>
        [...row.cells].map((cell) => cell.textContent),
      );
      steps.set(chart.querySelector(".tooltip .name").textContent, rows);
    }
    chart.dispatchEvent(new PointerEvent("pointerleave"));
    const heightsOf = (path) => [...path.getAttribute("d").matchAll(/v-([\d.]+)/g)].map(([, height]) => Number(height));
    return {
      rows: [...steps].flatMap(([time, rows]) => rows.map((row) => [time, ...row])),
      heights: Object.fromEntries(
        [...chart.querySelectorAll(".bars")].map((path) => [path.classList[1], heightsOf(path)]),
      ),
    };
  });
}

/** Returns each series' name, kind, and the query of the API that gives it. */
function seriesOf({ params, lastAsked }, fn) {
  const side = (prefix) => {
    const query = new URLSearchParams([...params].filter(([key]) => !key.startsWith("base_")));
    if (prefix) query.delete("profile");
    for (const [key, value] of params) if (prefix && key.startsWith(prefix)) query.set(key.slice(prefix.length), value);
    return query;
  };
  const around = side("");
  for (const key of ["heaviest", "profile"]) around.delete(key);
  for (const key of ["from", "to"]) around.set(key, lastAsked.span.get(key));
  const other = ["Not chosen", "other", around];
  if (isCompared(params)) return [["Before", "before", side("base_")], ["After", "after", side("")], other];
  return [["Total", "after", side("")], ...(fn ? [["Self", "self", side("")]] : []), other];
}

/** Checks the timeline, or the chart of a function. */
export async function checkChart(look, fn) {
  const { page, profiles, ask } = look;
  const selector = fn ? ".function-history" : ".timeline";
  const { rows, heights } = await readChart(page, selector);
  const step = (await ask("timeline", look.lastAsked.span)).step_seconds;
  const taken = new Set();
  const bars = [];
  for (const [name, kind, query] of seriesOf(look, fn).filter(([, kind]) => kind !== "other" || heights.other)) {
    const measure = kind === "self" ? "self" : "total";
    const question = { ...questionOf(query), fn, measure };
    const wanted = answersOverTime(profiles, question, 1000 * step);
    const { points } = await ask("timeline", query, { step: `${step}s`, function: fn ?? "" });
    assert.deepEqual(
      points.map(({ start }) => Date.parse(start)),
      wanted.map(({ start }) => start),
    );
    assert.equal(heights[kind].length, wanted.length, `the number of bars of ${name}`);
    for (const [i, { value }] of wanted.entries()) {
      assertNear(points[i][measure], value, `the API's point ${i} of ${name}`);
      bars.push([value, heights[kind][i]]);
    }
    // What is not chosen is told only where nothing else is.
    const told = wanted.filter(({ start }) => kind !== "other" || !taken.has(start));
    const shown = rows.filter((row) => row[1] === name);
    assert.equal(shown.length, told.length, `the number of tooltips of ${name}`);
    for (const [i, { start, value, profiles: count }] of told.entries()) {
      const [time, , figure, coverage, basis] = shown[i];
      assert.ok(time.split("–")[0].includes(new Date(start).toISOString().slice(11, 16)), `${time} should be ${start}`);
      assertQuantity(figure, value, question);
      assert.equal(Number.parseInt(coverage, 10), count);
      assert.match(basis, basisOf(question, count));
      taken.add(start);
    }
  }
  const [most, tallest] = [0, 1].map((column) => Math.max(0, ...bars.map((bar) => bar[column])));
  for (const [value, height] of bars) assertNear(height, Math.max((tallest * value) / most || 0, 1), "a bar's height");
  if (most > 0) assertQuantity(await page.locator(`${selector} .peak`).textContent(), most, questionOf(look.params));
}

const VERSION_COLUMNS = {
  "CPU a request": { sample: "cpu", mode: "request", inAPI: (row) => row.per_request.cpu },
  "Bytes a request": { sample: "alloc_space", mode: "request", inAPI: (row) => row.per_request.alloc_space },
  CPU: { sample: "cpu", mode: "rate", inAPI: (row) => row.per_second.cpu },
  Allocation: { sample: "alloc_space", mode: "rate", inAPI: (row) => row.per_second.alloc_space },
  "Heap in use": { sample: "inuse_space", mode: "mean", inAPI: (row) => row.level.inuse_space },
};

export async function checkVersions({ page, params, profiles, ask }) {
  const [[titles], rows] = await Promise.all([
    cellsOf(page, ".versions thead tr"),
    cellsOf(page, ".versions tbody tr"),
  ]);
  const inAPI = (await ask("breakdown", params)).rows;
  // A single profile stands for those of the other kinds that began with it.
  const single = profiles.find(({ ids }) => ids.includes(questionOf(params).profile));
  const moment = single && { profile: 0, heaviest: 100, from: single.start, to: single.start + 1 };
  const answerFor = (version, more) => answer(profiles, { ...questionOf(params), ...moment, version, ...more });
  const ran = (version) => version && answerFor(version, { sample: "cpu", mode: "sum" });
  assert.deepEqual(
    rows.map(([name]) => name.split(" ")[0]),
    VERSIONS.filter(ran),
  );
  for (const [i, version] of VERSIONS.filter(ran).entries()) {
    const cell = (title) => rows[i][titles.indexOf(title)] ?? "–";
    for (const [title, column] of Object.entries(VERSION_COLUMNS)) {
      const wanted = answerFor(version, column);
      const isUnmatched = wanted?.value === 0 && answerFor(version, { ...column, filters: {} }).value !== 0;
      if (!wanted || isUnmatched) {
        assert.equal(cell(title), wanted ? "no match" : "–");
        continue;
      }
      assertQuantity(cell(title), wanted.value, column, {});
      assertNear(column.inAPI(inAPI.find(({ value }) => value === version)), wanted.value, `the API's ${title}`);
    }
    const served = answerFor(version, { sample: "cpu", mode: "request" });
    assertQuantity(cell("Requests"), served ? served.requests / served.seconds : 0, {
      sample: "samples",
      mode: "rate",
    });
    const [verdict, replaced] = [rows[i][1], replacedBy(version)];
    if (ran(replaced)) assert.match(verdict, new RegExp(`against \\S*${replaced.slice(-12)} `));
    else assert.doesNotMatch(verdict, /against/);
    assert.equal(verdict.includes("it served no requests"), version === "idle", verdict);
  }
}

export async function checkProfiles({ page, params, profiles, ask }) {
  const question = { ...questionOf(params), profile: 0, fn: params.get("fn") };
  const chosen = chosenBy(profiles, question);
  const isByWeight = params.get("order") === "heaviest";
  const wanted = (isByWeight ? byWeight(chosen, question) : chosen.toSorted((a, b) => b.start - a.start)).slice(0, 100);
  const rows = await cellsOf(page, ".singles tbody tr");
  const listed = await ask("profiles", params, { profile: "", function: question.fn ?? "" });
  assert.equal(rows.length, wanted.length);
  for (const [i, one] of wanted.entries()) {
    const [cost, [time, first, whole]] = [costOf(one, question), rows[i]];
    assert.ok(time.endsWith(new Date(one.start).toISOString().slice(11, 19)), `row ${i} starts at ${time}`);
    assert.ok(rows[i].includes(one.instance));
    assertNear(listed.profiles[i].total, cost, `the API's profile ${i}`);
    const { sample } = question;
    assertQuantity(SAMPLES[sample].gauge ? first : whole, cost, { sample, mode: "sum" });
    if (SAMPLES[sample].gauge) continue;
    const [mode, divisor] = question.mode === "request" ? ["request", one.work] : ["rate", one.seconds];
    if (divisor === 0) assert.equal(first, "–");
    else assertQuantity(first, cost / divisor, { sample, mode }, {});
  }
}

/** Runs the `whet top` that the open panel offers. */
export async function checkCommand(look) {
  const { before, after, exists } = sidesOf(look);
  const commands = await look.page.locator(".panel .command code").allTextContents();
  if (!exists || after.value === 0) return assert.deepEqual(commands, []);
  const [, ...args] = commands.at(-1).replaceAll("'", "").split(" ");
  const top = JSON.parse(run([...args, "--json"]));
  assertNear(top.kept, after.value, commands.at(-1));
  if (before?.value) assertNear(top.base.kept, before.value, `the base of ${commands.at(-1)}`);
}
