// All that a user chooses is in the URL's query. The keys below stay in the
// browser. Every other one goes to the server, so a picker needs only to set its own.

const LOCAL = [
  "view",
  "q",
  "fn",
  "zoom",
  "invert",
  "callers",
  "callees",
  "sort",
  "live",
  "wide_from",
  "wide_to",
  "order",
];

export const FILTERS = [
  { key: "focus", name: "Focus", help: "Keep only stacks with a match" },
  { key: "ignore", name: "Ignore", help: "Drop stacks with a match" },
  { key: "hide", name: "Hide", help: "Remove matching frames" },
  { key: "show", name: "Show", help: "Keep only matching frames" },
  { key: "show-from", name: "Show from", help: "Remove the callers of the first match" },
  { key: "label", name: "Label", help: "Keep samples with key==value or key=regexp" },
  { key: "ignore-label", name: "Ignore label", help: "Drop samples with key==value or key=regexp" },
] as const;

/** An empty value removes its key. */
export type Changes = Record<string, string | string[]>;

export function changed(state: URLSearchParams, changes: Changes): URLSearchParams {
  const next = new URLSearchParams(state);
  for (const [key, values] of Object.entries(changes)) {
    next.delete(key);
    for (const value of [values].flat()) if (value !== "") next.append(key, value);
  }
  return next;
}

/** Returns the part of the state that selects samples. */
export function queryOf(state: URLSearchParams): URLSearchParams {
  const query = changed(state, Object.fromEntries(LOCAL.map((key) => [key, ""])));
  query.sort();
  return query;
}

export const NO_FILTERS: Changes = Object.fromEntries(FILTERS.map(({ key }) => [key, ""]));

/** Returns a regular expression that matches just that name. */
export function exactly(name: string): string {
  return `^${literally(name)}$`;
}

export function literally(text: string): string {
  return text.replace(/[\\^$.*+?()[\]{}|]/g, "\\$&");
}
