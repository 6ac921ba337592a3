// Says in words how a version differs from the one it replaced. Only the cost of a request
// makes one better or worse, since all else rises and falls with the load.

import type { Version } from "../api/history";

/** Smaller changes come and go with the traffic and the machine. */
const NOTABLE = 0.1;
/** With fewer CPU samples a figure is known only to be small. */
const FEWEST_SAMPLES = 30;

/** "less" and "more" are also the classes that colour them. */
export type Direction = "less" | "more" | "same" | "unsure";

export interface Verdict {
  word: "Better" | "Worse" | "Mixed" | "Similar" | "Unsure" | "No verdict";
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
function direction(before: number, after: number, noise: number): Direction {
  const size = before === after ? 0 : Math.abs(Math.log(after / before));
  const notable = Math.log(1 + NOTABLE);
  if (size > Math.max(notable, noise)) return after < before ? "less" : "more";
  return size <= notable && noise <= 2 * notable ? "same" : "unsure";
}

const samplesOf = ({ cpu_samples }: Version) => cpu_samples ?? 0;

/**
 * Three standard errors of the ratio of two counts. A few samples are enough to show that a
 * version is far cheaper, but not that it is dearer, as one stray sample may be all its cost.
 */
function samplingNoise(dearer: Version, cheaper: Version): number {
  if (samplesOf(dearer) < FEWEST_SAMPLES) return Number.POSITIVE_INFINITY;
  return 3 * Math.sqrt(1 / samplesOf(dearer) + 1 / samplesOf(cheaper));
}

const NOUNS = { cpu: "CPU", alloc_space: "allocation" };
type Judged = keyof typeof NOUNS;

/** What can be said of one cost. With neither a way nor a doubt, there is nothing of it to judge. */
interface Finding {
  sample: Judged;
  way?: Direction;
  /** Why it may have risen unseen. */
  doubt?: string;
}

function compare(sample: Judged, before: Version, after: Version): Finding {
  const [was, is] = [before.per_request[sample], after.per_request[sample]];
  if (was === undefined || is === undefined) return { sample, doubt: whyUnknown(sample, before, after) };
  if (sample !== "cpu") return { sample, way: direction(was, is, 0) };
  const way = direction(was, is, is > was ? samplingNoise(after, before) : samplingNoise(before, after));
  const mayHaveRisen = is > was * (1 + NOTABLE) || Math.min(samplesOf(before), samplesOf(after)) < FEWEST_SAMPLES;
  return { sample, way, doubt: way === "unsure" && mayHaveRisen ? TOO_FEW : undefined };
}

const TOO_FEW = "there are too few CPU samples so far";

const isUnmatched = (version: Version, sample: Judged) =>
  version.per_request[sample] === undefined && version.unmatched?.includes(sample) === true;

function whyUnknown(sample: Judged, before: Version, after: Version): string | undefined {
  const hasNothing = (version: Version) => !version.types.includes(sample) || isUnmatched(version, sample);
  if (hasNothing(before) && hasNothing(after)) return undefined;
  if (hasNothing(after)) return `it has no ${NOUNS[sample]} profiles`;
  if (hasNothing(before)) return `that version has no ${NOUNS[sample]} profiles`;
  return `the ${NOUNS[sample]} profiles do not count requests in both`;
}

/** Says why the filters allow no verdict, if so. What they miss of one version may only have been renamed. */
function faultOfFilters(before: Version, after: Version): string | undefined {
  if (after.folded)
    return `the label ${after.folded.join(" and ")} had too many values to keep, so the filter may miss samples`;
  const samples = (["cpu", "alloc_space"] as const).filter(
    (name) => before.types.includes(name) && after.types.includes(name),
  );
  const missed = (version: Version) => samples.filter((sample) => isUnmatched(version, sample));
  const missedOnly = (one: Version, other: Version) => missed(one).filter((sample) => !isUnmatched(other, sample));
  const nouns = (some: Judged[]) => some.map((sample) => NOUNS[sample]).join(" or ");
  const [ofAfter, ofBefore] = [missedOnly(after, before), missedOnly(before, after)];
  if (ofAfter.length > 0) return `the filters match no ${nouns(ofAfter)} of this version`;
  if (ofBefore.length > 0) return `the filters match no ${nouns(ofBefore)} of that version`;
  const missesAll = samples.length > 0 && missed(after).length === samples.length;
  return missesAll ? `the filters match no ${nouns(samples)} of either version` : undefined;
}

function whyUnjudged(before: Version, after: Version, findings: Finding[]): string {
  if (after.requests_per_second === 0) return "it served no requests";
  if (before.requests_per_second === 0) return "that version served no requests";
  const isOfBoth = ({ sample }: Finding) => before.types.includes(sample) && after.types.includes(sample);
  if (findings.some(isOfBoth)) return "requests were not counted in both, so load may explain any change";
  return (
    findings.find(({ doubt }) => doubt)?.doubt ?? "only CPU and allocation are judged, and there are no such profiles"
  );
}

export function judge(before: Version, after: Version): Verdict {
  const fault = faultOfFilters(before, after);
  if (fault) return { word: "No verdict", reason: fault };
  const [cpu, bytes] = [compare("cpu", before, after), compare("alloc_space", before, after)];
  if (!cpu.way && !bytes.way) return { word: "Unsure", reason: whyUnjudged(before, after, [cpu, bytes]) };
  const changes = [cpu, bytes].filter(({ way }) => way === "less" || way === "more");
  const shown = changes.find(({ way }) => way === "more") ?? changes[0] ?? (cpu.way ? cpu : bytes);
  const verdict = (word: Verdict["word"], ...clauses: (string | undefined)[]): Verdict => ({
    word,
    reason: clauses.filter(Boolean).join(", but "),
    cpu: cpu.way,
    bytes: bytes.way,
    sample: shown.sample,
  });
  if (changes.length === 0) {
    if (cpu.doubt || cpu.way === "unsure") return verdict("Unsure", cpu.doubt ?? TOO_FEW);
    const cost = cpu.way && bytes.way ? "the same" : `the same ${NOUNS[shown.sample]}`;
    return verdict("Similar", `a request costs ${cost}, within ${100 * NOTABLE}%`, bytes.doubt);
  }
  const textOf = ({ sample }: Finding) =>
    `${comparison(before.per_request[sample] ?? 0, after.per_request[sample] ?? 0)} ${NOUNS[sample]}`;
  const reason = `${changes.map(textOf).join(" and ")} for each request`;
  if (changes.some(({ way }) => way !== shown.way)) return verdict("Mixed", reason);
  if (shown.way === "more") return verdict("Worse", reason, cpu.doubt ?? bytes.doubt);
  // Fewer bytes are no gain if they may have cost CPU.
  return verdict(cpu.doubt ? "Unsure" : "Better", reason, cpu.doubt ?? bytes.doubt);
}
