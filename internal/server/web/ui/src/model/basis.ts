// The server's words for what a figure is.

import type { Coverage } from "../api/history";

export const isOfOneInstance = (basis = "") => basis.startsWith("one instance");

/**
 * Says what the bars of a chart are. A step with a single profile has its own words, so the fullest
 * speaks for all; but where only some add instances up, one of each sort does.
 */
export function basisOfAll(points: Coverage[]): string {
  const fullest = new Map<boolean, Coverage>();
  for (const point of points) {
    const sort = isOfOneInstance(point.basis);
    if (point.profiles > (fullest.get(sort)?.profiles ?? -1)) fullest.set(sort, point);
  }
  return [...fullest.values()].map(({ basis }) => basis).join("; or ");
}
