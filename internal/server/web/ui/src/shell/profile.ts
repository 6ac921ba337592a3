import { createContext } from "preact";
import { useContext, useMemo } from "preact/hooks";
import { type Outcome, useOutcome } from "../api/reply";
import type { Extent, FunctionCost, Summary, Top } from "../api/types";
import { type Palette, palette, rankPackages } from "../model/colors";
import {
  change,
  changeOfTotal,
  difference,
  namedChange,
  OF_TOTAL,
  quantity,
  same,
  share,
  unitOf,
} from "../model/format";
import { type Matches, search } from "../model/search";
import { changed } from "../model/state";
import { type CallTree, decodeTree, type Func } from "../model/tree";
import { useSession } from "./session";

/** What the query selects, with what all views derive from it. */
export interface Profile {
  summary: Summary;
  unit: string;
  compared: boolean;
  /** It is an exported comparison, so that each figure is itself a change. */
  signed: boolean;
  tree: CallTree;
  palette: Palette;
  /** Absent without a search. */
  matches?: Matches;
  /** It comes after the tree, so as not to hold up the first paint. */
  top: Outcome<FunctionCost[]>;
  /** Returns an index into the tree's functions. */
  indexOf(name: string): number | undefined;
  describe(name: string): Func;
}

export const ProfileContext = createContext<Profile>(undefined as never);

export const useProfile = () => useContext(ProfileContext);

export function useLoadedProfile(summary: Summary | undefined, dark: boolean): Outcome<Profile> {
  const { client, query, state } = useSession();
  const { value: tree, error } = useOutcome(client, String(query), async (signal) => {
    const reply = await client.get("tree", query, signal);
    return decodeTree(new Uint8Array(await reply.arrayBuffer()));
  });
  const byFunction = changed(query, { by: "" }); // A query of the API may have other rows.
  const top = useOutcome(tree, tree ? String(query) : null, async (signal) => {
    const reply: Top | undefined = tree && (await (await client.get("top", byFunction, signal)).json());
    return reply?.functions ?? [];
  });
  const text = state.get("q")?.trim() ?? "";
  const packages = useMemo(() => (tree ? rankPackages(tree) : []), [tree]);
  const colors = useMemo(() => palette(dark, packages), [dark, packages]);
  const indices = useMemo(() => new Map(tree?.functions.map((fn, i) => [fn.name, i])), [tree]);
  const matches = useMemo(() => (tree && text ? search(tree, text) : undefined), [tree, text]);
  if (!tree || !summary) return { error };
  const value: Profile = {
    summary,
    unit: unitOf(summary),
    compared: summary.base !== undefined,
    signed: summary.difference === true && !summary.base,
    tree,
    palette: colors,
    matches,
    top,
    indexOf: (name) => indices.get(name),
    describe: (name) => tree.functions[indices.get(name) ?? -1] ?? { name, short: name, package: "" },
  };
  return { value };
}

/** Reports whether colours stand for changes. */
export const showsChanges = ({ compared, signed }: Profile) => compared || signed;

/** Reports whether a function passes the search, if there is one. */
export function isMatch({ matches, indexOf }: Profile, name: string): boolean {
  return !matches || matches.marked[indexOf(name) ?? -1] === 1;
}

/** Says why a search finds nothing. */
export function whyNoMatch({ matches, summary }: Profile): string {
  if (matches?.flaw) return `not a regular expression: ${matches.flaw}`;
  return summary.filters ? "no match passes the filters" : "no match";
}

/** Writes one figure of the profile. */
export function figureText({ signed, unit }: Pick<Profile, "signed" | "unit">, value: number): string {
  return signed ? difference(0, value, unit) : quantity(value, unit);
}

/** Writes a figure as a part of the whole. */
export function shareText({ signed, summary }: Profile, value: number): string {
  return signed ? changeOfTotal(0, value, summary.total) : share(value, summary.total);
}

/** Writes a cost with its share of the whole, or in a comparison, with its change. */
export function costText(profile: Profile, before: number, after: number): string {
  const { compared, unit } = profile;
  if (compared) return `${quantity(before, unit)} → ${quantity(after, unit)} (${change(before, after)})`;
  return `${figureText(profile, after)} (${shareText(profile, after)})`;
}

/** As `costText`, where there is room for both percentages of a change, and for what each is of. */
export function fullCostText(profile: Profile, before: number, after: number): string {
  const { summary, unit } = profile;
  if (!summary.base) return costText(profile, before, after);
  return `${quantity(before, unit)} → ${quantity(after, unit)} (${bothChanges(summary.base, before, after)})`;
}

export function bothChanges({ total }: Extent, before: number, after: number): string {
  if (same(before, after) || total === 0) return change(before, after);
  return `${namedChange(before, after)}, ${changeOfTotal(before, after, total)} ${OF_TOTAL}`;
}
