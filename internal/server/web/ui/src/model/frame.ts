import { eachCall, type Side } from "./calls";
import { type CallTree, type Columns, NONE, outermost, ownWeight } from "./tree";

/** The nodes of the call tree that a frame merges. */
interface Members {
  /** The nodes of the frame's own function. */
  at: Int32Array;
  /** For each, the node whose cost it carries. The root of a sandwich has only the outermost. */
  origin: Int32Array;
}

/** How a flame graph runs through the call tree. */
export interface Walk {
  tree: CallTree;
  /** Children are callers, not callees. */
  upward: boolean;
  /** What an origin carries. */
  cost: Columns;
  weight(origin: number): number;
  /** Returns the members of all the children of a frame. */
  next(frame: Frame): Members;
}

/** A box of a flame graph. Its children are worked out when first asked for, so cost follows what is drawn. */
export class Frame {
  readonly depth: number;
  readonly before: number = 0;
  readonly after: number = 0;
  readonly weight: number = 0;
  private known?: Frame[];

  constructor(
    readonly walk: Walk,
    readonly parent: Frame | undefined,
    readonly fn: number,
    readonly members: Members,
  ) {
    this.depth = parent ? parent.depth + 1 : 0;
    const { cost } = walk;
    let [before, after, weight] = [0, 0, 0];
    for (let i = 0; i < members.origin.length; i++) {
      const origin = members.origin[i];
      before += cost.before[origin];
      after += cost.after[origin];
      weight += walk.weight(origin);
    }
    this.before = before;
    this.after = after;
    this.weight = weight;
  }

  /** The heaviest first. */
  get children(): Frame[] {
    this.known ??= groupByFunction(this, this.walk.next(this));
    return this.known;
  }

  /** What a row of its children must have room for. Only in a recursive function's sandwich is that over its weight. */
  get span(): number {
    const { tree, upward } = this.walk;
    const own = upward ? 0 : this.members.at.reduce((sum, node) => sum + ownWeight(tree, node), 0);
    return Math.max(this.weight, own + this.children.reduce((sum, child) => sum + child.weight, 0));
  }

  /** The frames from the root to this one. */
  get path(): Frame[] {
    const path: Frame[] = [];
    for (let frame: Frame | undefined = this; frame; frame = frame.parent) path.push(frame);
    return path.reverse();
  }

  /** The cost of the function's own code here. It has no meaning among callers. */
  get self(): { before: number; after: number } | undefined {
    if (this.walk.upward || this.fn === NONE) return undefined;
    const sum = (values: Float64Array) => this.members.at.reduce((sum, node) => sum + values[node], 0);
    return { before: sum(this.walk.tree.self.before), after: sum(this.walk.tree.self.after) };
  }
}

/** The plain flame graph. */
export function topDown(tree: CallTree): Frame {
  return root(downward(tree), NONE, Int32Array.of(0));
}

/** The inverted flame graph: each function by its own cost, then its callers. */
export function bottomUp(tree: CallTree): Frame {
  const weight = (node: number) => ownWeight(tree, node);
  const leaves = new Int32Array(tree.fn.length);
  let count = 0;
  for (let node = 0; node < leaves.length; node++) if (weight(node) > 0) leaves[count++] = node;
  const next = (frame: Frame) => climb(tree, frame.members, frame.parent !== undefined);
  return root({ tree, upward: true, cost: tree.self, weight, next }, NONE, leaves.subarray(0, count));
}

/** Everything that leads to a function, and everything that it calls. The rows next to it hold its direct calls. */
export function sandwich(tree: CallTree, fn: number): Record<Side, Frame> {
  const marked = new Uint8Array(tree.functions.length);
  marked[fn] = 1;
  const everywhere: number[] = [];
  for (let node = 1; node < tree.fn.length; node++) if (tree.fn[node] === fn) everywhere.push(node);
  const members = { at: Int32Array.from(everywhere), origin: outermost(tree, marked) };
  function calls(side: Side): Members {
    const called: number[] = [];
    eachCall(tree, fn, side, (node) => called.push(node));
    const at = Int32Array.from(called);
    return { at, origin: at };
  }
  const down = downward(tree);
  const above = (frame: Frame) => climb(tree, frame.parent ? frame.members : calls("callers"), true);
  const below = (frame: Frame) => (frame.parent ? down.next(frame) : calls("callees"));
  return {
    callers: new Frame({ ...down, upward: true, next: above }, undefined, fn, members),
    callees: new Frame({ ...down, next: below }, undefined, fn, members),
  };
}

function root(walk: Walk, fn: number, nodes: Int32Array): Frame {
  return new Frame(walk, undefined, fn, { at: nodes, origin: nodes });
}

function downward(tree: CallTree): Walk {
  const { end, weight } = tree;
  function next({ members }: Frame): Members {
    const children: number[] = [];
    for (const node of members.at) {
      for (let child = node + 1; child < end[node]; child = end[child]) children.push(child);
    }
    const at = Int32Array.from(children);
    return { at, origin: at };
  }
  return { tree, upward: false, cost: tree.total, weight: (node) => weight[node], next };
}

/** Moves members to their parents, or leaves them in place, and drops those at the root. */
function climb({ parent }: CallTree, from: Members, move: boolean): Members {
  const at = new Int32Array(from.at.length);
  const origin = new Int32Array(from.at.length);
  let count = 0;
  for (let i = 0; i < from.at.length; i++) {
    const node = move ? parent[from.at[i]] : from.at[i];
    if (node <= 0) continue;
    at[count] = node;
    origin[count++] = from.origin[i];
  }
  return { at: at.subarray(0, count), origin: origin.subarray(0, count) };
}

/** A counting sort, whose groups share two arrays. */
function groupByFunction(parent: Frame, members: Members): Frame[] {
  const { walk } = parent;
  const { fn, functions } = walk.tree;
  const groups = new Map<number, { fn: number; start: number; size: number }>();
  let last = { fn: NONE, start: 0, size: 0 }; // Members come in runs, which saves most look-ups.
  function groupOf(member: number) {
    const id = fn[members.at[member]];
    if (id !== last.fn) {
      last = groups.get(id) ?? { fn: id, start: 0, size: 0 };
      if (last.size === 0) groups.set(id, last);
    }
    return last;
  }
  for (let i = 0; i < members.at.length; i++) groupOf(i).size++;
  if (groups.size <= 1) return Array.from(groups.keys(), (id) => new Frame(walk, parent, id, members));

  let end = 0;
  for (const group of groups.values()) group.start = end += group.size;
  const at = new Int32Array(end);
  const origin = new Int32Array(end);
  for (let i = end - 1; i >= 0; i--) {
    const place = --groupOf(i).start;
    at[place] = members.at[i];
    origin[place] = members.origin[i];
  }
  const frames = Array.from(groups.values(), ({ fn, start, size }) => {
    const part = { at: at.subarray(start, start + size), origin: origin.subarray(start, start + size) };
    return new Frame(walk, parent, fn, part);
  });
  return frames.sort((a, b) => b.weight - a.weight || (functions[a.fn].name < functions[b.fn].name ? -1 : 1));
}
