import assert from "node:assert/strict";
import { test } from "node:test";
import { comparison, judge } from "./verdict";

function version(cpu?: number, alloc_space?: number, cpu_samples = 100_000) {
  return {
    value: "",
    first: "",
    last: "",
    profiles: 1,
    per_request: { cpu, alloc_space },
    per_second: {},
    level: {},
    cpu_samples,
  };
}

test("a version is judged by the cost of a request, where that is beyond noise", () => {
  assert.equal(judge(version(100, 100), version(60, 100)).word, "Better");
  assert.equal(judge(version(100, 0), version(100, 8)).word, "Worse");
  assert.equal(judge(version(100, 100), version(60, 300)).word, "Mixed");
  assert.equal(judge(version(100, 0), version(105, 0)).word, "Similar");
  assert.equal(judge(version(100, 100), version(75, 100, 50)).word, "Unsure");
  assert.equal(judge(version(), version(60, 100)).word, "Unsure");
});

test("a change is never rounded to all", () => {
  assert.equal(comparison(1000, 1), "over 99% less");
  assert.equal(comparison(10, 50), "5.0× as much");
});

test("a verdict points to the type that it rests on, the worse one first", () => {
  assert.equal(judge(version(100, 100), version(100, 300)).sample, "alloc_space");
  assert.equal(judge(version(100, 100), version(100, 50)).sample, "alloc_space");
  assert.equal(judge(version(100, 100), version(60, 300)).sample, "alloc_space");
  assert.equal(judge(version(100, 100), version(200, 50)).sample, "cpu");
  assert.equal(judge(version(), version(60, 100)).sample, undefined);
});
