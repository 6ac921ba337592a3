import assert from "node:assert/strict";
import { test } from "node:test";
import { sorted } from "./table";

const rows = [
  { name: "b", self: 5, total: 5, base: { self: 4, total: 4 } },
  { name: "c", self: 0, total: 0, base: { self: 9, total: 9 } },
  { name: "a", self: 3, total: 8 },
];

test("tables sort by any column, and changes by their size", () => {
  const names = (order: string) =>
    sorted(rows, order)
      .map(({ name }) => name)
      .join("");
  assert.deepEqual(["self", "-self", "total", "self-change", "name"].map(names), ["bac", "cab", "abc", "cab", "abc"]);
});
