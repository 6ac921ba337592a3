// The ranges that a range is compared with, and how they move with it.

import type { Service } from "../api/history";
import { choosing, comparesTimes, spanOf } from "./choice";
import { type Changes, changed } from "./state";
import { DAY, earlier, parseTime, SECOND, type Span, stamp } from "./time";

export interface Period {
  name: string;
  changes: Changes;
}

/** Returns the earlier periods of the range's length, the nearest first. A range with no start has none. */
export function periodsBefore(state: URLSearchParams, now: number): Period[] {
  const from = state.get("from") ?? "";
  // A range with a fixed start and an open end grows, and would run into the period before it.
  const openEnd = from.startsWith("now") ? "now" : stamp(Math.ceil(now / SECOND) * SECOND);
  const to = state.get("to") || openEnd;
  const length = parseTime(to, now) - parseTime(from, now);
  if (!(length > 0)) return [];
  const shifts = {
    "the period before": length,
    ...(length < DAY && { "a day earlier": DAY }),
    ...(length < 7 * DAY && { "a week earlier": 7 * DAY }),
  };
  return Object.entries(shifts).map(([name, by]) => ({
    name,
    changes: { ...(to !== "now" && { to }), base_from: earlier(from, by, now), base_to: earlier(to, by, now) },
  }));
}

function currentPeriod(state: URLSearchParams, now: number): Period | undefined {
  const isCurrent = ({ changes }: Period) => ["base_from", "base_to"].every((key) => changes[key] === state.get(key));
  return periodsBefore(state, now).find(isCurrent);
}

/** Returns the changes that compare the second half of a span with the first. */
export function halving({ from, to }: Span): Changes {
  const middle = Math.floor((from + to) / 2 / SECOND) * SECOND;
  return { ...choosing({ from: middle, to }), ...choosing({ from, to: middle }, "base_") };
}

/** Returns the changes that move the range by some of its lengths, but not past now. A base in time moves as far. */
export function moving(state: URLSearchParams, lengths: number, service: Service, now: number): Changes {
  const inSeconds = (time: number) => Math.ceil(time / SECOND) * SECOND;
  const head = spanOf(state, service, now);
  const by = inSeconds(Math.min(lengths * (head.to - head.from), Math.max(now - head.to, 0)));
  const moved = ({ from, to }: Span) => ({ from: inSeconds(from) + by, to: inSeconds(to) + by });
  if (by === 0) return {};
  const base = comparesTimes(state) ? choosing(moved(spanOf(state, service, now, "base_")), "base_") : {};
  return { ...choosing(moved(head)), ...base };
}

/**
 * Returns the base's range after a change of the head's. A period such as the one before
 * stays that. Any other stays where it is, unless the head now reaches into it.
 */
export function followingBase(state: URLSearchParams, changes: Changes, service: Service, now: number): Changes {
  const next = changed(state, changes);
  const [head, base] = [spanOf(next, service, now), spanOf(next, service, now, "base_")];
  const overlaps = comparesTimes(next) && base.from < head.to && head.from < base.to;
  const period = currentPeriod(state, now);
  if (!period && !overlaps) return {};
  const periods = periodsBefore(next, now);
  return (periods.find(({ name }) => name === period?.name) ?? periods[0])?.changes ?? { base_from: "", base_to: "" };
}
