import { same } from "./format";

export interface Func {
  name: string;
  /** The name without its package's folder and its type arguments. */
  short: string;
  package: string;
  /** It seems to be the user's, not a library's. */
  own?: boolean;
}

/** A value for each node, before and after. Without a comparison, `before` is all zeros. */
export interface Columns {
  before: Float64Array;
  after: Float64Array;
}

/** The whole call tree, in preorder. Node 0 is the root, which has no function. */
export interface CallTree {
  functions: Func[];
  /** An index into `functions`, or NONE. */
  fn: Int32Array;
  parent: Int32Array;
  /** A node's descendants are those after it, up to its end. */
  end: Int32Array;
  self: Columns;
  total: Columns;
  /** The sum of `ownWeight` over a node and its descendants. */
  weight: Float64Array;
}

export const NONE = -1;

/** How wide a node's own samples are drawn. Both sides count, so that what is new or gone shows. */
export function ownWeight({ self }: CallTree, node: number): number {
  return Math.abs(self.before[node]) + Math.abs(self.after[node]);
}

interface Header {
  functions: Func[];
  nodes: number;
  /** What to multiply values by. */
  scale: number;
  /** There only in a comparison. */
  base_scale?: number;
}

/** Reads the reply of /api/v1/tree, whose format tree.go describes. */
export function decodeTree(bytes: Uint8Array): CallTree {
  const input = new Reader(bytes);
  const { functions, nodes, scale, base_scale }: Header = JSON.parse(input.text());
  const tree = emptyTree(functions, nodes);
  const path = [NONE]; // the latest node of each depth, after the root's parent
  for (let node = 0; node < nodes; node++) {
    const depth = input.unsigned();
    path[depth + 1] = node;
    tree.parent[node] = path[depth];
    tree.fn[node] = input.unsigned() - 1;
    tree.self.after[node] = input.signed() * scale;
    if (base_scale !== undefined) tree.self.before[node] = input.signed() * base_scale;
  }
  return complete(tree);
}

function emptyTree(functions: Func[], size: number): CallTree {
  const columns = () => ({ before: new Float64Array(size), after: new Float64Array(size) });
  return {
    functions,
    fn: new Int32Array(size),
    parent: new Int32Array(size),
    end: new Int32Array(size),
    self: columns(),
    total: columns(),
    weight: new Float64Array(size),
  };
}

/** Fills in ends and totals, from the leaves up. */
function complete(tree: CallTree): CallTree {
  const { parent, end, self, total, weight } = tree;
  for (let node = end.length - 1; node >= 0; node--) {
    end[node] ||= node + 1;
    total.before[node] += self.before[node];
    total.after[node] += self.after[node];
    weight[node] += ownWeight(tree, node);
    const up = parent[node];
    if (up === NONE) continue;
    end[up] ||= end[node];
    total.before[up] += total.before[node];
    total.after[up] += total.after[node];
    weight[up] += weight[node];
  }
  return tree;
}

/** Returns the nodes of the marked functions that have no marked ancestor, so that each sample counts once. */
export function outermost({ fn, end }: CallTree, marked: Uint8Array): Int32Array {
  const found: number[] = [];
  for (let node = 1; node < fn.length; ) {
    if (marked[fn[node]]) found.push(node);
    node = marked[fn[node]] ? end[node] : node + 1;
  }
  return Int32Array.from(found);
}

/** Returns the user's functions by what they cost, or by how much that changed, with the libraries that they call. */
export function hottestOwn({ functions, fn, parent, self }: CallTree): Func[] {
  const owner = new Int32Array(fn.length).fill(NONE);
  const [before, after] = [new Float64Array(functions.length), new Float64Array(functions.length)];
  for (let node = 1; node < fn.length; node++) {
    owner[node] = functions[fn[node]].own ? fn[node] : owner[parent[node]];
    if (owner[node] === NONE) continue;
    before[owner[node]] += self.before[node];
    after[owner[node]] += self.after[node];
  }
  const size = (i: number) => Math.abs(after[i] - before[i]);
  const costly = [...functions.keys()].filter((i) => !same(before[i], after[i]));
  return costly.sort((a, b) => size(b) - size(a)).map((i) => functions[i]);
}

/** Reads varints by arithmetic, since bit operators stop at 32 bits. */
class Reader {
  private at = 0;

  constructor(private readonly bytes: Uint8Array) {}

  unsigned(): number {
    let value = 0;
    for (let scale = 1; this.at < this.bytes.length; scale *= 128) {
      const byte = this.bytes[this.at++];
      value += (byte & 127) * scale;
      if (byte < 128) return value;
    }
    throw new Error("the call tree was cut short; reload this page");
  }

  signed(): number {
    const negative = this.bytes[this.at] & 1;
    const value = this.unsigned();
    return negative ? -(value + 1) / 2 : value / 2;
  }

  text(): string {
    const length = this.unsigned();
    this.at += length;
    return new TextDecoder().decode(this.bytes.subarray(this.at - length, this.at));
  }
}
