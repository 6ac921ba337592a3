// Says in words how a version differs from the one it replaced. Only the cost of a request
// makes one better or worse, since all else rises and falls with the load.

import type { Version } from "../api/history";

/** Smaller changes come and go with the traffic and the machine. */
const NOTABLE = 0.1;
/** With fewer CPU samples nothing is said of CPU. */
const FEWEST_SAMPLES = 30;

/** "less" and "more" are also the classes that colour them. */
export type Direction = "less" | "more" | "same" | "unsure";

export interface Verdict {
  word: "Better" | "Worse" | "Mixed" | "Similar" | "Unsure";
  reason: string;
  cpu?: Direction;
  bytes?: Direction;
  /** The sample type that shows best what was judged, if anything was. */
  sample?: "cpu" | "alloc_space";
}

/** Writes a change as "40% less" or "5.0× as much". */
export function comparison(before: number, after: number): string {
  if (before === after) return "the same";
  if (before === 0) return "more";
  if (after === 0) return "100% less";
  const ratio = after / before;
  if (ratio >= 1.995) return `${ratio.toFixed(ratio < 9.95 ? 1 : 0)}× as much`;
  const percent = Math.round(100 * Math.abs(ratio - 1));
  if (percent === 0) return "the same";
  return ratio > 1 ? `${percent}% more` : `${percent > 99 ? "over 99" : percent}% less`;
}

/** `noise` is the change, as a logarithm, that sampling alone may make. */
function direction(before: number | undefined, after: number | undefined, noise = 0): Direction | undefined {
  if (before === undefined || after === undefined) return undefined;
  const size = before === after ? 0 : Math.abs(Math.log(after / before));
  const notable = Math.log(1 + NOTABLE);
  if (size > Math.max(notable, noise)) return after < before ? "less" : "more";
  return size <= notable && noise <= 2 * notable ? "same" : "unsure";
}

/** Three standard errors of the ratio of two counts. */
function samplingNoise(...counts: number[]): number {
  if (Math.min(...counts) < FEWEST_SAMPLES) return Number.POSITIVE_INFINITY;
  return 3 * Math.sqrt(counts.reduce((sum, count) => sum + 1 / count, 0));
}

function whyUnjudged(before: Version, after: Version): string {
  if (after.requests_per_second === 0) return "it served no requests";
  if (before.requests_per_second === 0) return "that version served no requests";
  return "requests were not counted in both, so load may explain any change";
}

export function judge(before: Version, after: Version): Verdict {
  const [was, is] = [before.per_request, after.per_request];
  const cpu = direction(was.cpu, is.cpu, samplingNoise(before.cpu_samples ?? 0, after.cpu_samples ?? 0));
  const bytes = direction(was.alloc_space, is.alloc_space);
  if (!cpu && !bytes) return { word: "Unsure", reason: whyUnjudged(before, after) };
  const changes = [
    { way: cpu, sample: "cpu" as const, noun: "CPU" },
    { way: bytes, sample: "alloc_space" as const, noun: "allocation" },
  ]
    .filter(({ way }) => way === "less" || way === "more")
    .map((change) => ({ ...change, text: comparison(was[change.sample] ?? 0, is[change.sample] ?? 0) }));
  const sample = (changes.find(({ way }) => way === "more") ?? changes[0])?.sample ?? (cpu ? "cpu" : "alloc_space");
  const verdict = (word: Verdict["word"], reason: string): Verdict => ({ word, reason, cpu, bytes, sample });
  if (changes.length === 0 && cpu === "unsure") return verdict("Unsure", "there are too few CPU samples so far");
  if (changes.length === 0) return verdict("Similar", `a request costs the same, within ${100 * NOTABLE}%`);
  const isMixed = changes.some(({ way }) => way !== changes[0].way);
  const reason = `${changes.map(({ text, noun }) => `${text} ${noun}`).join(" and ")} for each request`;
  return verdict(isMixed ? "Mixed" : changes[0].way === "less" ? "Better" : "Worse", reason);
}
