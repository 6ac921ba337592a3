// What else must change when a picker changes one thing.

import type { Service } from "../api/history";
import { isOwnBase, modeOf, NO_BASE, sampleOf } from "./choice";
import { followingBase } from "./periods";
import { type Changes, changed } from "./state";

/** Adds to some changes: a base follows the range, nothing is compared with itself, and the mode suits the rest. */
export function withConsequences(state: URLSearchParams, asked: Changes, service: Service, now: number): Changes {
  const movesHeadAlone = ("from" in asked || "to" in asked) && !("base_from" in asked);
  const changes = { ...asked, ...(movesHeadAlone && followingBase(state, asked, service, now)) };
  if (isOwnBase(changed(state, changes))) Object.assign(changes, NO_BASE);
  return "mode" in asked ? changes : { ...changes, mode: nextMode(state, changed(state, changes), service) };
}

/** The default mode gives way to the next default. Another stays, while it means the same. */
function nextMode(state: URLSearchParams, next: URLSearchParams, service: Service): string {
  const defaultOf = (params: URLSearchParams) => modeOf(changed(params, { mode: "" }), service);
  const wasPicked = modeOf(state, service) !== defaultOf(state);
  const meansTheSame = sampleOf(state, service).gauge === sampleOf(next, service).gauge;
  return wasPicked && meansTheSame ? modeOf(next, service) : defaultOf(next);
}
