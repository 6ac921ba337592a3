import assert from "node:assert/strict";
import { test } from "node:test";
import { DAY, earlier, HOUR, MINUTE, parseTime } from "./time";

const now = Date.UTC(2030, 0, 2);

test("times are read as the server reads them", () => {
  assert.equal(parseTime("now-1h30m", now), now - 90 * MINUTE);
  assert.equal(parseTime("2030-01-02T02:00:00 01:00", now), now + HOUR);
  for (const text of ["", "noon", "now-", "now-1.2.3h", "now-99999999999d", "2030-01-02"])
    assert.ok(Number.isNaN(parseTime(text, now)), text);
});

test("an earlier range follows now only if the range does", () => {
  assert.equal(earlier("now-1h", DAY, now), "now-25h");
  assert.equal(earlier("2030-01-02T00:00:00Z", DAY, now), "2030-01-01T00:00:00Z");
});
