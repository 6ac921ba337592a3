// Two random CPU profiles, and what each question about them should give, worked out the slow way.

import { mkdirSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { write } from "./fixtures.js";
import { scratch } from "./harness.js";

export const SEED = Number(process.env.SEED ?? 1);

/** Returns a function that picks from a list, in the same way for a seed. */
export function picker(seed) {
  let state = (seed * 7919) % 2147483647 || 1;
  return (items) => {
    state = (state * 48271) % 2147483647;
    return items[(state >> 8) % items.length];
  };
}

const pick = picker(SEED);
const range = (length) => Array.from({ length }, (_, i) => i);

/** They recur, call each other, and are inlined here and there. */
export const BUSY = ["main.eval", "main.expr", "main.term", "main.call", "main.scan", "main.emit"];
/** With these there are more functions than a call graph has. */
const RARE = [..."abcdefgh"].flatMap((first) => [..."stuvwxyz"].map((second) => `main.${first}${second}`));
const FUNCTIONS = ["main.main", ...BUSY, ...RARE];
export const ROUTES = ["/fib", "/fib/report", "/home"];

const file = join(scratch, "planted", "main.go");
const LINES = 4; // of a function
mkdirSync(join(scratch, "planted"));
const declarations = FUNCTIONS.map((name) => `func ${name.slice(5)}() {\n\tprint()\n\tprint()\n}\n`);
writeFileSync(file, `package main\n${declarations.join("")}`);

function frameOf(name) {
  return { name, line: 3 + LINES * FUNCTIONS.indexOf(name) + pick([0, 1]), inlined: pick([true, false, false]) };
}

const stacks = range(RARE.length / 2).map((i) => {
  const names = range(pick([1, 2, 3])).map(() => pick(BUSY));
  for (const rare of RARE.slice(2 * i, 2 * i + 2)) names.splice(pick(range(names.length + 1)), 0, rare);
  const cycle = i % 2 === 0 ? [pick(BUSY), pick(BUSY)] : []; // so that one call comes twice in a stack
  return { frames: ["main.main", ...names, ...cycle, ...cycle].map(frameOf), route: pick(ROUTES) };
});

/** Each side lacks some stacks, so that functions are new and gone. */
function plant(name, seconds) {
  const samples = stacks.map((stack) => ({ ...stack, ms: pick([0, 10, 30, 70, 120, 250, 410, 990]) }));
  const text = (frames) => frames.map(({ name, line, inlined }) => `${inlined ? "+" : " "}${name}:${line}`);
  const rows = samples.map(({ frames, ms, route }) => [text(frames).join("").slice(1), ms, route]);
  return { path: write(name, rows, { seconds, file }), samples, seconds };
}

export const head = plant("head.pprof", 10);
export const base = plant("base.pprof", 4);

/** Returns what passes the filters, each as its frames and its cost before and after; and the totals. */
export function answers({ compared, sample, normalize, label, focus, ignore, hide }) {
  const costOf = ({ ms }) => (sample === "samples" ? ms / 10 : ms * 1e6);
  const [before, after] = [base, head].map(({ samples }) => samples.reduce((sum, one) => sum + costOf(one), 0));
  const scale = compared ? ({ window: head.seconds / base.seconds, total: after / before }[normalize] ?? 1) : 0;
  const has = ({ frames }, name) => frames.some((frame) => frame.name === name);
  const isLabelled = ({ route }) =>
    !label || (label.includes("==") ? label === `route==${route}` : new RegExp(label.split("=")[1]).test(route));
  const samples = stacks
    .map((stack, i) => ({ ...stack, cost: [scale * costOf(base.samples[i]), costOf(head.samples[i])] }))
    .filter((one) => one.cost.some(Boolean) && isLabelled(one) && (!focus || has(one, focus)) && !has(one, ignore))
    .map(({ frames, cost }) => ({ frames: frames.filter(({ name }) => name !== hide), cost }))
    .map((one) => ({ ...one, stack: one.frames.map(({ name }) => name) }));
  const sides = sum(samples).slice(compared ? 0 : 1);
  return { samples, totals: [scale * before, after], scale, isEmpty: sides.includes(0) };
}

/** Returns the cost before and after of the samples that pass a test. */
export function sum(samples, test = () => true) {
  return [0, 1].map((side) => samples.filter(test).reduce((sum, { cost }) => sum + cost[side], 0));
}

export const namesIn = (samples) => [...new Set(samples.flatMap(({ stack }) => stack))].sort();

export function costsOf(samples, name) {
  return {
    self: sum(samples, ({ stack }) => stack.at(-1) === name),
    total: sum(samples, ({ stack }) => stack.includes(name)),
  };
}

/** Returns where in a stack one function first calls another, or -1. */
export const callIn = (stack, caller, callee) =>
  stack.findIndex((name, i) => name === caller && stack[i + 1] === callee);

/** Returns the cost of each direct call to and from a function, by the name of its other end. */
export function neighboursOf(samples, name) {
  const others = namesIn(samples).filter((other) => other !== name);
  const costs = (ends) =>
    new Map(
      others
        .map((other) => [other, sum(samples, ({ stack }) => callIn(stack, ...ends(other)) >= 0)])
        .filter(([, cost]) => cost.some(Boolean)),
    );
  return { callers: costs((other) => [other, name]), callees: costs((other) => [name, other]) };
}
