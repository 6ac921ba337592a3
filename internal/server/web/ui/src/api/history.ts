// The replies of `whet serve` that docs/api.md describes. Times are in RFC 3339.

import { changed } from "../model/state";
import type { Client } from "./client";

export interface Services {
  services: string[];
  now: string;
}

export interface Sample {
  name: string;
  unit: string;
  /** Such as "cpu" or "heap", or "" for a profile that is none of Go's. */
  kind: string;
  gauge: boolean;
  meaning: string;
  /** All its profiles have a duration. */
  timed: boolean;
  /** All its profiles say how many requests were served. */
  counted: boolean;
}

export interface LabelValue {
  value: string;
  first: string;
  last: string;
}

export interface Service {
  samples: Sample[];
  labels: Record<string, LabelValue[]>;
  /** Some profiles say how many requests were served. */
  counted: boolean;
  /** The keys of samples' labels that had too many values to keep. */
  folded?: string[];
  first: string;
  last: string;
}

export interface Coverage {
  profiles: number;
  seconds: number;
  requests: number;
  /** What a figure over these profiles is, such as "one instance, mean over time". */
  basis?: string;
}

export interface Timeline {
  step_seconds: number;
  points: (Coverage & { start: string; self: number; total: number })[];
}

export interface Single extends Coverage {
  id: number;
  start: string;
  instance: string;
  labels: Record<string, string> | null;
  total: number;
}

export interface Singles {
  profiles: Single[];
  count: number;
}

export interface Alternative extends LabelValue {
  /** If not, its profiles are all at other times. */
  in_range: boolean;
}

/** By the key of a label. */
export type Alternatives = Record<string, Alternative[] | undefined>;

type BySample<T> = Record<string, T | undefined>;

/** A version's figures, or something about each. */
export interface Figures<T> {
  requests_per_second?: T;
  per_request: BySample<T>;
  per_second: BySample<T>;
  level: BySample<T>;
}

export interface Verdict {
  outcome: "better" | "worse" | "mixed" | "similar" | "unsure" | "none";
  reason: string;
  /** Of the cost of a request. "less" and "more" are also the classes that colour them. */
  directions?: BySample<"less" | "more" | "same" | "unsure">;
  /** The sample type that shows best what was judged, if anything was. */
  sample?: string;
}

export interface Version extends LabelValue, Figures<number> {
  profiles: number;
  /** The sample types that it has profiles of, and those of which the filters leave no figure. */
  types: string[];
  unmatched?: string[];
  /** The keys that the filters test, and that had too many values to keep. */
  folded?: string[];
  cpu_samples?: number;
  gc?: { share: number };
  /** The version that it replaced, and that one's figures, if it has profiles in the choice. */
  replaced?: string;
  before?: Version;
  /** These come with `before`. A change is in words, such as "40% less". */
  verdict?: Verdict;
  changes?: Figures<string>;
}

export interface Breakdown {
  rows: Version[];
  /** There may be rows past the limit. */
  more: boolean;
}

/** Returns the figure for all the profiles that the parameters choose, unless there is none. */
export async function wholeOf(client: Client, params: URLSearchParams, signal: AbortSignal) {
  const line: Timeline = await (await client.get("timeline", changed(params, { step: "all" }), signal)).json();
  return line.points.at(0);
}
