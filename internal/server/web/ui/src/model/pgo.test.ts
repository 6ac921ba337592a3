import assert from "node:assert/strict";
import { test } from "node:test";
import { guidesBuilds } from "./pgo";

test("only one CPU profile is offered as default.pgo", () => {
  const base = { total: 1, kept: 1, scale: 1, normalized: "none" };
  const profiles = [{ kind: "cpu" }, { kind: "heap" }, { kind: "cpu", base }, { kind: "cpu", difference: true }];
  assert.deepEqual(profiles.map(guidesBuilds), [true, false, false, false]);
});
