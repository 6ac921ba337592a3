import assert from "node:assert/strict";
import { test } from "node:test";
import { bottomUp, topDown } from "./frame";
import { allFrames, namesTo, randomSamples, sum, treeOf } from "./samples.fixture";
import { Hits, matcher, search } from "./search";

test("a search counts each sample once", () => {
  for (let seed = 1; seed <= 30; seed++) {
    const samples = randomSamples(seed);
    const { functions, before, after } = search(treeOf(samples), "a|B");
    assert.equal(functions, 2);
    assert.deepEqual([before, after], sum(samples.filter(([stack]) => /[ab]/.test(stack.join("")))));
  }
});

test("a name matches as typed, even where it is no regular expression", () => {
  assert.ok(matcher("(*Server).Serve")("net/http.(*Server).Serve"));
  assert.ok(matcher("sort[")("slices.Sort[go.shape.int]"));
  assert.ok(!matcher("(*Server")("net/http.Server"));
});

test("hits are all the matching frames, the heaviest first", () => {
  const tree = treeOf(randomSamples(7));
  for (const root of [topDown(tree), bottomUp(tree)]) {
    const want = allFrames(root).filter((frame) => namesTo(frame).pop() === "c");
    const hits = new Hits(root, search(tree, "c").marked);
    const got = want.map((_, i) => hits.at(i));
    assert.deepEqual(
      got.map((frame) => frame?.weight),
      want.map((frame) => frame.weight).sort((a, b) => b - a),
    );
    assert.ok(want.every((frame) => got.includes(frame)));
    assert.equal(hits.at(want.length), undefined);
  }
});
