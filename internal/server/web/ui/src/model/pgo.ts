import type { Summary } from "../api/types";

/** Reports whether the profile's export is fit for default.pgo: one CPU profile, and no comparison. */
export function guidesBuilds({ kind, base, difference }: Pick<Summary, "kind" | "base" | "difference">): boolean {
  return kind === "cpu" && !base && !difference;
}
