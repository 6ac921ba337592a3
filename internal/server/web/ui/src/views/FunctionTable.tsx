import { useLayoutEffect, useMemo, useRef, useState } from "preact/hooks";
import type { FunctionCost } from "../api/types";
import { sentence } from "../model/format";
import { type Measure, sorted } from "../model/table";
import { Swatch } from "../parts/cells";
import { press, reveal, useFocusOnMount, useSize } from "../parts/hooks";
import { Icon } from "../parts/Icon";
import { isMatch, useProfile, whyNoMatch } from "../shell/profile";
import { useStep } from "../shell/Search";
import { useSession } from "../shell/session";
import { type Column, columnsOf } from "./columns";

const ROW = 26; // pixels, as in table.css
const HEAD = 32;

/**
 * Returns the functions that match the search, in the chosen order. A comparison starts with
 * the change in total, since a function that now calls less has hardly any in self.
 */
export function useRows(byDefault: Measure): { rows: FunctionCost[]; order: string } {
  const profile = useProfile();
  const order = useSession().state.get("sort") ?? (profile.compared ? "total-change" : byDefault);
  const all = useMemo(() => sorted(profile.top.value ?? [], order), [profile.top.value, order]);
  // Of the profile, only the matches count.
  const rows = useMemo(() => all.filter((row) => isMatch(profile, row.name)), [all, profile.matches]);
  return { rows, order };
}

interface Props extends ReturnType<typeof useRows> {
  selected?: string;
  /** It is a list beside another view. */
  brief?: boolean;
  onOpen(): void;
}

/** Every function, of which only the rows in sight are in the page. */
export function FunctionTable({ rows, order, selected, brief = false, onOpen }: Props) {
  const { state, go, adjust } = useSession();
  const profile = useProfile();
  const { top, compared } = profile;
  const scroller = useRef<HTMLTableElement>(null);
  const { height } = useSize(scroller);
  const [scrolled, setScrolled] = useState(0);
  const columns = useMemo(
    () => (["self", "total"] as const).flatMap((measure) => columnsOf(measure, top.value ?? [], compared, brief)),
    [top.value, compared, brief],
  );
  const index = rows.findIndex((row) => row.name === selected);
  const select = (to: number) => {
    const row = rows[Math.min(Math.max(to, 0), rows.length - 1)];
    const endsZoom = state.has("callers") || state.has("callees");
    if (row) (endsZoom ? go : adjust)({ fn: row.name, callers: "", callees: "" });
  };

  // A new order or search starts from the top.
  useLayoutEffect(() => scroller.current?.scrollTo(0, 0), [rows]);
  // Only a new selection moves the window.
  useLayoutEffect(() => {
    const element = scroller.current as HTMLElement;
    const isFar = Math.abs(index * ROW - element.scrollTop) > element.clientHeight + ROW;
    const margin = isFar ? element.clientHeight / 2 - HEAD : 0;
    if (index >= 0) reveal(element, index * ROW - margin, (index + 1) * ROW + HEAD + margin);
  }, [selected]);
  useStep((by) => select(index + by));
  useFocusOnMount();

  const page = Math.floor(height / ROW) - 2;
  const keys = {
    ArrowUp: () => select(index - 1),
    ArrowDown: () => select(index + 1),
    PageUp: () => select(index - page),
    PageDown: () => select(index + page),
    Home: () => select(0),
    End: () => select(rows.length),
    Enter: onOpen,
  };
  const first = Math.max(Math.floor(scrolled / ROW) - 5, 0);
  const rowAt = ({ target }: Event) => Number((target as Element).closest("tr")?.ariaRowIndex) - 2;
  return (
    <table
      class="table"
      ref={scroller}
      aria-label="Functions"
      aria-rowcount={rows.length + 1}
      // biome-ignore lint/a11y/noNoninteractiveTabindex: it handles the arrow keys
      tabIndex={0}
      data-primary
      onScroll={(event) => setScrolled(event.currentTarget.scrollTop)}
      onKeyDown={(event) => event.target === event.currentTarget && press(keys, event)}
      onClick={(event) => rowAt(event) >= 0 && select(rowAt(event))}
      onDblClick={(event) => rowAt(event) >= 0 && onOpen()}
    >
      <thead class="head">
        <tr aria-rowindex={1}>
          <Heading column={{ order: "name", title: "Function", help: "" }} order={order} />
          {columns.map((column) => (
            <Heading key={column.order} column={column} order={order} />
          ))}
        </tr>
      </thead>
      <tbody style={{ height: `${rows.length * ROW}px`, paddingTop: `${first * ROW}px` }}>
        {rows.slice(first, first + page + 14).map((row, i) => (
          <tr key={row.name} aria-rowindex={first + i + 2} aria-selected={row.name === selected}>
            <Name name={row.name} brief={brief} />
            {columns.map((column) => (
              <td key={column.order}>{column.cell(row)}</td>
            ))}
          </tr>
        ))}
      </tbody>
      {rows.length === 0 && <caption>{sentence(whyNoMatch(profile))}</caption>}
    </table>
  );
}

function Name({ name, brief }: { name: string; brief: boolean }) {
  const { describe, palette } = useProfile();
  const fn = describe(name);
  return (
    <td class="function" title={name}>
      <Swatch color={palette.ofPackage(fn.package)} />
      <span class="clip">
        {fn.short}
        {!brief && fn.package.includes("/") && <small>{fn.package}</small>}
      </span>
    </td>
  );
}

function Heading({ column, order }: { column: Omit<Column, "cell">; order: string }) {
  const { go } = useSession();
  const byName = column.order === "name";
  const active = order.replace(/^-/, "") === column.order;
  const ascending = order.startsWith("-") !== byName;
  return (
    <th
      class={byName ? "function" : `figure ${column.wide ? "pair" : ""}`}
      scope="col"
      aria-sort={active ? (ascending ? "ascending" : "descending") : "none"}
    >
      <button
        type="button"
        title={column.help}
        onClick={() => go({ sort: order === column.order ? `-${order}` : column.order })}
      >
        {column.title}
        {active && <Icon name={ascending ? "up" : "down"} />}
      </button>
    </th>
  );
}
