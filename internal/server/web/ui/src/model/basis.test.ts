import assert from "node:assert/strict";
import { test } from "node:test";
import { basisOfAll } from "./basis";

const point = (profiles: number, basis: string) => ({ profiles, basis, seconds: 0, requests: 0 });

test("a chart's words hold for all its bars", () => {
  assert.equal(basisOfAll([point(1, "one profile"), point(2, "all profiles added up")]), "all profiles added up");
  assert.equal(
    basisOfAll([point(1, "one instance, at one moment"), point(4, "instances added up")]),
    "one instance, at one moment; or instances added up",
  );
});
