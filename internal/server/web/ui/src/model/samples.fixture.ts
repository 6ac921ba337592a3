// Call trees for tests, and what they should give, worked out the slow way.

import type { Frame } from "./frame";
import { type CallTree, decodeTree } from "./tree";

/** A stack from the root, with its cost before and after. */
export type Sample = [stack: string[], before: number, after: number];

/** Builds a tree by way of the server's format. */
export function treeOf(samples: Sample[]): CallTree {
  const names = [...new Set(samples.flatMap(([stack]) => stack))];
  const prefixes = samples.flatMap(([stack]) => stack.map((_, i) => stack.slice(0, i + 1).join("\0")));
  const paths = [...new Set(["", ...prefixes])].sort();
  const functions = names.map((name) => ({ name, short: name, package: "", own: name.startsWith("main.") }));
  const header = new TextEncoder().encode(JSON.stringify({ functions, nodes: paths.length, scale: 1, base_scale: 1 }));
  const nodes = paths.flatMap((path) => {
    const stack = path ? path.split("\0") : [];
    const own = samples.filter((sample) => sample[0].join("\0") === path);
    const [before, after] = sum(own).map((value) => (value < 0 ? -2 * value - 1 : 2 * value));
    return [stack.length, names.indexOf(stack[stack.length - 1]) + 1, after, before].flatMap(varint);
  });
  return decodeTree(Uint8Array.from([...varint(header.length), ...header, ...nodes]));
}

function varint(value: number): number[] {
  return value < 128 ? [value] : [128 + (value % 128), ...varint(Math.floor(value / 128))];
}

export function sum(samples: Sample[]): [number, number] {
  return samples.reduce<[number, number]>(([b, a], [, before, after]) => [b + before, a + after], [0, 0]);
}

/** Returns the same samples for a seed, with much recursion, and some that are on one side only. */
export function randomSamples(seed: number): Sample[] {
  let state = seed;
  const below = (limit: number) => {
    state = (state * 48271) % 2147483647;
    return state % limit;
  };
  return Array.from({ length: 40 }, () => {
    const stack = Array.from({ length: below(7) }, () => "abcde"[below(5)]);
    const before = below(4);
    return [stack, before, before === 0 ? 1 + below(9) : below(9)];
  });
}

export function namesTo(frame: Frame): string[] {
  return frame.path.flatMap(({ fn, walk }) => walk.tree.functions[fn]?.name ?? []);
}

export function allFrames(frame: Frame): Frame[] {
  return [frame, ...frame.children.flatMap(allFrames)];
}
