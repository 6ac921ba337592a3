import type { Timeline as Line } from "../api/history";
import { useOutcome } from "../api/reply";
import { basisOfAll } from "../model/basis";
import { asBase, choosing, endsNow, hasBase, headOf, perOf, sampleOf, spanOf } from "../model/choice";
import { deploysOf } from "../model/deploys";
import { sentence, unitOf } from "../model/format";
import { changed } from "../model/state";
import { lengthText, outside, SECOND, type Span, stamp } from "../model/time";
import { useSession } from "../shell/session";
import { useArchive } from "./archive";
import { type Band, Chart, Key, type Series } from "./Chart";
import { Compare } from "./Compare";
import { NarrowChips } from "./Narrow";
import { Range } from "./Range";

/** The total over time, with the ways to choose a range and a base. */
export function Timeline() {
  const { state } = useSession();
  const { series, error, chart, caption } = useTrend("");
  const hint = state.has("base_from")
    ? "Drag for After, and with Shift for Before."
    : "Drag to choose a range, and with Shift one to compare with.";
  return (
    <section class="timeline" aria-label="Timeline">
      <div class="strip">
        <Compare />
        {hasBase(state) && <Key series={[BEFORE, AFTER]} />}
        <NarrowChips />
        <span class="hint clip muted">{hint}</span>
        <Range />
      </div>
      <Chart label="The total over time" series={series ?? []} {...chart} />
      <p class="caption clip muted">{error ? sentence(error) : caption}</p>
    </section>
  );
}

const BEFORE = { name: "Before", kind: "before" } as const;
const AFTER = { name: "After", kind: "after" } as const;

/** Loads the chart of a function, or with "" of the total, over all the ranges in the URL. */
export function useTrend(fn: string) {
  const { client, state, query, go } = useSession();
  const { service, now } = useArchive();
  const [head, base, wide] = ["", "base_", "wide_"].map((prefix) => spanOf(state, service, now, prefix));
  const span = { from: Math.min(head.from, base.from, wide.from), to: Math.max(head.to, base.to, wide.to) };
  const compared = hasBase(query);
  const key = `${query} ${state.get("wide_from")} ${state.get("wide_to")} ${fn}`;

  const { value: series, error } = useOutcome(client, key, async (signal) => {
    async function load(params: URLSearchParams, { from, to }: Span, step = ""): Promise<Line> {
      const asked = changed(headOf(params), { from: stamp(from), to: stamp(to), step, function: fn });
      return (await client.get("timeline", asked, signal)).json();
    }
    const isWhole = head.from === span.from && head.to === span.to && !query.has("profile") && !query.has("heaviest");
    const all = await load(changed(query, { profile: "", heaviest: "" }), span);
    const step = `${all.step_seconds}s`;
    const line = isWhole ? all : await load(query, head, step);
    const found: Omit<Series, "measure">[] = isWhole ? [] : [{ name: "Not chosen", kind: "other", line: all }];
    if (compared) found.push({ ...BEFORE, line: await load(asBase(query), base, step) });
    found.push({ ...AFTER, name: compared ? AFTER.name : "Total", line });
    return found.map((one): Series => ({ ...one, measure: "total" }));
  });

  function onDrag(dragged: Span, shift: boolean) {
    const wide_from = state.get("wide_from") ?? state.get("from") ?? stamp(Math.floor(span.from / SECOND) * SECOND);
    const wide_to = state.get("wide_to") ?? (endsNow(state) && state.has("from") ? "now" : stamp(head.to));
    if (!shift) return go({ wide_from, wide_to, ...choosing(dragged) });
    // A range is not compared with a part of itself.
    const rest = outside(head, dragged);
    if (rest) go({ wide_from, wide_to, ...choosing(dragged, "base_"), ...(rest !== head && choosing(rest)) });
  }

  const { name, unit } = sampleOf(query, service);
  const per = perOf(query, service);
  const bands: Band[] = state.has("base_from") ? [{ ...base, kind: "before" }] : [];
  if (head.from > span.from || head.to < span.to) bands.push({ ...head, kind: "after" });
  const suffix = per && per !== "second" ? `/${per}` : "";
  const chart = {
    span,
    bands,
    deploys: deploysOf(service.labels.version ?? []),
    unit: unitOf({ sample: name, unit, per }),
    suffix,
    gap: per === "request" ? "No profiles with requests" : "No profiles",
    onDrag,
  };
  const totalsAreScaled = compared && !per && !sampleOf(query, service).gauge;
  const caption = [series && captionOf(series), totalsAreScaled && "The bars of Before are not scaled."];
  return { series, error, chart, caption: caption.filter(Boolean).join(" ") };
}

/** Says what a bar is. */
function captionOf(series: Series[]): string {
  const points = series.filter(({ kind }) => kind !== "other").flatMap(({ line }) => line.points);
  if (points.length === 0) return "";
  return `Each bar is ${lengthText(series[0].line.step_seconds * SECOND)}: ${basisOfAll(points)}.`;
}
