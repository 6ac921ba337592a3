import type { ComponentChildren } from "preact";
import { useLayoutEffect, useRef } from "preact/hooks";
import { change, difference, quantity, same, share } from "../model/format";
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
  const { compared, unit, summary } = useProfile();
  const valueAndShare = (value: number, whole: number) => (
    <>
      <td>{quantity(value, unit)}</td>
      <td class="muted">{share(value, whole)}</td>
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
            {["Before", "After", "Change"].map((title) => (
              <th key={title} colSpan={2}>
                {title}
              </th>
            ))}
          </tr>
        )}
        {figures.map(({ name, before, after }) => (
          <tr key={name}>
            <th scope="row">{name}</th>
            {compared && valueAndShare(before, summary.base?.total ?? 0)}
            {valueAndShare(after, summary.total)}
            {compared && <td class={trend(before, after)}>{difference(before, after, unit)}</td>}
            {compared && <td class={trend(before, after)}>{change(before, after)}</td>}
          </tr>
        ))}
      </table>
      {compared && <div class="muted">Shares are of each whole profile. A change is a percentage of Before.</div>}
    </>
  );
}

/** Returns the class that colours a change. */
export function trend(before: number, after: number): string {
  if (same(before, after)) return "muted";
  return after > before ? "more" : "less";
}
