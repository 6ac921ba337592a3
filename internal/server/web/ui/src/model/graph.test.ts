import assert from "node:assert/strict";
import { test } from "node:test";
import { instance } from "@viz-js/viz";
import { fromGraphviz, toGraphviz, zoomed } from "./graph";

test("callers are placed above their callees, with an arrow for each call", async () => {
  const sizes = [0, 1, 2].map(() => ({ width: 100, height: 40 }));
  const calls = [
    { caller: 2, callee: 0, share: 1, text: "1 s" },
    { caller: 0, callee: 1, share: 1, text: "1 s" },
  ];
  const placed = (await instance()).renderString(toGraphviz(sizes, calls), { format: "json0" });
  const { nodes, edges } = fromGraphviz(JSON.parse(placed));
  const downward = [nodes[2], edges[0].label, nodes[0], edges[1].label, nodes[1]].map(({ y }) => y);
  assert.deepEqual(
    downward,
    downward.toSorted((a, b) => a - b),
  );
  for (const { line, head } of edges) assert.doesNotMatch(line + head, /NaN/);
});

test("zooming keeps the point under the pointer", () => {
  assert.deepEqual(zoomed({ x: 10, y: 0, scale: 1 }, 2, { x: 110, y: 50 }), { x: -90, y: -50, scale: 2 });
});
