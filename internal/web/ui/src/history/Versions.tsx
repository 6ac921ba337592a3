import type { Version } from "../api/history";
import { useJSON } from "../api/reply";
import { headOf, NO_BASE, NO_CONTEXT, NO_NARROWING } from "../model/choice";
import { plural, quantity, share } from "../model/format";
import { timeText } from "../model/time";
import { comparison, judge, type Verdict } from "../model/verdict";
import { Notice, Pending } from "../parts/Notice";
import { useSession } from "../shell/session";
import { useArchive } from "./archive";
import { Lacking } from "./NoProfiles";

interface Column {
  title: string;
  unit: string;
  of(version: Version): number | undefined;
  /** The part of a verdict that colours it. */
  judged?: "cpu" | "bytes";
}

const COLUMNS: Column[] = [
  { title: "CPU a request", unit: "nanoseconds", of: (v) => v.per_request.cpu, judged: "cpu" },
  { title: "Bytes a request", unit: "bytes", of: (v) => v.per_request.alloc_space, judged: "bytes" },
  { title: "Requests", unit: "count/s", of: (v) => v.requests_per_second },
  { title: "CPU", unit: "cores", of: (v) => v.per_second.cpu },
  { title: "Allocation", unit: "bytes/s", of: (v) => v.per_second.alloc_space },
  { title: "Heap", unit: "bytes", of: (v) => v.level.inuse_space },
  { title: "Collector", unit: "share", of: (v) => v.gc?.share },
];

const TONES: Partial<Record<Verdict["word"], string>> = { Better: "less", Worse: "more" };

export function Versions() {
  const { client, state, query, go } = useSession();
  const { service } = useArchive();
  const { value, error } = useJSON<{ rows: Version[] }>(client, "breakdown", headOf(query));
  if (!service.labels.version) {
    return (
      <Notice title="No versions">
        <p>This service’s profiles name no version. Set Version in the agent, or give them the label version.</p>
      </Notice>
    );
  }
  if (!value) return <Pending what="the versions" error={error} />;
  if (value.rows.length === 0) return <Lacking inBase={false} profiles={0} />;
  const rows = value.rows.toSorted((a, b) => Date.parse(b.first) - Date.parse(a.first));
  const columns = COLUMNS.filter(({ of }) => rows.some((row) => of(row) !== undefined));
  const absent = service.labels.version.length - rows.length;
  return (
    <div class="ledger">
      <table aria-label="Versions">
        <thead class="head">
          <tr>
            <th>Version</th>
            <th>Against the one before</th>
            {columns.map(({ title }) => (
              <th key={title} class="number">
                {title}
              </th>
            ))}
            <td />
          </tr>
        </thead>
        <tbody>
          {rows.map((row, i) => (
            <Row key={row.value} version={row} before={rows[i + 1]} columns={columns} />
          ))}
        </tbody>
      </table>
      <p class="muted">
        Figures are for one instance, over the range and labels chosen. Only the cost of a request is judged, as the
        rest follows the load. {!service.counted && "To have that cost, count requests with the agent’s middleware. "}
        {absent > 0 && `${plural(absent, "other version")} did not run then, or came before the latest 20.`}
        {absent > 0 && state.has("from") && (
          <button type="button" onClick={() => go({ ...NO_CONTEXT, from: "", to: "" })}>
            Show all time
          </button>
        )}
      </p>
    </div>
  );
}

function Row({ version, before, columns }: { version: Version; before?: Version; columns: Column[] }) {
  const { state, go } = useSession();
  const verdict = before && judge(before, version);
  const open = { ...NO_BASE, ...NO_NARROWING, with: state.getAll("with"), version: version.value, view: "", zoom: "" };
  const compare = () =>
    go({ ...open, base_version: before?.value ?? "", mode: verdict?.cpu || verdict?.bytes ? "request" : "" });
  return (
    <tr>
      <th scope="row">
        <button type="button" class="link clip" title={version.value} onClick={() => go(open)}>
          {version.value}
        </button>
        <small>
          {timeText(Date.parse(version.first))} · {plural(version.profiles, "profile")}
        </small>
      </th>
      <td class="verdict">
        {verdict && <b class={TONES[verdict.word]}>{verdict.word}</b>}
        <small>{verdict?.reason ?? "none came before it in this range"}</small>
      </td>
      {columns.map(({ title, unit, of, judged }) => {
        const [was, is] = [before && of(before), of(version)];
        const write = (value: number) => (unit === "share" ? share(value, 1) : quantity(value, unit));
        return (
          <td key={title} class="number">
            {is === undefined ? "–" : write(is)}
            {was !== undefined && is !== undefined && (
              <small class={judged && verdict?.[judged]}>
                {unit === "share" ? `was ${write(was)}` : comparison(was, is)}
              </small>
            )}
          </td>
        );
      })}
      <td class="number">
        {before && (
          <button type="button" title={`Compare its flame graph with that of ${before.value}`} onClick={compare}>
            What changed
          </button>
        )}
      </td>
    </tr>
  );
}
