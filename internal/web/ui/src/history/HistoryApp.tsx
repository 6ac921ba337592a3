import { useLayoutEffect, useMemo } from "preact/hooks";
import { type Client, pageAddress } from "../api/client";
import type { Service } from "../api/history";
import { headOf, perOf, pinned, quoted } from "../model/choice";
import { changed, NO_FILTERS } from "../model/state";
import { HOUR } from "../model/time";
import type { KeyGroups } from "../shell/Help";
import { Page } from "../shell/Page";
import { SessionContext, useNewSession, useSession } from "../shell/session";
import { type Tab, VIEWS } from "../shell/views";
import { ArchiveContext, FOLLOWING, type Listing, useListing, useRefreshAfter } from "./archive";
import { FunctionHistory } from "./FunctionHistory";
import { Lobby } from "./Lobby";
import { NoProfiles } from "./NoProfiles";
import { Pickers } from "./Pickers";
import { endsNow } from "./Range";
import { Singles } from "./Singles";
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
export function HistoryApp({ client }: { client: Client }) {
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
        <ServicePage listing={current} service={current.service} refresh={refresh} />
      ) : (
        <Lobby listing={current} refresh={refresh} />
      )}
    </SessionContext.Provider>
  );
}

function ServicePage({ listing, service, refresh }: { listing: Listing; service: Service; refresh(): void }) {
  const session = useSession();
  const { state, query } = session;
  // Filters work on the profiles in hand. Any other choice, and each new look, takes them afresh.
  const choice = String(changed(query, NO_FILTERS));
  const { now, client } = useMemo(() => {
    const now = Date.now() + listing.skew;
    return { now, client: pinnedClient(session.client, service, now) };
  }, [listing, choice]);
  useRefreshAfter(state.has("live") && endsNow(state) ? FOLLOWING : 0, listing, refresh);
  useLayoutEffect(() => {
    document.body.classList.toggle("rates", perOf(query, service) === "second");
  });
  return (
    <SessionContext.Provider value={{ ...session, client, source: quoted(pageAddress(), headOf(query)) }}>
      <ArchiveContext.Provider value={{ services: listing.services, service, now, refresh }}>
        <Page views={TABS} Pickers={Pickers} keys={KEYS} Missing={NoProfiles} home={["service"]}>
          <Timeline />
        </Page>
      </ArchiveContext.Provider>
    </SessionContext.Provider>
  );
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
