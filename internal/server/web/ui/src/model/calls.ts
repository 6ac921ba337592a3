// Calls between functions, counted as `whet callers` counts them: a sample counts once for
// a call, however often that recurs in its stack, and a function's calls to itself are left out.

import type { FunctionCost } from "../api/types";
import { peak } from "./table";
import { type CallTree, NONE } from "./tree";

export type Side = "callers" | "callees";

/** Visits the nodes that have a key other than NONE, but not those below a node with the same key. */
function eachOutermost({ end }: CallTree, keyOf: (node: number) => number, visit: (node: number, key: number) => void) {
  const coveredUntil = new Map<number, number>();
  for (let node = 1; node < end.length; node++) {
    const key = keyOf(node);
    if (key === NONE || node < (coveredUntil.get(key) ?? 0)) continue;
    coveredUntil.set(key, end[node]);
    visit(node, key);
  }
}

/** Visits the direct calls to or from a function, each with the node that is called and the other function. */
export function eachCall(tree: CallTree, of: number, side: Side, visit: (called: number, other: number) => void) {
  const { fn, parent } = tree;
  function otherEnd(node: number): number {
    const near = side === "callers" ? fn[node] : fn[parent[node]];
    const far = side === "callers" ? fn[parent[node]] : fn[node];
    return near === of && far !== of ? far : NONE;
  }
  eachOutermost(tree, otherEnd, visit);
}

export interface Call {
  /** Indices into the nodes of its graph. */
  caller: number;
  callee: number;
  before: number;
  after: number;
  /** It goes through functions that were left out. A pair may have such a call beside a direct one. */
  indirect: boolean;
}

export const sizeOf = ({ before, after }: Call) => Math.max(Math.abs(before), Math.abs(after));

export interface CallGraph {
  /** The heaviest first. */
  nodes: FunctionCost[];
  calls: Call[];
  /** How many of the selection's direct neighbours are not among the nodes. */
  unseen: Record<Side, number>;
}

/** More neighbours on one side make a row too wide to follow, and are slow to lay out. */
const MAX_NEIGHBOURS = 40;
/** Of the cost that is shown. It is the same in the DOT export. */
const LEAST_CALL_SHARE = 0.001;

/** Returns the graph of the main functions, and of the selected one with its direct neighbours. */
export function callGraph(tree: CallTree, rows: FunctionCost[], main: string[], selected?: string): CallGraph {
  const fn = tree.functions.findIndex(({ name }) => name === selected);
  const [callers, callees] = (["callers", "callees"] as const).map((side) =>
    fn < 0 ? [] : neighbours(tree, fn, side),
  );
  const drawn = new Set([...main, selected, ...[callers, callees].flatMap((all) => all.slice(0, MAX_NEIGHBOURS))]);
  const nodes = heaviestFirst(rows.filter(({ name }) => drawn.has(name)));
  const least = LEAST_CALL_SHARE * Math.max(Math.abs(tree.total.before[0]), Math.abs(tree.total.after[0]));
  // Each function keeps its heaviest call, so that none is cut off.
  const called = new Set<number>();
  const calls = callsAmong(tree, nodes).filter((call) => {
    const isOfSelection = nodes[call.caller].name === selected || nodes[call.callee].name === selected;
    const isHeaviest = !called.has(call.callee);
    called.add(call.callee);
    return isOfSelection || isHeaviest || sizeOf(call) >= least;
  });
  const unseen = (names: string[]) => names.filter((name) => !drawn.has(name)).length;
  return { nodes, calls, unseen: { callers: unseen(callers), callees: unseen(callees) } };
}

export function heaviestFirst(rows: FunctionCost[]): FunctionCost[] {
  const weighed = rows.map((row) => ({ row, weight: peak([row], "total") }));
  return weighed.sort((a, b) => b.weight - a.weight || (a.row.name < b.row.name ? -1 : 1)).map(({ row }) => row);
}

/** Returns their names, those of the heaviest calls first. */
function neighbours(tree: CallTree, fn: number, side: Side): string[] {
  const weights = new Map<number, number>();
  eachCall(tree, fn, side, (called, other) => weights.set(other, (weights.get(other) ?? 0) + tree.weight[called]));
  return [...weights].sort((a, b) => b[1] - a[1]).map(([other]) => tree.functions[other].name);
}

/** Sums the calls between some functions, passing over other frames. The heaviest come first. */
function callsAmong(tree: CallTree, nodes: FunctionCost[]): Call[] {
  const { fn, parent, total, functions } = tree;
  const indices = new Map(nodes.map(({ name }, i) => [name, i]));
  const indexOf = Int32Array.from(functions, ({ name }) => indices.get(name) ?? NONE);
  // For each node of the tree, the nearest of those functions at it or above it.
  const nearest = new Int32Array(fn.length).fill(NONE);
  for (let node = 1; node < fn.length; node++) {
    nearest[node] = indexOf[fn[node]] === NONE ? nearest[parent[node]] : indexOf[fn[node]];
  }
  const isIndirect = (node: number) => indexOf[fn[parent[node]]] === NONE;
  function keyOf(node: number): number {
    const caller = nearest[parent[node]];
    if (caller === NONE || caller === nearest[node]) return NONE;
    return 2 * (caller * nodes.length + nearest[node]) + Number(isIndirect(node));
  }
  const calls = new Map<number, Call>();
  eachOutermost(tree, keyOf, (node, key) => {
    let call = calls.get(key);
    if (!call) {
      call = { caller: nearest[parent[node]], callee: nearest[node], before: 0, after: 0, indirect: isIndirect(node) };
      calls.set(key, call);
    }
    call.before += total.before[node];
    call.after += total.after[node];
  });
  return [...calls.values()].sort((a, b) => sizeOf(b) - sizeOf(a));
}
