import assert from "node:assert/strict";
import { test } from "node:test";
import type { Version } from "../api/history";
import { comparison, judge } from "./verdict";

function version(cpu?: number, alloc_space?: number, cpu_samples = 100_000): Version {
  return {
    value: "",
    first: "",
    last: "",
    profiles: 1,
    per_request: { cpu, alloc_space },
    per_second: {},
    level: {},
    cpu_samples,
    types: ["cpu", "alloc_space"],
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

function said(before: Version, after: Version): string {
  const { word, reason } = judge(before, after);
  return `${word}: ${reason}`;
}

test("fewer bytes are not better while CPU may have risen", () => {
  assert.match(said(version(5, 100, 25), version(900, 50, 4500)), /^Mixed: 180× as much CPU and 50% less allocation/);
  assert.match(said(version(900, 100, 4500), version(5, 100, 25)), /^Better: 99% less CPU/);
  for (const [before, after] of [
    [version(5, 100, 5), version(25, 50, 25)],
    [version(0, 100, 0), version(900, 50, 4500)],
    [version(100, 100, 100), version(130, 50, 130)],
  ]) {
    assert.match(said(before, after), /^Unsure: 50% less allocation for each request, but there are too few CPU/);
  }
  assert.match(said(version(100, 100, 100), version(100, 50, 100)), /^Better/);
  assert.match(said(version(100, 100), version(undefined, 50)), /^Unsure: .* but the CPU profiles do not count/);
  const heapOnly = (bytes: number) => ({ ...version(undefined, bytes), types: ["alloc_space"] });
  assert.match(said(version(100, 100), heapOnly(50)), /^Unsure: .* but it has no CPU profiles/);
  assert.match(said(heapOnly(100), heapOnly(50)), /^Better/);
});

test("filters that match nothing of a version give no verdict", () => {
  const [all, none] = [version(100, 100), { ...version(), unmatched: ["cpu", "alloc_space"] }];
  const cpuOnly = (cpu: number) => ({ ...version(cpu), unmatched: ["alloc_space"] });
  assert.equal(said(all, none), "No verdict: the filters match no CPU or allocation of this version");
  assert.equal(said(cpuOnly(200), all), "No verdict: the filters match no allocation of that version");
  assert.equal(said(none, none), "No verdict: the filters match no CPU or allocation of either version");
  assert.equal(said(cpuOnly(100), cpuOnly(100)), "Similar: a request costs the same CPU, within 10%");
  assert.match(said(all, { ...version(10, 10), folded: ["span"] }), /^No verdict: the label span/);
});

test("profiles of other types are not blamed on requests", () => {
  const other = { ...version(), types: [] };
  assert.match(said(other, other), /^Unsure: only CPU and allocation are judged/);
  assert.match(said(version(), version()), /^Unsure: requests were not counted/);
});
