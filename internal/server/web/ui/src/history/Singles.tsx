import { useState } from "preact/hooks";
import type { Singles as Listed, Sample, Single } from "../api/history";
import { useJSON } from "../api/reply";
import { headOf, modeOf, sampleOf } from "../model/choice";
import { plural, quantity, unitOf } from "../model/format";
import { changed, FILTERS } from "../model/state";
import { timeText } from "../model/time";
import { useLast } from "../parts/hooks";
import { Icon } from "../parts/Icon";
import { Pending } from "../parts/Notice";
import { Chip } from "../shell/Filters";
import { useSession } from "../shell/session";
import { useArchive } from "./archive";
import { NoProfiles } from "./NoProfiles";

const FIRST = 100;
const MOST = 5000;

/** A figure of a profile. The server orders by the first of them. */
interface Column {
  title: string;
  unit: string;
  of(single: Single): number | undefined;
}

function columnsOf({ name, unit, gauge }: Sample, mode: string): Column[] {
  const share = (total: number, count: number) => (count > 0 ? total / count : undefined);
  if (gauge) return [{ title: name, unit, of: ({ total }) => total }];
  const sum: Column = { title: "In all", unit, of: ({ total }) => total };
  if (mode === "request")
    return [{ title: `${name} a request`, unit, of: (one) => share(one.total, one.requests) }, sum];
  const rate = unitOf({ sample: name, unit, per: "second" });
  return [{ title: `${name} a second`, unit: rate, of: (one) => share(one.total, one.seconds) }, sum];
}

/** The single profiles that match, with what passes the filters, or what the selected function costs. */
export function Singles() {
  const { client, state, query, go } = useSession();
  const { service } = useArchive();
  const [limit, setLimit] = useState(FIRST);
  const [order, fn] = [state.get("order") ?? "", state.get("fn") ?? ""];
  const params = changed(headOf(query), { profile: "", order, limit: String(limit), function: fn });
  const reply = useJSON<Listed>(client, "profiles", params);
  const wanted = { fn, columns: columnsOf(sampleOf(query, service), modeOf(query, service)) };
  const shown = useLast(reply.value && { ...reply.value, ...wanted }); // so that a longer list keeps its place
  if (!shown || reply.error) return <Pending what="the profiles" error={reply.error} />;
  const { profiles, count, columns } = shown;
  if (count === 0) return <NoProfiles />;
  const most = Math.max(...profiles.map((single) => columns[0].of(single) ?? 0));
  const sorter = (title: string, by: string) => (
    <button type="button" class="link" onClick={() => go({ order: by })}>
      {title}
      {order === by && <Icon name="down" />}
    </button>
  );
  return (
    <div class={`ledger singles ${reply.value ? "" : "stale"}`}>
      {shown.fn && (
        <ul class="chips" aria-label="Figures are of">
          <Chip name="Total of" value={shown.fn} onRemove={() => go({ fn: "" })} />
        </ul>
      )}
      <table aria-label="Profiles">
        <thead class="head">
          <tr>
            <th>{sorter("Start", "")}</th>
            {columns.map(({ title }, i) => (
              <th key={title} class="number">
                {i === 0 ? sorter(title, "heaviest") : title}
              </th>
            ))}
            <th class="number">Duration</th>
            <th class="number">Requests</th>
            <th>Instance</th>
            <th>Labels</th>
          </tr>
        </thead>
        <tbody>
          {profiles.map((single) => (
            <Row key={single.id} single={single} columns={columns} most={most} />
          ))}
        </tbody>
      </table>
      <p class="muted">
        {profiles.length < count && `The ${order || "latest"} ${quantity(profiles.length, "")} of `}
        {plural(count, "profile")}. {FILTERS.some(({ key }) => query.has(key)) && "Their figures are after filters."}
        {profiles.length < Math.min(count, MOST) && (
          <button type="button" onClick={() => setLimit(Math.min(5 * limit, MOST))}>
            Show more
          </button>
        )}
      </p>
    </div>
  );
}

function Row({ single, columns, most }: { single: Single; columns: Column[]; most: number }) {
  const { state, go } = useSession();
  const { id, start, seconds, requests, instance, labels } = single;
  const labelsText = Object.entries(labels ?? {})
    .map((label) => label.join("="))
    .join(", ");
  return (
    <tr aria-current={String(id) === state.get("profile")}>
      <th scope="row">
        <button type="button" class="link" onClick={() => go({ profile: String(id), view: "", zoom: "" })}>
          {timeText(Date.parse(start), true)}
        </button>
      </th>
      {columns.map(({ title, unit, of }, i) => {
        const value = of(single);
        return (
          <td key={title} class={i === 0 ? "number bar" : "number"} style={{ "--fill": (value ?? 0) / most || 0 }}>
            {value === undefined ? "–" : quantity(value, unit)}
          </td>
        );
      })}
      <td class="number">{seconds > 0 && quantity(seconds * 1e9, "nanoseconds")}</td>
      <td class="number">{requests > 0 && quantity(requests, "")}</td>
      <td class="clip">{instance}</td>
      <td class="clip muted" title={labelsText}>
        {labelsText}
      </td>
    </tr>
  );
}
