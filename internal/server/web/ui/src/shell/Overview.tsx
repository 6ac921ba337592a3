import type { ComponentChildren } from "preact";
import type { Extent, Summary } from "../api/types";
import { change, changeOfTotal, difference, OF_TOTAL, quantity, sentence, share, unitOf } from "../model/format";
import { trend } from "../parts/Tooltip";
import { bothChanges } from "./profile";

/** The profile's totals, and what they mean. */
export function Overview({ summary, stale }: { summary?: Summary; stale: boolean }) {
  if (!summary) return <section class="overview" />;
  const { total, excluded, base, gc: collector, duration_ns, profiles } = summary;
  const isEmpty = excluded || base?.excluded || (total === 0 && !base?.total);
  const notes = [scaling(summary), ...(isEmpty ? [] : (summary.notes ?? []))].filter(Boolean); // An empty view shows them itself.
  return (
    <section class={`overview ${stale ? "stale" : ""}`} aria-label="Totals">
      {base ? <BeforeAndAfter summary={summary} base={base} /> : <Total summary={summary} />}
      {summary.basis && <p class="basis">{summary.basis}</p>}
      {profiles && <Stat name={base ? "Profiles, after" : "Profiles"} value={quantity(profiles, "")} />}
      {duration_ns && !summary.per ? (
        <Stat name={profiles ? "Time profiled" : "Duration"} value={durations(summary)} />
      ) : null}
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
      </div>
      {notes.map((note) => (
        <div key={note} class="meaning note">
          <p>{note}</p>
        </div>
      ))}
    </section>
  );
}

function amount(summary: Summary, value: number): string {
  const unit = unitOf(summary);
  return quantity(value, unit) + (summary.per && unit === summary.unit ? `/${summary.per}` : "");
}

function Total({ summary }: { summary: Summary }) {
  const { total, kept, filters } = summary;
  const unit = unitOf(summary);
  if (summary.difference) {
    return (
      <Stat
        name={filters ? "Change, after filters" : "Change"}
        value={difference(0, kept, unit)}
        class={trend(0, kept)}
      >
        {`${changeOfTotal(0, kept, total)} ${OF_TOTAL}, ${quantity(total, unit)}`}
      </Stat>
    );
  }
  return (
    <Stat name={filters ? "After filters" : "Total"} value={amount(summary, kept)}>
      {filters && `${share(kept, total)} of ${quantity(total, unit)}`}
    </Stat>
  );
}

/** A side of which the filters leave nothing has no figure, as a zero would read as a change. */
function BeforeAndAfter({ summary, base }: { summary: Summary; base: NonNullable<Summary["base"]> }) {
  const { kept, filters } = summary;
  const figureOf = (side: Extent) => (side.excluded ? "no match" : amount(summary, side.kept));
  return (
    <>
      <Stat name={`Before · ${summary.base_name}`} value={figureOf(base)}>
        {base.normalized !== "none" && "scaled"}
      </Stat>
      <Stat name={filters ? "After (both filtered)" : "After"} value={figureOf(summary)} />
      {!summary.excluded && !base.excluded && (
        <Stat name="Change" value={difference(base.kept, kept, unitOf(summary))} class={trend(base.kept, kept)}>
          {filters ? bothChanges(base, base.kept, kept) : wholeChange(base, kept)}
        </Stat>
      )}
    </>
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
