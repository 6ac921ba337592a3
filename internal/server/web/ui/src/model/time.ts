// Times are milliseconds since 1970, and are shown in the browser's zone.

export const SECOND = 1000;
export const MINUTE = 60 * SECOND;
export const HOUR = 60 * MINUTE;
export const DAY = 24 * HOUR;

export interface Span {
  from: number;
  to: number;
}

/** Returns the span itself if a cut misses it, or else what the cut leaves of it: the later part, if there are two. */
export function outside(span: Span, cut: Span): Span | undefined {
  if (cut.to <= span.from || cut.from >= span.to) return span;
  if (cut.to < span.to) return { ...span, from: cut.to };
  return cut.from > span.from ? { ...span, to: cut.from } : undefined;
}

const UNITS: Record<string, number> = { d: DAY, h: HOUR, m: MINUTE, s: SECOND };

/** Reads a time as the server does: RFC 3339, "now", or such as "now-1h30m". It gives NaN for any other. */
export function parseTime(text: string, now: number): number {
  if (/^\d{4}-\d\d-\d\dT.*(Z|[-+ ]\d\d:\d\d)$/.test(text)) return Date.parse(text.replace(" ", "+"));
  if (!/^now(-([\d.]+[dhms])+)?$/.test(text)) return Number.NaN;
  const time = [...text.matchAll(/([\d.]+)([dhms])/g)].reduce(
    (time, [, count, unit]) => time - Number(count) * UNITS[unit],
    now,
  );
  return new Date(time).getTime();
}

export function stamp(time: number): string {
  return new Date(time).toISOString().replace(".000", "");
}

/** Writes a length in the largest unit that divides it: "90m". */
export function lengthText(length: number): string {
  const [unit, size] = Object.entries(UNITS).find(([, size]) => length % size === 0) ?? ["s", SECOND];
  return `${length / size}${unit}`;
}

/** Moves a time into the past. One that counts from now still does. */
export function earlier(text: string, by: number, now: number): string {
  const time = parseTime(text, now) - by;
  return text.startsWith("now") ? `now-${lengthText(now - time)}` : stamp(time);
}

const two = (n: number) => String(n).padStart(2, "0");

function dayText(time: number): string {
  const date = new Date(time);
  const year = date.getFullYear() === new Date().getFullYear() ? undefined : "numeric";
  return date.toLocaleDateString("en-US", { month: "short", day: "numeric", year });
}

function clockText(time: number, seconds: boolean): string {
  const date = new Date(time);
  return [date.getHours(), date.getMinutes(), ...(seconds ? [date.getSeconds()] : [])].map(two).join(":");
}

export function timeText(time: number, seconds = false): string {
  return `${dayText(time)}, ${clockText(time, seconds)}`;
}

export function spanText({ from, to }: Span): string {
  const seconds = to - from < 10 * MINUTE && (from % MINUTE !== 0 || to % MINUTE !== 0);
  return `${timeText(from, seconds)} – ${dayText(from) === dayText(to) ? clockText(to, seconds) : timeText(to, seconds)}`;
}

const zoneOffset = (time: number) => new Date(time).getTimezoneOffset() * MINUTE;

/** Returns the value for a field of type datetime-local. */
export function fieldText(time: number): string {
  return new Date(time - zoneOffset(time)).toISOString().slice(0, 19);
}

const TICK_STEPS = [
  ...[1, 5, 15, 30].map((n) => n * SECOND),
  ...[1, 2, 5, 10, 15, 30].map((n) => n * MINUTE),
  ...[1, 2, 3, 6, 12].map((n) => n * HOUR),
];

/** Returns at most that many round times. */
export function ticks({ from, to }: Span, most: number): { time: number; text: string }[] {
  const least = (to - from) / Math.max(most, 1);
  const step = TICK_STEPS.find((step) => step >= least) ?? Math.ceil(least / DAY) * DAY;
  const found = [];
  for (let local = Math.ceil((from - zoneOffset(from)) / step) * step; local + zoneOffset(to) < to; local += step) {
    const time = local + zoneOffset(local + zoneOffset(local));
    found.push({ time, text: local % DAY === 0 ? dayText(time) : clockText(time, step < MINUTE) });
  }
  return found;
}
