// What each part of the viewer must show for the planted answers. Each check takes a look:
// the page, the choices that were made in it, and the answers for those.

import assert from "node:assert/strict";
import { callIn, costsOf, namesIn, neighboursOf, sum } from "./planted.js";
import { assertFigures, boxesOf, graphOf, linesOf, percent, rowsOf, textsOf } from "./viewreading.js";

const isSame = ([before, after]) => Math.abs(after - before) <= 1e-9 * after;
const differenceOf = (cost) => (isSame(cost) ? 0 : cost[1] - cost[0]);
const ofTotal = (cost, { totals }) => percent(differenceOf(cost), totals[0]);

function ofOwn([before, after]) {
  if (before === 0 && after !== 0) return "new";
  return after === 0 && before !== 0 ? "gone" : percent(after - before, before);
}

const brief = (cost, look) => (look.compared ? [...cost, ofOwn(cost)] : [cost[1], percent(cost[1], look.totals[1])]);
const full = (cost, look) => [...brief(cost, look), ...(look.compared && !isSame(cost) ? [ofTotal(cost, look)] : [])];

/** A table leaves a cell of zero blank. */
function cells(cost, look, withSides) {
  if (!cost.some(Boolean)) return [];
  return look.compared
    ? [...(withSides ? cost.filter(Boolean) : []), differenceOf(cost), ofOwn(cost)]
    : brief(cost, look);
}

function tooltipRow(cost, look) {
  if (!look.compared) return brief(cost, look);
  const sides = cost.flatMap((value, side) => [value, percent(value, look.totals[side])]);
  return [...sides, differenceOf(cost), ofOwn(cost), ofTotal(cost, look)];
}

export async function checkOverview(look) {
  const { page, samples, totals, compared, filtered, scale } = look;
  const kept = sum(samples);
  const text = (await textsOf(page, ".overview .stat:not([title=Duration], [title*=ollector]) dd")).join(" ");
  if (!compared) return assertFigures(text, filtered ? [...brief(kept, look), totals[1]] : [totals[1]]);
  if (look.isEmpty) return assertFigures(text, kept.filter(Boolean));
  const changes = filtered ? full(kept, look).slice(2) : [ofTotal(kept, look)];
  assertFigures(text, [...kept, differenceOf(kept), ...changes]);
  if (!isSame(kept)) assert.match(text, /% of the base's total/);
  const scaling = (await textsOf(page, ".meaning p")).filter((note) => note.includes("multiplied"));
  assertFigures(scaling.join().replace(/,.*/, ""), ["window", "total"].includes(look.normalize) ? [scale] : []);
  assert.equal(await page.getByLabel("Scaling").inputValue(), look.normalize ?? "none");
}

const matchesOf = ({ samples, q = "" }) => namesIn(samples).filter((name) => new RegExp(q.trim()).test(name));

export async function checkSearch(look) {
  const names = matchesOf(look);
  const cost = sum(look.samples, ({ stack }) => stack.some((name) => names.includes(name)));
  const [text] = await textsOf(look.page, "output");
  assertFigures(text, names.length === 0 ? [] : [names.length, ...brief(cost, look)]);
}

export async function checkDetails(look, name) {
  await look.page.locator(".details", { hasText: "total" }).waitFor();
  const { self, total } = costsOf(look.samples, name);
  const [text] = await textsOf(look.page, ".details");
  assertFigures(text, [...full(self, look), ...full(total, look)]);
}

export async function checkTable(look) {
  const rows = await rowsOf(look.page);
  assert.deepEqual(rows.map(({ name }) => name).sort(), matchesOf(look));
  for (const { name, text } of rows) {
    const { self, total } = costsOf(look.samples, name);
    assertFigures(
      text,
      [self, total].flatMap((cost) => cells(cost, look, look.view === "Functions")),
    );
  }
}

/** Requires a box for each start of the stacks, with their cost and a width to match. `root` has the root's costs. */
async function checkBoxes(look, label, samples, root) {
  const boxes = await boxesOf(look.page, label);
  const startsWith = (stack, path) => path.every((name, i) => stack[i] === name);
  function costsAt(path) {
    const through = samples.filter(({ stack }) => startsWith(stack, path));
    return { total: sum(through), self: sum(through, ({ stack }) => stack.length === path.length) };
  }
  const weightAt = (path) => costsAt(path).total.reduce((a, b) => a + b);
  const pixels = boxes[0].width / Math.max(weightAt([]), root.total[0] + root.total[1]);
  for (const { path, rows, width } of boxes) {
    const { total, self } = path.length === 1 ? root : costsAt(path.slice(1));
    assertFigures(
      rows.join(" "),
      [total, self].slice(0, rows.length).flatMap((cost) => tooltipRow(cost, look)),
    );
    if (path.length > 1) assert.ok(Math.abs(width - weightAt(path.slice(1)) * pixels) < 3, `${path} is ${width} wide`);
  }
  const drawn = new Set(boxes.map(({ path }) => path.slice(1).join()));
  for (const path of samples.flatMap(({ stack }) => stack.map((_, i) => stack.slice(0, i + 1)))) {
    assert.ok(drawn.has(path.join()) || weightAt(path) * pixels < 5, `${label} lacks ${path}`);
  }
}

export function checkFlame(look) {
  const samples = look.samples.map((one) => ({ ...one, stack: look.inverted ? one.stack.toReversed() : one.stack }));
  return checkBoxes(look, "Flame graph", samples, { total: sum(samples) });
}

export async function checkSandwich(look, name) {
  const { samples, page } = look;
  const { callers, callees } = neighboursOf(samples, name);
  const branches = (others, cut) =>
    [...others.keys()].flatMap((other) => samples.map(({ stack, cost }) => ({ cost, stack: cut(stack, other) })));
  const above = branches(callers, (stack, other) => stack.slice(0, callIn(stack, other, name) + 1).reverse());
  const below = branches(callees, (stack, other) => stack.slice(callIn(stack, name, other) + 1 || stack.length));
  const root = costsOf(samples, name);
  const isCall = ({ stack }) => stack.length > 0;
  await checkBoxes(look, "Callers", above.filter(isCall), root);
  await checkBoxes(look, "Callees", [...below.filter(isCall), { stack: [], cost: root.self }], root);
  assertFigures((await textsOf(page, ".half h2")).join(" "), [callers.size, callees.size].filter(Boolean));
}

export async function checkGraph(look, selected) {
  const { samples, compared } = look;
  const { nodes, calls } = await graphOf(look.page);
  for (const { name, text } of nodes) {
    const { self, total } = costsOf(samples, name);
    assertFigures(text, [...brief(total, look), ...(self.some(Boolean) ? brief(self, look) : [])]);
  }
  const drawn = new Set(nodes.map(({ name }) => name));
  for (const { caller, callee, dashed, text } of calls) {
    function hasCall({ stack }) {
      const places = [...stack.keys()].filter((i) => drawn.has(stack[i]));
      const steps = places.slice(1).map((to, i) => [places[i], to]);
      return steps.some(([from, to]) => stack[from] === caller && stack[to] === callee && dashed === to > from + 1);
    }
    assertFigures(text, sum(samples, hasCall).slice(compared ? 0 : 1));
  }
  assert.equal(nodes.find((node) => node.selected)?.name, selected);
  if (!selected) return;
  const { callers, callees } = neighboursOf(samples, selected);
  const ends = (near, far) => calls.filter((call) => call[near] === selected && !call.dashed).map((call) => call[far]);
  assert.deepEqual(ends("callee", "caller").sort(), [...callers.keys()]);
  assert.deepEqual(ends("caller", "callee").sort(), [...callees.keys()]);
}

export async function checkSource(look, name) {
  const lines = await linesOf(look.page);
  const frames = look.samples.flatMap(({ frames }) => frames).filter((frame) => frame.name === name);
  assert.ok(frames.every(({ line }) => lines.some(({ number }) => number === line)));
  for (const { number, text } of lines) {
    const isHere = (frame) => frame.name === name && frame.line === number;
    const self = sum(look.samples, ({ frames }) => isHere(frames.at(-1)));
    const total = sum(look.samples, ({ frames }) => frames.some(isHere));
    assertFigures(text, [...cells(self, look, false), ...cells(total, look, true)]);
  }
}

function assertCosts(got, wanted) {
  const rounded = (entries) =>
    new Map([...entries].map(([name, cost]) => [name, cost.flat().map((n) => n.toPrecision(9))]));
  assert.deepEqual(rounded(got), rounded(wanted));
}

/** Takes a reply of the API's top. */
export function checkTop({ samples, totals }, { total, base, functions }) {
  const sides = (row, measure) => [row.base?.[measure] ?? 0, row[measure]];
  assertCosts(
    [["", [base?.total ?? 0, total]], ...functions.map((row) => [row.name, [sides(row, "self"), sides(row, "total")]])],
    [["", totals], ...namesIn(samples).map((name) => [name, Object.values(costsOf(samples, name))])],
  );
}

/** Takes a reply of the API's callers, or what `whet callers --json` prints. */
export function checkCallers({ samples }, { functions: [found] }) {
  for (const [side, wanted] of Object.entries(neighboursOf(samples, found.name))) {
    assertCosts(
      found[side].map(({ name, base = 0, total }) => [name, [base, total]]),
      wanted,
    );
  }
}
