import { useState } from "preact/hooks";
import type { Single } from "../api/history";
import { useJSON } from "../api/reply";
import { headOf, sampleOf } from "../model/choice";
import { plural, quantity } from "../model/format";
import { changed } from "../model/state";
import { timeText } from "../model/time";
import { useLast } from "../parts/hooks";
import { Icon } from "../parts/Icon";
import { Pending } from "../parts/Notice";
import { useSession } from "../shell/session";
import { useArchive } from "./archive";
import { Lacking } from "./NoProfiles";

const FIRST = 100;
const MOST = 5000;

/** The single profiles that match. */
export function Singles() {
  const { client, state, query, go } = useSession();
  const sample = sampleOf(query, useArchive().service);
  const [limit, setLimit] = useState(FIRST);
  const order = state.get("order") ?? "";
  const params = changed(headOf(query), { profile: "", order, limit: String(limit) });
  const reply = useJSON<{ profiles: Single[]; count: number }>(client, "profiles", params);
  const shown = useLast(reply.value && { ...reply.value, sample }); // so that a longer list keeps its place
  if (!shown || reply.error) return <Pending what="the profiles" error={reply.error} />;
  const { profiles, count } = shown;
  if (count === 0) return <Lacking inBase={false} profiles={0} />;
  const most = Math.max(...profiles.map(({ total }) => total));
  const sorter = (title: string, by: string) => (
    <button type="button" class="link" onClick={() => go({ order: by })}>
      {title}
      {order === by && <Icon name="down" />}
    </button>
  );
  return (
    <div class={`ledger singles ${reply.value ? "" : "stale"}`}>
      <table aria-label="Profiles">
        <thead class="head">
          <tr>
            <th>{sorter("Start", "")}</th>
            <th class="number">{sorter(shown.sample.name, "heaviest")}</th>
            <th class="number">Duration</th>
            <th class="number">Requests</th>
            <th>Instance</th>
            <th>Labels</th>
          </tr>
        </thead>
        <tbody>
          {profiles.map(({ id, start, total, seconds, requests, instance, labels }) => (
            <tr key={id} aria-current={String(id) === state.get("profile")}>
              <th scope="row">
                <button type="button" class="link" onClick={() => go({ profile: String(id), view: "", zoom: "" })}>
                  {timeText(Date.parse(start), true)}
                </button>
              </th>
              <td class="number bar" style={{ "--fill": total / most || 0 }}>
                {quantity(total, shown.sample.unit)}
              </td>
              <td class="number">{seconds > 0 && quantity(seconds * 1e9, "nanoseconds")}</td>
              <td class="number">{requests > 0 && quantity(requests, "")}</td>
              <td class="clip">{instance}</td>
              <td class="clip muted">
                {Object.entries(labels ?? {})
                  .map((label) => label.join("="))
                  .join(", ")}
              </td>
            </tr>
          ))}
        </tbody>
      </table>
      <p class="muted">
        {profiles.length < count && `The ${order || "latest"} ${quantity(profiles.length, "")} of `}
        {plural(count, "profile")}. Their totals are before filters.
        {profiles.length < Math.min(count, MOST) && (
          <button type="button" onClick={() => setLimit(Math.min(5 * limit, MOST))}>
            Show more
          </button>
        )}
      </p>
    </div>
  );
}
