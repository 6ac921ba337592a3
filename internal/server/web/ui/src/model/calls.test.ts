import assert from "node:assert/strict";
import { test } from "node:test";
import { callGraph } from "./calls";
import { randomSamples, type Sample, sum, treeOf } from "./samples.fixture";

/** Returns the graph, with each call as "caller>callee", or if indirect "caller~callee". */
function graphOf(samples: Sample[], main: string[], selected?: string) {
  const tree = treeOf(samples);
  const rows = tree.functions.map(({ name }) => ({ name, self: 0, total: 1 }));
  const { nodes, calls, unseen } = callGraph(tree, rows, main, selected);
  const named = calls.map(({ caller, callee, indirect, before, after }) => {
    return [`${nodes[caller].name}${indirect ? "~" : ">"}${nodes[callee].name}`, [before, after]];
  });
  return { names: nodes.map(({ name }) => name), calls: Object.fromEntries(named), unseen };
}

test("a call counts a sample once, and one through omitted functions is apart from the direct one", () => {
  for (let seed = 1; seed <= 30; seed++) {
    const samples = randomSamples(seed);
    const want = ["ab", "ac", "ba", "bc", "ca", "cb"].flatMap(([from, to]) =>
      Object.entries({ ">": "", "~": "[de]+" }).flatMap(([sign, between]) => {
        const through = samples.filter(([stack]) => new RegExp(from + between + to).test(stack.join("")));
        return through.length > 0 ? [[from + sign + to, sum(through)]] : [];
      }),
    );
    assert.deepEqual(graphOf(samples, [..."abc"]).calls, Object.fromEntries(want));
  }
});

test("a selection is drawn with its direct neighbours, however small", () => {
  const samples: Sample[] = [
    [["main", "hot"], 0, 1e6],
    [["main", "x", "p", "rare", "q", "y"], 0, 2],
    [["main", "hot", "rare"], 0, 1],
  ];
  const { names, calls } = graphOf(samples, ["main", "hot"], "rare");
  assert.deepEqual(names, ["hot", "main", "p", "q", "rare"]);
  assert.deepEqual(Object.keys(calls).sort(), ["hot>rare", "main>hot", "main~p", "p>rare", "rare>q"]);
});

test("of very many neighbours, the lightest are left out and counted", () => {
  const samples = Array.from({ length: 100 }, (_, i): Sample => [[`f${i}`, "leaf"], 0, i + 1]);
  const { names, unseen } = graphOf(samples, [], "leaf");
  assert.ok(names.includes("f99") && !names.includes("f0"));
  assert.deepEqual(unseen, { callers: 101 - names.length, callees: 0 });
});
