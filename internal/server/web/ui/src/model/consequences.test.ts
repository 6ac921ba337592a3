import assert from "node:assert/strict";
import { test } from "node:test";
import type { Service } from "../api/history";
import { withConsequences } from "./consequences";
import { moving } from "./periods";
import { type Changes, changed } from "./state";

const NOW = Date.parse("2030-01-02T12:00:00.250Z");
const sample = (name: string, gauge: boolean) => ({
  name,
  gauge,
  unit: "",
  kind: "",
  meaning: "",
  timed: true,
  counted: true,
});
const service: Service = {
  samples: [sample("cpu", false), sample("alloc_space", false), sample("goroutine", true)],
  labels: {},
  counted: true,
  first: "2030-01-01T00:00:00Z",
  last: "2030-01-02T11:59:00Z",
};

/** Times of the test's day are written as "11:00:01". */
function after(query: string, changes: Changes | number): string {
  const state = new URLSearchParams(query.replace(/\d\d:\d\d:\d\d/g, "2030-01-02T$&Z"));
  const asked = typeof changes === "number" ? moving(state, changes, service, NOW) : changes;
  const next = changed(state, withConsequences(state, asked, service, NOW));
  next.sort();
  return decodeURIComponent(String(next)).replace(/2030-01-02T(.{8})Z/g, "$1");
}

test("the default mode follows the choice, and a picked one stays while it means the same", () => {
  assert.equal(after("mode=rate", { base_version: "1" }), "base_version=1&mode=request");
  assert.equal(after("mode=request&base_version=1", { base_version: "" }), "mode=rate");
  assert.equal(after("mode=sum", { base_version: "1" }), "base_version=1&mode=sum");
  assert.equal(after("mode=mean", { sample: "alloc_space" }), "mode=mean&sample=alloc_space");
  assert.equal(after("mode=mean", { sample: "goroutine" }), "mode=sum&sample=goroutine");
  assert.equal(after("mode=sum&sample=goroutine", { sample: "" }), "mode=rate");
});

test("a base in time moves with the range", () => {
  const compared = "from=now-1h&base_from=now-2h&base_to=now-1h";
  assert.equal(after(compared, -1), "base_from=09:00:01&base_to=10:00:01&from=10:00:01&mode=rate&to=11:00:01");
  assert.equal(after(compared, 1), "base_from=now-2h&base_to=now-1h&from=now-1h&mode=rate");
  assert.equal(after(compared, { from: "now-6h" }), "base_from=now-12h&base_to=now-6h&from=now-6h&mode=rate");
  assert.equal(after(compared, { from: "" }), "mode=rate");
  const dragged = "from=10:00:00&to=11:00:00&base_from=08:00:00&base_to=08:10:00";
  assert.equal(after(dragged, 1), "base_from=09:00:00&base_to=09:10:00&from=11:00:00&mode=rate&to=12:00:00");
  assert.match(after(dragged, { from: "now-1h", to: "" }), /^base_from=08:00:00&base_to=08:10:00/);
  assert.match(after(dragged, { from: "now-6h", to: "" }), /^base_from=now-12h&base_to=now-6h/);
});

test("nothing is compared with itself", () => {
  assert.equal(after("version=2&base_version=1&mode=request", { version: "1" }), "mode=rate&version=1");
  assert.equal(after("with=z=a&base_with=z=b", { with: "z=b" }), "mode=rate&with=z=b");
  assert.equal(after("heaviest=5&base_heaviest=100", { heaviest: "" }), "mode=rate");
});
