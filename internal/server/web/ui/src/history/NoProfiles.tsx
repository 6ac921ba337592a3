import type { ComponentChildren } from "preact";
import type { Client } from "../api/client";
import { type Coverage, wholeOf } from "../api/history";
import { useOutcome } from "../api/reply";
import {
  asBase,
  endsNow,
  forPresence,
  hasBase,
  modeOf,
  NO_BASE,
  NO_CONTEXT,
  NO_NARROWING,
  sampleOf,
} from "../model/choice";
import { plural } from "../model/format";
import { timeText } from "../model/time";
import { Notice, Pending } from "../parts/Notice";
import { useSession } from "../shell/session";
import { useArchive, useRefreshAfter, WAITING } from "./archive";
import { Waiting } from "./Lobby";

/** A side that has no figure. If it has profiles, they have nothing to divide by. */
interface Lack {
  inBase: boolean;
  profiles: number;
}

async function findLack(client: Client, query: URLSearchParams, mode: string, signal: AbortSignal) {
  const divisor = ({ request: "requests", rate: "seconds" } as Record<string, keyof Coverage>)[mode] ?? "profiles";
  for (const side of hasBase(query) ? [query, asBase(query)] : [query]) {
    const whole = await wholeOf(client, forPresence(side), signal);
    if (!whole?.[divisor]) return { inBase: side !== query, profiles: whole?.profiles ?? 0 };
  }
  return null;
}

/** Says which side has no figure, and why. If both have one, it shows its children. */
export function NoProfiles({ children }: { children?: ComponentChildren }) {
  const { client, query } = useSession();
  const mode = modeOf(query, useArchive().service);
  const { value, error } = useOutcome(client, String(query), (signal) => findLack(client, query, mode, signal));
  if (value) return <Lacking {...value} />;
  return value === null || error ? children : <Pending what="the profile" />;
}

export function Lacking({ inBase, profiles }: Lack) {
  const { state, query, go } = useSession();
  const { service, refresh } = useArchive();
  const waits = endsNow(state) && !inBase;
  useRefreshAfter(waits ? WAITING : 0, service, refresh);
  const { name, timed } = sampleOf(query, service);
  const side = inBase ? "Before" : hasBase(query) ? "After" : "This choice";
  const lacksRequests = modeOf(query, service) === "request";
  const ways = [
    { title: "Show all time", changes: { from: "", to: "", base_from: "", base_to: "", ...NO_CONTEXT } },
    { title: "Clear version, labels and instance", changes: inBase ? {} : NO_NARROWING },
    { title: "Stop comparing", changes: NO_BASE },
  ].filter(({ changes }) => Object.keys(changes).some((key) => state.has(key)));
  const buttons = ways.map(({ title, changes }) => (
    <button key={title} type="button" onClick={() => go(changes)}>
      {title}
    </button>
  ));
  if (profiles > 0) {
    const byTime = lacksRequests && timed;
    return (
      <Notice title={lacksRequests ? "No requests were served" : "No duration is known"}>
        <p>
          {side} has {plural(profiles, `${name} profile`)}{" "}
          {lacksRequests
            ? "in which no requests were counted, so there is no cost for each request."
            : "with no duration, so there is no cost for each second."}
        </p>
        <div class="actions">
          <button type="button" class="primary" onClick={() => go({ mode: byTime ? "rate" : "sum" })}>
            {byTime ? "Show it for each second" : "Show the sum"}
          </button>
          {buttons}
        </div>
      </Notice>
    );
  }
  return (
    <Notice title={inBase ? "No profiles to compare with" : "No profiles match"}>
      <p>
        {side} has no {name} profile in its range. The service’s profiles run from {timeText(Date.parse(service.first))}{" "}
        to {timeText(Date.parse(service.last))}.
      </p>
      <div class="actions">{buttons}</div>
      {waits && <Waiting>Any that arrives will show here.</Waiting>}
    </Notice>
  );
}
