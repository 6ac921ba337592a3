import assert from "node:assert/strict";
import { test } from "node:test";
import { change, changeOfTotal, difference, quantity, share } from "./format";

test("quantities have three digits, and whole counts are exact", () => {
  assert.equal(quantity(1_250_000, "nanoseconds"), "1.25 ms");
  assert.equal(quantity(999_900, "nanoseconds"), "1.00 ms");
  assert.equal(quantity(-1536, "bytes"), "−1.5 KiB");
  assert.equal(quantity(1_234_567, "count"), "1,234,567");
  assert.equal(quantity(1250, "microseconds"), "1.25 ms");
  assert.equal(quantity(1536, "kB"), "1.5 MiB");
  assert.equal(quantity(0.25, "widgets"), "0.25 widgets");
});

test("only none is 0% and only all is 100%", () => {
  const shares = [0, 1, 12_345, 99_999, 100_000].map((part) => share(part, 100_000));
  assert.deepEqual(shares, ["0%", "<0.1%", "12.3%", ">99.9%", "100%"]);
});

test("a change is a percentage of the value before", () => {
  const changes = [0, 0.01, 75, 100, 100.01, 350].map((after) => change(100, after));
  assert.deepEqual(changes, ["gone", "−99.9%", "−25.0%", "0%", "≈0%", "+250%"]);
  assert.equal(change(0, 1), "new");
  assert.equal(difference(0.1 + 0.2, 0.3, "count"), "0");
});

test("the same change as a percentage of the base's total", () => {
  const changes = [0, 100, 100.01, 350].map((after) => changeOfTotal(100, after, 400));
  assert.deepEqual(changes, ["−25.0%", "0%", "≈0%", "+62.5%"]);
});
