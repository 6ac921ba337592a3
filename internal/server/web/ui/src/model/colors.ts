import type { CallTree } from "./tree";

type RGB = readonly number[];

const rgb = (hex: number): RGB => [hex >> 16, (hex >> 8) & 255, hex & 255];

/** Paul Tol's light scheme, made for labelled cells and for colour blindness. */
const HUES = [0x77aadd, 0xee8866, 0xeedd88, 0x44bb99, 0xffaabb, 0x99ddff, 0xbbcc33, 0xaaaa00].map(rgb);
const GREY = rgb(0xc4c9d2);
const MATCH = rgb(0xc490f5);
const NEUTRAL = rgb(0xe1e4ea);
const INK = rgb(0x14171c);
const WHITE = rgb(0xffffff);
/** Blue and orange stay apart where red and green do not. */
const LESS = rgb(0x4d9be6);
const MORE = rgb(0xf58a3c);

/** The colours of the canvas. The rest are in theme.css. */
export interface Palette {
  text: string;
  faintText: string;
  /** Of frames that a search does not match. */
  faint: string;
  match: string;
  outline: string;
  neutral: string;
  /** The packages that have a hue to themselves, those that cover most first. */
  legend: { name: string; color: string }[];
  ofPackage(name: string): string;
  ofChange(before: number, after: number): string;
}

/** Fills are light in both themes, and only dimmed in the dark one, so that one ink reads on all. */
export function palette(dark: boolean, packages: string[]): Palette {
  const shade = (color: RGB) => css(dark ? mix(color, INK, 0.17) : mix(color, WHITE, 0.1));
  const ranked = packages.filter((name) => name !== "runtime" && name !== "");
  const hue = (rank: number) => mix(HUES[rank % HUES.length], NEUTRAL, rank < HUES.length ? 0 : 0.55);
  const colors = new Map(ranked.map((name, rank) => [name, shade(hue(rank))]));
  const ofPackage = (name: string) => colors.get(name) ?? shade(GREY);
  const named = new Set([...ranked.slice(0, HUES.length), "runtime"]);
  const neutral = dark ? GREY : NEUTRAL;
  return {
    text: css(INK),
    faintText: dark ? "#98a2b3" : "#5f6877",
    faint: dark ? "#262b35" : "#eef0f3",
    match: shade(MATCH),
    outline: css(dark ? WHITE : INK),
    neutral: shade(neutral),
    legend: packages.filter((name) => named.has(name)).map((name) => ({ name, color: ofPackage(name) })),
    ofPackage,
    ofChange(before, after) {
      const size = Math.abs(after - before) / (Math.max(Math.abs(before), Math.abs(after)) || 1);
      return shade(mix(neutral, after > before ? MORE : LESS, Math.min(size, 1) ** 0.7));
    },
  };
}

/** Returns the packages by the area that they cover in the flame graph, the largest first. */
export function rankPackages({ functions, fn, weight }: CallTree): string[] {
  const ofFunction = new Float64Array(functions.length);
  for (let node = 1; node < fn.length; node++) ofFunction[fn[node]] += weight[node];
  const areas = new Map<string, number>();
  for (const [i, { package: name }] of functions.entries()) areas.set(name, (areas.get(name) ?? 0) + ofFunction[i]);
  return [...areas].sort((a, b) => b[1] - a[1]).map(([name]) => name);
}

function mix(from: RGB, to: RGB, amount: number): RGB {
  return from.map((part, i) => Math.round(part + (to[i] - part) * amount));
}

function css(color: RGB): string {
  return `rgb(${color.join(" ")})`;
}
