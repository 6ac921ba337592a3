// Which of a server's profiles the URL chooses. Once it has a mode, it means what it means to the API.

import type { Sample, Service } from "../api/history";
import { type Changes, changed, FILTERS, NO_FILTERS } from "./state";
import { parseTime, SECOND, type Span, stamp } from "./time";

const NARROWING = ["version", "with", "instance", "from", "to", "heaviest", "profile"];
const BASE = NARROWING.map((key) => `base_${key}`);
const none = (keys: string[]): Changes => Object.fromEntries(keys.map((key) => [key, ""]));

export const NO_BASE = none(BASE);
export const NO_NARROWING = none(["version", "with", "instance", "heaviest", "profile"]);
/** A dragged range keeps the wider one around it in view. */
export const NO_CONTEXT = none(["wide_from", "wide_to"]);

export const hasBase = (params: URLSearchParams) => BASE.some((key) => params.get(key));

export const endsNow = (params: URLSearchParams) => (params.get("to") || "now") === "now";

export function sampleOf(params: URLSearchParams, { samples }: Service): Sample {
  return samples.find(({ name }) => name === params.get("sample")) ?? samples[0];
}

/** By default it leaves out no profile, and versions compare by what a request costs. */
export function modeOf(params: URLSearchParams, service: Service): string {
  const { gauge, timed, counted } = sampleOf(params, service);
  const mode = params.get("mode");
  if (gauge) return mode === "mean" ? mode : "sum";
  return mode || (counted && params.get("base_version") ? "request" : timed ? "rate" : "sum");
}

/** Returns what a figure is the share of, as a summary has it. */
export function perOf(params: URLSearchParams, service: Service): string | undefined {
  const words: Record<string, string> = { rate: "second", mean: "profile", request: "request" };
  return sampleOf(params, service).gauge ? undefined : words[modeOf(params, service)];
}

/** Reports whether `whet explain` and `whet fix` take profiles of that type. They charge work to lines, and a level is none. */
export function canExplain({ kind, gauge }: Sample): boolean {
  return !gauge && ["cpu", "heap", "mutex", "block"].includes(kind);
}

/** An open end is now, or later if a sender's clock is ahead. */
function openEnd(service: Service, now: number): number {
  return Math.max(now, Date.parse(service.last) + SECOND);
}

/** Returns the parameters with nothing left that depends on when they are sent. */
export function pinned(params: URLSearchParams, service: Service, now: number): URLSearchParams {
  const changes: Changes = { to: params.get("to") || stamp(openEnd(service, now)) };
  for (const key of ["from", "to", "base_from", "base_to"]) {
    const time = parseTime(params.get(key) ?? "", now);
    if (params.get(key)?.startsWith("now") && Number.isFinite(time)) changes[key] = stamp(time);
  }
  return changed(params, changes);
}

/** Returns the range that has a prefix. Where it lacks an end, that is the plain range's, or else the service's. */
export function spanOf(params: URLSearchParams, service: Service, now: number, prefix = ""): Span {
  const read = (key: string) => parseTime(params.get(prefix + key) || params.get(key) || "", now);
  const from = read("from") || Date.parse(service.first);
  const to = read("to") || (params.get("from") ? openEnd(service, now) : Date.parse(service.last) + SECOND);
  return { from: Math.min(from, to - SECOND), to };
}

/** Returns the changes that choose a span, to the second. */
export function choosing({ from, to }: Span, prefix = ""): Changes {
  return {
    [`${prefix}from`]: stamp(Math.floor(from / SECOND) * SECOND),
    [`${prefix}to`]: stamp(Math.ceil(to / SECOND) * SECOND),
    [`${prefix}profile`]: "",
  };
}

const sameKey = (label: string) => (other: string) => label.split("=")[0] === other.split("=")[0];

/** Returns the parameters with the base in the place of the head. */
export function asBase(params: URLSearchParams): URLSearchParams {
  const changes: Changes = { ...NO_BASE, profile: "" };
  for (const key of NARROWING) {
    const values = params.getAll(`base_${key}`);
    const inherited = key === "with" ? params.getAll(key).filter((label) => !values.some(sameKey(label))) : [];
    if (values.some(Boolean)) changes[key] = [...inherited, ...values];
  }
  return changed(params, changes);
}

/** Reports whether there is a base, and it chooses the very profiles that the head does. */
export function isOwnBase(params: URLSearchParams): boolean {
  const narrowing = (side: URLSearchParams) => {
    const heaviest = side.get("heaviest") === "100" ? "" : (side.get("heaviest") ?? "");
    const plain = changed(side, { heaviest, to: side.get("to") || "now" });
    return JSON.stringify(NARROWING.map((key) => plain.getAll(key).sort()));
  };
  return hasBase(params) && narrowing(params) === narrowing(asBase(params));
}

/** Reports whether there is a base that differs from the head in its range alone. */
export function comparesTimes(params: URLSearchParams): boolean {
  return hasBase(params) && !hasBase(changed(params, { base_from: "", base_to: "" }));
}

/** Returns those that choose the head's profiles and filter them. */
export function headOf(params: URLSearchParams): URLSearchParams {
  const keys = ["service", "sample", "mode", ...NARROWING, ...FILTERS.map(({ key }) => key)];
  return new URLSearchParams(keys.flatMap((key) => params.getAll(key).map((value) => [key, value])));
}

/** Returns those that ask only whether the head has profiles. A sum leaves none out. */
export function forPresence(params: URLSearchParams): URLSearchParams {
  return changed(headOf(params), { ...NO_FILTERS, mode: "sum" });
}

/** Returns those for default.pgo, which wants whole CPU profiles. */
export function forCompiler(params: URLSearchParams, service: Service): URLSearchParams {
  const ofOtherType = sampleOf(params, service).name === "cpu" ? {} : none(["profile", "heaviest"]);
  return changed(headOf(params), { ...NO_FILTERS, ...ofOtherType, sample: "cpu", mode: "sum" });
}

/** Returns a URL as one word for a shell. Parameters are encoded, so only a path can have a quote. */
export function quoted(address: string, params: URLSearchParams): string {
  return `'${address.replaceAll("'", "%27")}?${String(params).replaceAll("%3A", ":")}'`;
}
