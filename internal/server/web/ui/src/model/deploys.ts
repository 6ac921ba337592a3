import type { LabelValue } from "../api/history";
import { MINUTE } from "./time";

/** A version's first profile or, if it `ends`, its last. */
export interface Deploy {
  version: string;
  time: number;
  ends: boolean;
}

/** A version that is silent for this long, while others send, has stopped. */
const SILENCE = 5 * MINUTE;

/** Returns them in order. An end counts only in a rollback, where no new version would mark it. */
export function deploysOf(versions: LabelValue[]): Deploy[] {
  const runs = versions.map(({ value, first, last }) => ({ value, first: Date.parse(first), last: Date.parse(last) }));
  return runs
    .flatMap(({ value, first, last }) => {
      const isOutlived = runs.some((other) => other.first < first && other.last > last + SILENCE);
      const isReplaced = runs.some((other) => other.first > first && other.first < last + SILENCE);
      const begin = { version: value, time: first, ends: false };
      return isOutlived && !isReplaced ? [begin, { version: value, time: last, ends: true }] : [begin];
    })
    .sort((a, b) => a.time - b.time);
}
