import { useLayoutEffect, useMemo } from "preact/hooks";
import { type Client, pageAddress } from "../api/client";
import type { Service } from "../api/history";
import { canExplain, endsNow, headOf, modeOf, perOf, pinned, quoted, sampleOf } from "../model/choice";
import { withConsequences } from "../model/consequences";
import { type Changes, changed, NO_FILTERS, queryOf } from "../model/state";
import { HOUR, timeText } from "../model/time";
import type { KeyGroups } from "../shell/Help";
import { Page } from "../shell/Page";
import { SessionContext, useNewSession, useSession } from "../shell/session";
import { type Tab, VIEWS } from "../shell/views";
import { ArchiveContext, FOLLOWING, FOLLOWING_SLOWLY, type Listing, useListing, useRefreshAfter } from "./archive";
import { FunctionHistory } from "./FunctionHistory";
import { Lobby } from "./Lobby";
import { NoProfiles } from "./NoProfiles";
import { Pickers } from "./Pickers";
import { Singles } from "./Singles";
import { useWatchedClient } from "./silence";
import { Timeline } from "./Timeline";
import { Versions } from "./Versions";

const TABS: Tab[] = [
  ...VIEWS,
  { id: "history", title: "Over time", View: FunctionHistory, ofOneFunction: true },
  { id: "versions", title: "Versions", View: Versions, standalone: true },
  { id: "profiles", title: "Profiles", View: Singles, standalone: true },
];

const KEYS: KeyGroups = {
  "Choosing profiles": [
    ["v V", "Older or newer version"],
    ["m", "Rate, sum, mean or for each request"],
    ["c", "Compare"],
    ["w", "Narrow by label, instance or time"],
    [", .", "Earlier or later"],
    ["z", "A longer range"],
    ["r", "Refresh"],
    ["l", "Follow live"],
    ["u", "Use this query"],
  ],
};

/** The page of `whet serve`. */
export function HistoryApp(props: { client: Client }) {
  const { client, silentSince } = useWatchedClient(props.client);
  const session = useNewSession(client);
  const name = session.state.get("service") ?? "";
  const [listing, refresh] = useListing(client, name);
  const current = listing?.asked === name ? listing : undefined;
  // Defaults go in the URL, so that it means the same to whet's commands.
  useLayoutEffect(() => {
    if (name || !current?.service) return;
    const isRecent = Date.parse(current.service.last) > Date.now() + current.skew - HOUR;
    const from = session.state.get("from") ?? (isRecent && !session.state.has("to") ? "now-1h" : "");
    session.adjust({ service: current.services[0], from });
  }, [name, current]);
  return (
    <SessionContext.Provider value={session}>
      {name && current?.service ? (
        <ServicePage listing={current} service={current.service} silentSince={silentSince} refresh={refresh} />
      ) : (
        <Lobby listing={current} refresh={refresh} />
      )}
    </SessionContext.Provider>
  );
}

interface ServicePageProps {
  listing: Listing;
  service: Service;
  /** When the server was asked something that it should have answered by now. */
  silentSince?: number;
  refresh(): void;
}

function ServicePage({ listing, service, silentSince, refresh }: ServicePageProps) {
  const session = useSession();
  // The mode is settled here, so that the URL, every request and every command have the same one.
  const mode = modeOf(session.state, service);
  const state = useMemo(() => changed(session.state, { mode }), [session.state, mode]);
  const query = useMemo(() => queryOf(state), [state]);
  useLayoutEffect(() => {
    if (session.state.get("mode") !== mode) session.adjust({ mode });
    document.body.classList.toggle("rates", perOf(query, service) === "second");
  });
  // Filters work on the profiles in hand. Any other choice, and each new look, takes them afresh.
  const choice = String(changed(query, NO_FILTERS));
  const { now, client } = useMemo(() => {
    const now = Date.now() + listing.skew;
    return { now, client: pinnedClient(session.client, service, now) };
  }, [listing, choice]);
  const pace = silentSince ? FOLLOWING_SLOWLY : FOLLOWING;
  useRefreshAfter(state.has("live") && endsNow(state) ? pace : 0, listing, refresh);
  const go = (changes: Changes) => session.go(withConsequences(state, changes, service, now));
  const source = quoted(pageAddress(), headOf(pinned(query, service, now)));
  const explainable = canExplain(sampleOf(query, service));
  const labelNote = service.folded && foldingNote(service.folded);
  const filtersByLabel = query.has("label") || query.has("ignore-label");
  return (
    <SessionContext.Provider value={{ ...session, state, query, go, client, source, explainable, labelNote }}>
      <ArchiveContext.Provider value={{ services: listing.services, service, now, refresh }}>
        <Page views={TABS} Pickers={Pickers} keys={KEYS} Missing={NoProfiles} home={["service"]}>
          {silentSince && (
            <p class="banner silence" role="alert">
              The server has not answered since {timeText(silentSince, true)}, so these figures may be out of date.
            </p>
          )}
          <Timeline />
          {filtersByLabel && labelNote && <p class="banner muted">{labelNote}</p>}
        </Page>
      </ArchiveContext.Provider>
    </SessionContext.Provider>
  );
}

function foldingNote(keys: string[]): string {
  const loss = "Totals are whole, but a filter finds the values that were not kept only as “(folded)”.";
  return `There were too many values to keep of ${keys.join(", ")}. ${loss}`;
}

/** Its requests all mean the same range, and share the profiles that the server combines for the first. */
function pinnedClient(client: Client, service: Service, now: number): Client {
  const snapshot = crypto.getRandomValues(new Uint32Array(2)).join("-");
  return {
    ...client,
    get: (endpoint, params, signal) =>
      client.get(endpoint, changed(pinned(params, service, now), { snapshot }), signal),
  };
}
