import type { ComponentChildren } from "preact";
import { useLayoutEffect, useRef } from "preact/hooks";
import { change, changeOfTotal, difference, OF_OWN, OF_TOTAL, quantity, same, share } from "../model/format";
import type { Point } from "../model/graph";
import type { Func } from "../model/tree";
import { useProfile } from "../shell/profile";

const GAP = 14;

/** Floats beside a point of the window, and stays inside the window. */
export function Tooltip({ at, children }: { at: Point; children: ComponentChildren }) {
  const ref = useRef<HTMLDivElement>(null);
  useLayoutEffect(() => {
    const { style, offsetWidth, offsetHeight } = ref.current as HTMLElement;
    const fitsBelow = at.y + GAP + offsetHeight < innerHeight;
    style.left = `${Math.max(0, Math.min(at.x + GAP, innerWidth - offsetWidth - 8))}px`;
    style.top = `${Math.max(0, fitsBelow ? at.y + GAP : at.y - GAP - offsetHeight)}px`;
  });
  return (
    <div class="tooltip" role="tooltip" ref={ref}>
      {children}
    </div>
  );
}

export interface Figure {
  name: string;
  before: number;
  after: number;
}

/** A function's name and costs. */
export function CostCard({ fn, figures }: { fn: Func; figures: Figure[] }) {
  const { compared, signed, unit, summary } = useProfile();
  const valueAndShare = (value: number, whole: number) => (
    <>
      <td>{quantity(value, unit)}</td>
      <td class="muted">{share(value, whole)}</td>
    </>
  );
  const signedAndShare = (value: number) => (
    <>
      <td class={trend(0, value)}>{difference(0, value, unit)}</td>
      <td class={trend(0, value)}>{changeOfTotal(0, value, summary.total)}</td>
    </>
  );
  const changes = (before: number, after: number) => (
    <>
      <td class={trend(before, after)}>{difference(before, after, unit)}</td>
      <td class={trend(before, after)}>{change(before, after)}</td>
      <td class={trend(before, after)}>{changeOfTotal(before, after, summary.base?.total ?? 0)}</td>
    </>
  );
  return (
    <>
      <div class="name">{fn.short}</div>
      {fn.name !== fn.short && <div class="full muted">{fn.name}</div>}
      <table>
        {compared && (
          <tr>
            <td />
            <th colSpan={2}>Before</th>
            <th colSpan={2}>After</th>
            <th>Change</th>
            <th class="wrapped">% {OF_OWN}</th>
            <th class="wrapped">% {OF_TOTAL}</th>
          </tr>
        )}
        {figures.map(({ name, before, after }) => (
          <tr key={name}>
            <th scope="row">{name}</th>
            {compared && valueAndShare(before, summary.base?.total ?? 0)}
            {signed ? signedAndShare(after) : valueAndShare(after, summary.total)}
            {compared && changes(before, after)}
          </tr>
        ))}
      </table>
      {compared && <div class="muted">The shares beside Before and After are of each whole profile.</div>}
    </>
  );
}

/** Returns the class that colours a change. */
export function trend(before: number, after: number): string {
  if (same(before, after)) return "muted";
  return after > before ? "more" : "less";
}
