import type { Summary } from "../api/types";
import { modeOf, NO_BASE, NO_CONTEXT, NO_NARROWING, sampleOf } from "../model/choice";
import { timeText } from "../model/time";
import { Notice } from "../parts/Notice";
import { useSession } from "../shell/session";
import { useArchive, useRefreshAfter, WAITING } from "./archive";
import { Waiting } from "./Lobby";
import { endsNow } from "./Range";

/** Returns a notice if a side has no profile. Against an empty base, all would look new. */
export function noProfiles({ profiles, base, base_profiles }: Summary) {
  if (!profiles) return <NoProfiles />;
  return base && !base_profiles && <NoProfiles inBase />;
}

export function NoProfiles({ inBase }: { inBase?: boolean }) {
  const { state, query, go } = useSession();
  const { service, refresh } = useArchive();
  const waits = endsNow(state) && !inBase;
  useRefreshAfter(waits ? WAITING : 0, service, refresh);
  const { name, timed, counted } = sampleOf(query, service);
  const mode = modeOf(query, service);
  const lack = mode === "request" && !counted ? "count requests" : mode === "rate" && !timed && "have a duration";
  const ways = [
    { title: "Show all time", changes: { from: "", to: "", base_from: "", base_to: "", ...NO_CONTEXT } },
    { title: "Clear version, labels and instance", changes: inBase ? {} : NO_NARROWING },
    { title: "Count them all", changes: lack ? { mode: "" } : {} },
    { title: "Stop comparing", changes: NO_BASE },
  ].filter(({ changes }) => Object.keys(changes).some((key) => state.has(key)));
  return (
    <Notice title={inBase ? "No profiles to compare with" : "No profiles match"}>
      <p>
        {inBase ? "Before" : "This choice"} has no {name} profile in its range. The service’s profiles run from{" "}
        {timeText(Date.parse(service.first))} to {timeText(Date.parse(service.last))}.
        {lack && ` Only those that ${lack} are in this figure.`}
      </p>
      <div class="actions">
        {ways.map(({ title, changes }) => (
          <button key={title} type="button" onClick={() => go(changes)}>
            {title}
          </button>
        ))}
      </div>
      {waits && <Waiting>Any that arrives will show here.</Waiting>}
    </Notice>
  );
}
