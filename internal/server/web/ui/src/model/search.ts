import type { Frame } from "./frame";
import { literally } from "./state";
import { type CallTree, outermost } from "./tree";

export interface Matches {
  /** 1 for each function that matches. */
  marked: Uint8Array;
  functions: number;
  /** The cost of the samples that have a match on their stack. */
  before: number;
  after: number;
  /** Why the text is no regular expression, if it is none. */
  flaw?: string;
}

/** Returns the regular expression, or why there is none. Go's flag for ignoring case is taken too. */
function compile(text: string): RegExp | string {
  try {
    return new RegExp(text.replace(/^\(\?i\)/, ""), "i");
  } catch (error) {
    return (error as Error).message.replace(/^.*: /s, "").toLowerCase();
  }
}

/** Text matches as typed, so that "(*T).M" works, or else as a regular expression. Case is ignored. */
export function matcher(text: string): (name: string) => boolean {
  const [literal, pattern] = [new RegExp(literally(text), "i"), compile(text)];
  return (name) => literal.test(name) || (pattern instanceof RegExp && pattern.test(name));
}

export function search(tree: CallTree, text: string): Matches {
  const matches = matcher(text);
  const marked = Uint8Array.from(tree.functions, (fn) => (matches(fn.name) || matches(fn.short) ? 1 : 0));
  const result = { marked, functions: marked.reduce((sum, mark) => sum + mark, 0), before: 0, after: 0 };
  for (const node of outermost(tree, marked)) {
    result.before += tree.total.before[node];
    result.after += tree.total.after[node];
  }
  const pattern = compile(text);
  return pattern instanceof RegExp ? result : { ...result, flaw: pattern };
}

/** The matching frames of a flame graph, the heaviest first, found as they are asked for. */
export class Hits {
  private readonly found: Frame[] = [];
  /** Frames that match or lead to a match, the heaviest last. */
  private readonly pending: Frame[];
  private readonly leads: Uint8Array;

  constructor(
    root: Frame,
    private readonly marked: Uint8Array,
  ) {
    this.pending = [root];
    this.leads = leadsToMatch(root.walk.tree, marked, root.walk.upward);
  }

  at(index: number): Frame | undefined {
    while (this.found.length <= index) {
      const frame = this.pending.pop();
      if (!frame) return undefined;
      if (this.marked[frame.fn]) this.found.push(frame);
      for (const child of frame.children) {
        if (child.members.at.some((node) => this.leads[node])) this.enqueue(child);
      }
    }
    return this.found[index];
  }

  private enqueue(frame: Frame) {
    let [low, high] = [0, this.pending.length];
    while (low < high) {
      const middle = (low + high) >> 1;
      if (this.pending[middle].weight <= frame.weight) low = middle + 1;
      else high = middle;
    }
    this.pending.splice(low, 0, frame);
  }
}

/** Marks the nodes that match, or have a match above them (if upward) or below. */
function leadsToMatch({ fn, parent }: CallTree, marked: Uint8Array, upward: boolean): Uint8Array {
  const leads = new Uint8Array(fn.length);
  for (let node = 1; node < fn.length; node++) {
    leads[node] = marked[fn[node]] | (upward ? leads[parent[node]] : 0);
  }
  for (let node = fn.length - 1; node > 0 && !upward; node--) leads[parent[node]] |= leads[node];
  return leads;
}
