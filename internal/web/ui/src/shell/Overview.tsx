import type { ComponentChildren } from "preact";
import type { Extent, Summary } from "../api/types";
import { change, changeOfTotal, difference, OF_TOTAL, quantity, sentence, share, unitOf } from "../model/format";
import { trend } from "../parts/Tooltip";
import { bothChanges } from "./profile";

/** The profile's totals, and what they mean. */
export function Overview({ summary, stale }: { summary?: Summary; stale: boolean }) {
  if (!summary) return <section class="overview" />;
  const { total, kept, base, gc: collector, duration_ns, profiles } = summary;
  const unit = unitOf(summary);
  const notes = kept === 0 && !base?.kept ? [] : (summary.notes ?? []); // An empty view shows them itself.
  const per = summary.per && unit === summary.unit ? `/${summary.per}` : "";
  const filtered = summary.filters !== undefined;
  return (
    <section class={`overview ${stale ? "stale" : ""}`} aria-label="Totals">
      {base ? (
        <>
          <Stat name={`Before · ${summary.base_name}`} value={quantity(base.kept, unit) + per}>
            {base.normalized !== "none" && "scaled"}
          </Stat>
          <Stat name={filtered ? "After (both filtered)" : "After"} value={quantity(kept, unit) + per} />
          <Stat name="Change" value={difference(base.kept, kept, unit)} class={trend(base.kept, kept)}>
            {filtered ? bothChanges(base, base.kept, kept) : wholeChange(base, kept)}
          </Stat>
        </>
      ) : (
        <Stat name={filtered ? "After filters" : "Total"} value={quantity(kept, unit) + per}>
          {filtered && `${share(kept, total)} of ${quantity(total, unit)}`}
        </Stat>
      )}
      {summary.basis && <p class="basis">{summary.basis}</p>}
      {profiles && <Stat name={base ? "Profiles, after" : "Profiles"} value={quantity(profiles, "")} />}
      {duration_ns && !summary.per ? <Stat name="Duration" value={durations(summary)} /> : null}
      {collector && (
        <Stat name={base ? "Collector, after" : "Garbage collector"} value={share(collector.share, 1)}>
          of CPU
        </Stat>
      )}
      <div class="meaning">
        <p>
          <b>{summary.sample}</b> {summary.meaning}
        </p>
        {collector && (
          <p>
            <b>collector</b> {sentence(collector.meaning)}
          </p>
        )}
        {[scaling(summary), ...notes].map((note) => note && <p key={note}>{note}</p>)}
      </div>
    </section>
  );
}

function wholeChange(base: Extent, after: number): string {
  if (base.total === 0) return change(base.kept, after);
  return `${changeOfTotal(base.kept, after, base.total)} ${OF_TOTAL}`;
}

function durations({ base, duration_ns }: Summary): string {
  const lengths = [...(base ? [base.duration_ns] : []), duration_ns];
  return lengths.map((length) => (length ? quantity(length, "nanoseconds") : "unknown")).join(" → ");
}

function scaling({ base }: Summary): string {
  if (!base || base.normalized === "none") return "";
  const goal = base.normalized === "total" ? "total" : "length of time";
  return `All figures of Before are multiplied by ${quantity(base.scale, "")}, to give the same ${goal}.`;
}

function Stat(props: { name: string; value: string; class?: string; children?: ComponentChildren }) {
  return (
    <dl class="stat" title={props.name}>
      <dt class="clip">{props.name}</dt>
      <dd class={props.class}>
        {props.value}
        {props.children && <small>{props.children}</small>}
      </dd>
    </dl>
  );
}
