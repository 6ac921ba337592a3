// Figures are written as package unit writes them in the terminal.

const MINUS = "−";

/** Scaled values carry rounding errors, which are no change. */
export function same(a: number, b: number): boolean {
  return Math.abs(a - b) <= 1e-12 * Math.abs(a);
}

/** Other names and multiples of the units of time and size. */
const MULTIPLES: [names: RegExp, size: number, unit: string][] = [
  [/^(ns|nanoseconds?)$/i, 1, "nanoseconds"],
  [/^([uµ]s|microseconds?)$/i, 1e3, "nanoseconds"],
  [/^(ms|milliseconds?)$/i, 1e6, "nanoseconds"],
  [/^(s|sec|seconds?)$/i, 1e9, "nanoseconds"],
  [/^minutes?$/i, 60e9, "nanoseconds"],
  [/^hours?$/i, 3600e9, "nanoseconds"],
  [/^(b|bytes?)$/i, 1, "bytes"],
  [/^(ki?b|kilobytes?)$/i, 2 ** 10, "bytes"],
  [/^(mi?b|megabytes?)$/i, 2 ** 20, "bytes"],
  [/^(gi?b|gigabytes?)$/i, 2 ** 30, "bytes"],
];

/** Writes a value in a profile's unit: "1.25 ms". */
export function quantity(value: number, unit: string): string {
  if (value < 0) return MINUS + quantity(-value, unit);
  if (value === 0) return "0";
  if (unit === "cores") return value < 1e8 ? `${digits(value / 1e6)} mcores` : `${digits(value / 1e9)} cores`;
  if (unit.endsWith("/s")) return `${quantity(value, unit.slice(0, -2))}/s`;
  const [, size = 1, base] = MULTIPLES.find(([names]) => names.test(unit)) ?? [];
  if (base === "nanoseconds") return scaled(value * size, 1000, digits, ["ns", "µs", "ms", "s"]);
  if (base === "bytes") return scaled(value * size, 1024, count, ["B", "KiB", "MiB", "GiB", "TiB"]);
  return unit === "count" || unit === "" ? count(value) : `${count(value)} ${unit}`;
}

/** Returns the unit for `quantity`. A rate has its own: a second of CPU in each second is a core. */
export function unitOf({ sample, unit, per }: { sample: string; unit: string; per?: string }): string {
  if (per !== "second") return unit;
  return sample === "cpu" && unit === "nanoseconds" ? "cores" : `${unit}/s`;
}

export function difference(before: number, after: number, unit: string): string {
  if (same(before, after)) return "0";
  return (after > before ? "+" : "") + quantity(after - before, unit);
}

/** Writes a part of a whole. Only none is 0%, and only all is 100%. */
export function share(part: number, whole: number): string {
  if (part === 0 || whole === 0) return "0%";
  if (same(part, whole)) return "100%";
  const percent = (100 * part) / whole;
  if (percent < 0) return MINUS + share(-part, whole);
  if (percent < 0.05) return "<0.1%";
  return percent >= 99.95 && percent < 100 ? ">99.9%" : `${percent.toFixed(1)}%`;
}

/** What the percentages of `change` and `changeOfTotal` are of. */
export const OF_OWN = "of its own base";
export const OF_TOTAL = "of the base's total";

/** Writes a change as a percentage of the value before. */
export function change(before: number, after: number): string {
  if (same(before, after)) return "0%";
  if (before === 0) return "new";
  if (after === 0) return "gone";
  const size = Math.abs(after - before);
  const sign = after > before ? "+" : MINUS;
  const percent = (100 * size) / Math.abs(before);
  if (percent < 0.05) return "≈0%";
  return sign + (percent >= 100 ? `${count(Math.round(percent))}%` : `${Math.min(percent, 99.9).toFixed(1)}%`);
}

/** As `change`, but a percentage says what it is of. */
export function namedChange(before: number, after: number): string {
  const text = change(before, after);
  return text.endsWith("%") ? `${text} ${OF_OWN}` : text;
}

/** Writes a change as a percentage of the whole base, as the terminal's tables do. */
export function changeOfTotal(before: number, after: number, whole: number): string {
  if (same(before, after)) return "0%";
  if (whole === 0) return "new";
  const percent = (100 * Math.abs(after - before)) / whole;
  return percent < 0.05 ? "≈0%" : `${after > before ? "+" : MINUS}${percent.toFixed(1)}%`;
}

export function plural(n: number, noun: string): string {
  return `${count(n)} ${noun}${n === 1 ? "" : "s"}`;
}

/** Makes a sentence of an error message. */
export function sentence(message: string): string {
  const text =
    /^[a-z]+[ ,;:]/.test(message) && !message.startsWith("whet ")
      ? message[0].toUpperCase() + message.slice(1)
      : message;
  return /[a-z]$/.test(text) ? `${text}.` : text;
}

function scaled(value: number, step: number, write: (value: number) => string, names: string[]): string {
  if (names.length > 1 && value >= step - 0.5) return scaled(Math.max(value / step, 1), step, write, names.slice(1));
  return `${write(value)} ${names[0]}`;
}

function digits(value: number): string {
  let decimals = 0;
  for (let limit = 99.95; value < limit && value > 0 && decimals < 6; limit /= 10) decimals++;
  return value.toFixed(decimals);
}

function count(value: number): string {
  return Number(digits(value)).toLocaleString("en-US", { maximumFractionDigits: 6 });
}
