import type { ComponentChildren } from "preact";
import type { Summary } from "../api/types";
import { change, difference, quantity, sentence, share, unitOf } from "../model/format";
import { trend } from "../parts/Tooltip";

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
          <Stat name={`Before · ${summary.base_name}`} value={quantity(base.kept, unit) + per} />
          <Stat name={filtered ? "After (both filtered)" : "After"} value={quantity(kept, unit) + per} />
          <Stat name="Change" value={difference(base.kept, kept, unit)} class={trend(base.kept, kept)}>
            {change(base.kept, kept)}
          </Stat>
        </>
      ) : (
        <Stat name={filtered ? "After filters" : "Total"} value={quantity(kept, unit) + per}>
          {filtered && `${share(kept, total)} of ${quantity(total, unit)}`}
        </Stat>
      )}
      {summary.basis && <p class="basis">{summary.basis}</p>}
      {profiles && <Stat name={base ? "Profiles, after" : "Profiles"} value={quantity(profiles, "")} />}
      {duration_ns && !summary.per ? <Stat name="Duration" value={quantity(duration_ns, "nanoseconds")} /> : null}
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
