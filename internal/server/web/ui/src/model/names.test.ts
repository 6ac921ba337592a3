import assert from "node:assert/strict";
import { test } from "node:test";
import { abbreviate } from "./names";

const fitted = (names: string[], room: number) => names.map((name) => abbreviate(name, names, room));

test("long names keep the part that tells them apart", () => {
  const pseudo = ["v0.0.0-20300101120000-abcdef123456", "v1.2.4-0.20300101130000-0123456789ab+dirty"];
  assert.deepEqual(fitted(pseudo, 5), ["abcde", "01234"]);
  assert.deepEqual(fitted(pseudo, 20), ["…abcdef123456", "…0123456789ab+dirty"]);
  assert.deepEqual(fitted(["release-2030-01", "release-2030-02"], 6), ["…30-01", "…30-02"]);
  assert.deepEqual(fitted(["release-41-linux-amd64", "release-42-linux-amd64"], 7), ["…-41-l…", "…-42-l…"]);
  assert.deepEqual(fitted(["abcdef123456", "123456abcdef", "v1"], 5), ["abcd…", "1234…", "v1"]);
});
