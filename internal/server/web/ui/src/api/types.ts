// The JSON replies of package web. Fields that start with "base" are there only in a comparison.

export interface Cost {
  self: number;
  total: number;
  base?: { self: number; total: number };
}

export interface Catalog {
  subjects: string[];
}

export interface Extent {
  /** The sum before filters, which shares are of. */
  total: number;
  kept: number;
  duration_ns?: number;
  /** There are samples, and none passes the filters. */
  excluded?: boolean;
}

export interface Summary extends Extent {
  name: string;
  base_name?: string;
  sample: string;
  unit: string;
  /** Such as "op": each figure is the share of one. */
  per?: string;
  meaning: string;
  /** How a server combined its profiles, such as "the mean over time of one instance". */
  basis?: string;
  /** What was profiled, such as "cpu". */
  kind?: string;
  /** Marks an exported comparison, whose figures are changes. */
  difference?: boolean;
  base?: Extent & { scale: number; normalized: string };
  /** The rule for scaling the base, which may have had nothing to scale. */
  normalize?: string;
  samples: string[];
  /** The parameters in force, and the names of those that are filters. */
  query: Record<string, string[]>;
  filters?: string[];
  /** Each with a filter that keeps just that label. */
  labels?: { filter: string }[];
  gc?: { share: number; meaning: string };
  notes?: string[];
  /** How many a server combined. */
  profiles?: number;
  base_profiles?: number;
}

export interface FunctionCost extends Cost {
  name: string;
}

export interface Top {
  functions: FunctionCost[];
}

/** The page takes only the choice of functions from it, as the calls depend on the selection. */
export interface MainFunctions {
  nodes: { name: string }[];
}

export interface SourceLine extends Cost {
  line: number;
  text: string;
  /** Where the base's source is known. */
  change?: "added" | "removed";
}

export interface Source {
  listings: {
    path: string;
    lines: SourceLine[] | null;
    /** Why the lines have no text, or may have the wrong one. */
    note?: string;
  }[];
}

export interface Cause {
  function: string;
  line: number;
  cause: string;
  advice: string;
  rule?: string;
}

export interface Instruction extends Cost {
  address: string;
  text: string;
  /** It has samples in the function that was asked for, which is inlined here. */
  inlined?: boolean;
}

/** A run of instructions from one line of source. */
export interface Passage {
  path: string;
  line: number;
  source: string;
  instructions: Instruction[];
}

export interface Routine {
  name: string;
  /** Set where the two profiles are of different binaries. */
  only?: "head" | "base";
  /** Set where it is not the function that was asked for, but holds that. */
  inlined?: string[];
  passages: Passage[] | null;
}

export interface Disassembly {
  routines: Routine[];
  notes?: string[];
}
