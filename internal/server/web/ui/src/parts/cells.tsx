import { change, difference, OF_OWN, quantity } from "../model/format";
import { figureText, shareText, useProfile } from "../shell/profile";
import { trend } from "./Tooltip";

/** A value with its share of the profile, over a bar that is full at `most`. */
export function Amount({ value, most }: { value: number; most: number }) {
  const profile = useProfile();
  if (value === 0) return <span class="figure pair" />;
  return (
    <span
      class={`figure pair bar ${profile.signed ? trend(0, value) : ""}`}
      style={{ "--fill": Math.abs(value) / most }}
    >
      <span>{figureText(profile, value)}</span>
      <span class={profile.signed ? "" : "muted"}>{shareText(profile, value)}</span>
    </span>
  );
}

export function Value({ value }: { value: number }) {
  const { unit } = useProfile();
  return <span class="figure">{value !== 0 && quantity(value, unit)}</span>;
}

/** A change, also as a percentage of the value before, over a bar that is full at `most`. */
export function Change({ sides: [before, after], most }: { sides: [number, number]; most: number }) {
  const { unit } = useProfile();
  if (before === 0 && after === 0) return <span class="figure pair" />;
  return (
    <span class={`figure pair bar ${trend(before, after)}`} style={{ "--fill": Math.abs(after - before) / most }}>
      <span>{difference(before, after, unit)}</span>
      <span>{change(before, after)}</span>
    </span>
  );
}

/** The heading of a column of `Change`. */
export function ChangeTitle({ title }: { title: string }) {
  return (
    <span class="titles">
      {title} <small>% {OF_OWN}</small>
    </span>
  );
}

export function Swatch({ color }: { color: string }) {
  return <span class="swatch" style={{ background: color }} />;
}
