import assert from "node:assert/strict";
import { test } from "node:test";
import { bottomUp, type Frame, sandwich, topDown } from "./frame";
import { layOut } from "./layout";
import { allFrames, namesTo, randomSamples, type Sample, sum, treeOf } from "./samples.fixture";
import { follow, trailTo } from "./trail";
import { decodeTree, hottestOwn } from "./tree";

const SEEDS = Array.from({ length: 30 }, (_, i) => i + 1);

/** Requires a frame for each prefix of the stacks, with the cost of the stacks that start so. */
function assertDraws(root: Frame, samples: Sample[]) {
  const got = new Map(allFrames(root).map((frame) => [namesTo(frame).join(""), [frame.before, frame.after]]));
  const prefixes = samples.flatMap(([stack]) => stack.map((_, i) => stack.slice(0, i + 1).join("")));
  const startingWith = (prefix: string) => samples.filter(([stack]) => stack.join("").startsWith(prefix));
  const want = new Map([namesTo(root).join(""), ...prefixes].map((prefix) => [prefix, sum(startingWith(prefix))]));
  assert.deepEqual(got, want);
}

const reshaped = (samples: Sample[], reshape: (stack: string[]) => string[]) =>
  samples.map(([stack, before, after]): Sample => [reshape(stack), before, after]);

test("the flame graph and its inversion sum every stack", () => {
  for (const samples of SEEDS.map(randomSamples)) {
    assertDraws(topDown(treeOf(samples)), samples);
    assertDraws(
      bottomUp(treeOf(samples)),
      reshaped(samples, (stack) => stack.toReversed()),
    );
  }
});

/** Requires the root to count each sample once, and each branch to start from its first call in a stack. */
function assertHalf(root: Frame, samples: Sample[], fromCall: (stack: string[], other: string) => string[]) {
  assert.deepEqual([root.before, root.after], sum(samples.filter(([stack]) => stack.includes("a"))));
  const branches = [..."bcde"].flatMap((other) => reshaped(samples, (stack) => fromCall(stack, other)));
  const got = allFrames(root).map((frame) => [namesTo(frame).join(""), [frame.before, frame.after]] as const);
  const prefixes = branches.flatMap(([stack]) => stack.slice(1).map((_, i) => stack.slice(0, i + 2).join("")));
  const startingWith = (prefix: string) => sum(branches.filter(([stack]) => stack.join("").startsWith(prefix)));
  assert.deepEqual(new Map(got.slice(1)), new Map(prefixes.map((prefix) => [prefix, startingWith(prefix)])));
  const row = layOut(root, 1000)[1] ?? [];
  assert.ok(row.length === root.children.length && row.every(({ x, width }) => x + width < 1000.001));
}

test("a sandwich has every caller and callee of a recursive function, and counts a sample once for each", () => {
  for (const samples of SEEDS.map(randomSamples)) {
    const tree = treeOf(samples);
    const { callers, callees } = sandwich(
      tree,
      tree.functions.findIndex(({ name }) => name === "a"),
    );
    assertHalf(callees, samples, (stack, other) => {
      const at = stack.join("").indexOf(`a${other}`);
      return at < 0 ? [] : stack.slice(at);
    });
    assertHalf(callers, samples, (stack, other) => {
      const at = stack.join("").indexOf(`${other}a`);
      return at < 0 ? [] : stack.slice(0, at + 2).reverse();
    });
    assert.deepEqual(Object.values(callees.self ?? {}), sum(samples.filter(([stack]) => stack.at(-1) === "a")));
  }
});

test("large and negative values survive the wire, and a negative one still has width", () => {
  const root = topDown(treeOf([[["a"], -3, 2 ** 50 + 1]]));
  assert.deepEqual([root.before, root.after, root.weight], [-3, 2 ** 50 + 1, 2 ** 50 + 4]);
});

test("the user's function pays for the libraries that it calls, and its caller does not", () => {
  const tree = treeOf([
    [["main.a"], 0, 5],
    [["main.a", "main.b", "lib"], 0, 6],
    [["runtime"], 0, 99],
  ]);
  assert.equal(hottestOwn(tree)[0]?.name, "main.b");
});

test("a tree that is cut short is an error", () => {
  const header = new TextEncoder().encode('{"functions":[],"nodes":2,"scale":1}');
  assert.throws(() => decodeTree(Uint8Array.of(header.length, ...header, 0, 0, 0)), /cut short/);
});

test("a trail leads back to its frame, and in another tree as far as it can", () => {
  const root = topDown(treeOf(randomSamples(1)));
  for (const frame of allFrames(root)) assert.equal(follow(root, trailTo(frame)), frame);

  const [deep] = allFrames(topDown(treeOf([[["a", "b", "c"], 0, 1]]))).slice(-1);
  const other = topDown(
    treeOf([
      [["z"], 0, 9],
      [["a", "b", "d"], 0, 1],
    ]),
  );
  assert.deepEqual(namesTo(follow(other, trailTo(deep))), ["a", "b"]);
  assert.equal(follow(other, "nonsense"), other);
});
