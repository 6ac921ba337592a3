import assert from "node:assert/strict";
import { test } from "node:test";
import { topDown } from "./frame";
import { boxAt, layOut, neighbour, zoomToShow } from "./layout";
import { namesTo, treeOf } from "./samples.fixture";

const root = topDown(
  treeOf([
    [["main", "gone"], 300, 0],
    [["main", "work"], 0, 599],
    [["main", "tiny", "leaf"], 0, 1],
    [["main"], 0, 100],
  ]),
);
const [main] = root.children;
const [work, gone, tiny] = main.children;

const drawn = (rows: ReturnType<typeof layOut>) =>
  rows.map((row) => row.map(({ frame, x, width }) => `${namesTo(frame).pop() ?? "all"} ${x}+${width}`));

test("the heaviest frame comes first, one that is gone has width, and one under a pixel is left out", () => {
  assert.deepEqual(drawn(layOut(root, 500)), [["all 0+500"], ["main 0+500"], ["work 0+299.5", "gone 299.5+150"]]);
});

test("frames that are left out keep their place, so as not to pass for their parent's own cost", () => {
  assert.deepEqual(layOut(root, 500)[1][0].rest, { x: 449.5, width: 0.5 });
});

test("a zoom fills the width, and shows what was too small", () => {
  assert.deepEqual(drawn(layOut(tiny, 500)), [["all 0+500"], ["main 0+500"], ["tiny 0+500"], ["leaf 0+500"]]);
  assert.equal(zoomToShow(tiny.children[0]), tiny);
  assert.equal(zoomToShow(gone), root);
});

test("points and arrow keys find the frames that are drawn", () => {
  const rows = layOut(root, 500);
  assert.equal(boxAt(rows, 2, 300)?.frame, gone);
  assert.equal(boxAt(rows, 2, 480), undefined);
  assert.equal(neighbour(rows, main, "child"), work);
  assert.equal(neighbour(rows, work, "right"), gone);
  assert.equal(neighbour(rows, gone, "right"), gone);
  assert.equal(neighbour(rows, gone, "parent"), main);
});
