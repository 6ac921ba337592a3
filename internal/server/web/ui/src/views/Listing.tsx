// What the source and the disassembly share: rows of code with their costs.

import type { ComponentChildren } from "preact";
import { useLayoutEffect, useRef } from "preact/hooks";
import { type Outcome, useJSON } from "../api/reply";
import type { Cost } from "../api/types";
import { changed } from "../model/state";
import { tokens } from "../model/syntax";
import { peak, sides } from "../model/table";
import { Amount, Change, ChangeTitle, Value } from "../parts/cells";
import { useKeys } from "../parts/hooks";
import { useProfile } from "../shell/profile";
import { useSession } from "../shell/session";

export function useListing<T>(endpoint: string, name: string): Outcome<T> {
  const { client, query } = useSession();
  return useJSON(client, endpoint, changed(query, { function: name }));
}

/** Opens at the hottest row, and steps through the rows that have a cost with j and k. */
export function Listing({ label, children }: { label: string; children: ComponentChildren }) {
  const { compared } = useProfile();
  const ref = useRef<HTMLElement>(null);
  useLayoutEffect(() => {
    const hottest = ref.current?.querySelector<HTMLElement>(".hottest");
    if (ref.current && hottest && hottest.offsetTop > ref.current.clientHeight * 0.7) {
      ref.current.scrollTop = hottest.offsetTop - ref.current.clientHeight / 3;
    }
  }, []);
  function step(by: number) {
    const rows = [...(ref.current?.querySelectorAll<HTMLElement>(".costly") ?? [])];
    const row = rows[rows.indexOf(document.activeElement as HTMLElement) + by] ?? rows.at(by > 0 ? 0 : -1);
    row?.focus({ preventScroll: true });
    row?.scrollIntoView({ block: "center", inline: "start" });
  }
  useKeys({ j: () => step(1), k: () => step(-1) });
  const titles = compared ? ["Self change", "Total before", "Total after", "Total change"] : ["Self", "Total"];
  return (
    // biome-ignore lint/a11y/noNoninteractiveTabindex: it scrolls
    <section class={`listing ${compared ? "compared" : ""}`} aria-label={label} tabIndex={0} ref={ref}>
      <div class="sheet">
        <div class="line head">
          {titles.map((title) => (
            <span key={title} class={/before|after/.test(title) ? "figure" : "figure pair"}>
              {title.endsWith("change") ? <ChangeTitle title={title} /> : title}
            </span>
          ))}
        </div>
        {children}
      </div>
    </section>
  );
}

interface RowProps {
  cost?: Cost;
  /** The largest total in the listing. */
  most: number;
  /** It is where the listing opens. By default, that is a row with the largest total. */
  hottest?: boolean;
  /** A line number or an address. */
  place?: string | number;
  class?: string;
  children: ComponentChildren;
}

const FREE: Cost = { self: 0, total: 0 };

export function Row({ cost = FREE, most, hottest, place, class: kind = "", children }: RowProps) {
  const { compared, signed } = useProfile();
  const size = peak([cost], "total");
  const heat = size === 0 ? "" : (hottest ?? size === most) ? "costly hottest" : "costly";
  return (
    <div
      class={`line ${kind} ${heat}`}
      tabIndex={size > 0 ? -1 : undefined}
      style={{ "--heat": compared || signed ? 0 : size / most || 0 }}
    >
      {compared ? (
        <>
          <Change sides={sides(cost, "self")} most={most} />
          <Value value={cost.base?.total ?? 0} />
          <Value value={cost.total} />
          <Change sides={sides(cost, "total")} most={most} />
        </>
      ) : (
        <>
          <Amount value={cost.self} most={most} />
          <Amount value={cost.total} most={most} />
        </>
      )}
      <span class="place">{place}</span>
      {children}
    </div>
  );
}

export function Code({ text }: { text: string }) {
  return <code>{tokens(text).map(({ text, kind }) => (kind ? <span class={kind}>{text}</span> : text))}</code>;
}
