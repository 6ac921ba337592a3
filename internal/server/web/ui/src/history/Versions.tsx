import { useState } from "preact/hooks";
import type { Breakdown, Service, Verdict, Version } from "../api/history";
import { useJSON } from "../api/reply";
import { headOf, NO_BASE, NO_CONTEXT } from "../model/choice";
import { plural, quantity, share, unitOf } from "../model/format";
import { abbreviate } from "../model/names";
import { type Changes, changed, FILTERS } from "../model/state";
import { timeText } from "../model/time";
import { useLast } from "../parts/hooks";
import { Notice, Pending } from "../parts/Notice";
import { useSession } from "../shell/session";
import { useArchive } from "./archive";
import { Lacking } from "./NoProfiles";
import { PICKER_ROOM } from "./Pickers";

interface Column {
  title: string;
  unit: string;
  of(version: Version): number | undefined;
  /** How it compares with the version before. Without this, the earlier figure is shown. */
  change?(version: Version): string | undefined;
  /** The type that it is of, where filters apply. */
  sample?: string;
  /** A verdict rests on it, and colours it. */
  judged?: boolean;
}

/** Figures are in the units of the service's own profiles. */
function columnsOf({ samples }: Service): Column[] {
  function figure(title: string, sample: string, field: "per_request" | "per_second" | "level"): Column {
    const unit = samples.find(({ name }) => name === sample)?.unit ?? "";
    const per = field === "per_second" ? "second" : undefined;
    return {
      title,
      sample,
      unit: unitOf({ sample, unit, per }),
      of: (version) => version[field][sample],
      change: (version) => version.changes?.[field][sample],
    };
  }
  return [
    { ...figure("CPU a request", "cpu", "per_request"), judged: true },
    { ...figure("Bytes a request", "alloc_space", "per_request"), judged: true },
    {
      title: "Requests",
      unit: "count/s",
      of: (version) => version.requests_per_second,
      change: (version) => version.changes?.requests_per_second,
    },
    figure("CPU", "cpu", "per_second"),
    figure("Allocation", "alloc_space", "per_second"),
    figure("Heap in use", "inuse_space", "level"),
    { title: "Collector", unit: "share", of: (version) => version.gc?.share },
  ];
}

/** Returns what stands for a figure that the filters leave nothing of, or "" if they are not why there is none. */
function gapOf({ sample = "", judged }: Column, { unmatched, requests_per_second }: Version): string {
  const lacksRequests = judged && !requests_per_second;
  return unmatched?.includes(sample) && !lacksRequests ? "no match" : "";
}

const OUTCOMES: Record<Verdict["outcome"], { word: string; tone?: string }> = {
  better: { word: "Better", tone: "less" },
  worse: { word: "Worse", tone: "more" },
  mixed: { word: "Mixed" },
  similar: { word: "Similar" },
  unsure: { word: "Unsure" },
  none: { word: "No verdict" },
};

const FIRST = 20;
const MOST = 500;

export function Versions() {
  const { client, state, query, go } = useSession();
  const { service } = useArchive();
  const [limit, setLimit] = useState(FIRST);
  // The table has every version and type, in every mode.
  const params = changed(headOf(query), { version: "", mode: "", sample: "", limit: String(limit) });
  const reply = useJSON<Breakdown>(client, "breakdown", params);
  const shown = useLast(reply.value); // so that a longer list keeps its place
  if (!service.labels.version) {
    return (
      <Notice title="No versions">
        <p>This service’s profiles name no version. Set Version in the agent, or give them the label version.</p>
      </Notice>
    );
  }
  if (!shown || reply.error) return <Pending what="the versions" error={reply.error} />;
  if (shown.rows.length === 0) return <Lacking inBase={false} profiles={0} />;
  const rows = shown.rows.toSorted((a, b) => Date.parse(b.first) - Date.parse(a.first));
  const columns = columnsOf(service).filter((column) =>
    rows.some((row) => column.of(row) !== undefined || gapOf(column, row)),
  );
  const absent = shown.more ? 0 : service.labels.version.length - rows.length;
  return (
    <div class={`ledger versions ${reply.value ? "" : "stale"}`}>
      <table aria-label="Versions">
        <thead class="head">
          <tr>
            <th>Version</th>
            <th>Against the one it replaced</th>
            {columns.map(({ title }) => (
              <th key={title} class="number">
                {title}
              </th>
            ))}
          </tr>
        </thead>
        <tbody>
          {rows.map((row) => (
            <Row key={row.value} version={row} columns={columns} />
          ))}
        </tbody>
      </table>
      <p class="muted">
        Figures are means for one instance, over the profiles chosen.{" "}
        {FILTERS.some(({ key }) => query.has(key)) && "Filters apply to all but the requests and the collector. "}
        Only the cost of a request is judged, as the rest follows the load.{" "}
        {!service.counted && "To have that cost, count requests with the agent’s middleware. "}
        {absent > 0 && `This choice has no profiles of ${plural(absent, "other version")}.`}
        {absent > 0 && state.has("from") && (
          <button type="button" onClick={() => go({ ...NO_CONTEXT, from: "", to: "" })}>
            Show all time
          </button>
        )}
        {shown.more && limit < MOST && (
          <button type="button" onClick={() => setLimit(5 * limit)}>
            Show older versions
          </button>
        )}
      </p>
    </div>
  );
}

function Row({ version, columns }: { version: Version; columns: Column[] }) {
  const { state, go } = useSession();
  const { before, verdict } = version;
  const open = { ...NO_BASE, version: version.value, view: "", zoom: "" };
  return (
    <tr aria-current={version.value === state.get("version")}>
      <th scope="row">
        <button type="button" class="link" onClick={() => go(open)}>
          {version.value}
        </button>
        <small>
          {timeText(Date.parse(version.first))} · {plural(version.profiles, "profile")}
        </small>
      </th>
      <td class="verdict">
        {before && verdict ? (
          <Judgement version={version} before={before} verdict={verdict} open={open} />
        ) : (
          <small>{whyAlone(version)}</small>
        )}
      </td>
      {columns.map((column) => {
        const { title, unit, of, change, judged, sample = "" } = column;
        const [was, is] = [before && of(before), of(version)];
        const write = (value: number) => (unit === "share" ? share(value, 1) : quantity(value, unit));
        return (
          <td key={title} class="number">
            {is === undefined ? gapOf(column, version) || "–" : write(is)}
            {was !== undefined && is !== undefined && (
              <small class={judged ? verdict?.directions?.[sample] : undefined}>
                {change?.(version) ?? `was ${write(was)}`}
              </small>
            )}
          </td>
        );
      })}
    </tr>
  );
}

function whyAlone({ replaced, requests_per_second }: Version): string {
  const reason = replaced ? `it replaced ${replaced}, which has no profiles in this choice` : "none came before it";
  return requests_per_second === 0 ? `${reason}; it served no requests` : reason;
}

function Judgement(props: { version: Version; before: Version; verdict: Verdict; open: Changes }) {
  const { version, before, verdict, open } = props;
  const { go } = useSession();
  const names = useArchive().service.labels.version.map(({ value }) => value);
  // With no cost of a request to judge, the nearest thing is a rate that both have.
  const timed = ["cpu", "alloc_space"].find((name) => name in version.per_second && name in before.per_second);
  const sample = verdict.sample ?? timed;
  const mode = verdict.sample ? "request" : timed ? "rate" : "sum";
  const { word, tone } = OUTCOMES[verdict.outcome];
  const compare = () => go({ ...open, base_version: before.value, mode, ...(sample && { sample }) });
  return (
    <div class="judgement">
      <div>
        <b class={tone}>{word}</b>{" "}
        <span class="muted" title={before.value}>
          against {abbreviate(before.value, names, PICKER_ROOM)}
        </span>
        <small>{verdict.reason}</small>
      </div>
      <button type="button" title={`Compare its flame graph with that of ${before.value}`} onClick={compare}>
        What changed
      </button>
    </div>
  );
}
