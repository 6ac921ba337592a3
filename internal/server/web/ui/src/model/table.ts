import type { Cost, FunctionCost } from "../api/types";

export type Measure = "self" | "total";

/** Returns a cost before and after. */
export function sides(cost: Cost, measure: Measure): [number, number] {
  return [cost.base?.[measure] ?? 0, cost[measure]];
}

/** The largest value of a measure on either side. */
export function peak(costs: Cost[], measure: Measure): number {
  return costs.reduce((most, cost) => Math.max(most, ...sides(cost, measure).map(Math.abs)), 0);
}

const moved = (measure: Measure) => (cost: Cost) => Math.abs(cost[measure] - (cost.base?.[measure] ?? 0));

/** What a table can be sorted by, besides the name. Changes rank by size, up or down, also where they are the figures themselves. */
const KEYS = new Map<string, (cost: Cost) => number>([
  ["self", (cost) => Math.abs(cost.self)],
  ["total", (cost) => Math.abs(cost.total)],
  ["self-before", (cost) => cost.base?.self ?? 0],
  ["total-before", (cost) => cost.base?.total ?? 0],
  ["self-change", moved("self")],
  ["total-change", moved("total")],
]);

/** Sorts by an order such as "self", or "-self" for the reverse. Figures start from the largest. */
export function sorted(rows: FunctionCost[], order: string): FunctionCost[] {
  const key = KEYS.get(order.replace(/^-/, ""));
  const keys = key ? [key, moved("total"), moved("self")] : [];
  const sign = order.startsWith("-") ? -1 : 1;
  const byKeys = (a: Cost, b: Cost) => keys.reduce((order, key) => order || key(b) - key(a), 0);
  return rows.toSorted((a, b) => sign * (byKeys(a, b) || (a.name < b.name ? -1 : 1)));
}
