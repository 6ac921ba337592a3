import { useEffect, useState } from "preact/hooks";
import type { Client } from "../api/client";
import { useJSON } from "../api/reply";
import type { Summary } from "../api/types";
import { FILTERS, NO_FILTERS } from "../model/state";
import { useKeys, useLast } from "../parts/hooks";
import { Icon, IconButton } from "../parts/Icon";
import { Notice, Pending } from "../parts/Notice";
import { Details } from "./Details";
import { Downloads } from "./Downloads";
import { FilterChips, FilterForm } from "./Filters";
import { Help } from "./Help";
import { Overview } from "./Overview";
import { SamplePicker, SubjectPicker } from "./pickers";
import { ProfileContext, useLoadedProfile, useProfile } from "./profile";
import { Search } from "./Search";
import { SessionContext, useNewSession, useSession } from "./session";
import { useTheme } from "./theme";
import { VIEWS, viewOf } from "./views";

export function App({ client }: { client: Client }) {
  return (
    <SessionContext.Provider value={useNewSession(client)}>
      <Page />
    </SessionContext.Provider>
  );
}

function Page() {
  const { client, query } = useSession();
  const theme = useTheme();
  const reply = useJSON<Summary>(client, "summary", query);
  const profile = useLoadedProfile(reply.value, theme.dark);
  const summary = useLast(reply.value); // so that the pickers outlast a bad query
  const [helping, setHelping] = useState(false);
  const [filtering, setFiltering] = useState(false);
  const error = reply.error ?? profile.error;
  useKeys({ "?": () => setHelping(true), t: theme.toggle, f: () => setFiltering(!filtering) });
  useEffect(() => {
    if (summary) document.title = `${summary.name} · ${summary.sample} · whet`;
  }, [summary]);
  return (
    <>
      <header>
        <Logo />
        <SubjectPicker summary={summary} />
        {summary && <SamplePicker summary={summary} />}
        <span class="spacer" />
        {!client.live && (
          <span class="tag" title="Filters need the server. Run whet view without --html for them.">
            Saved page
          </span>
        )}
        <Downloads />
        <IconButton icon={theme.dark ? "sun" : "moon"} label="Light or dark (t)" onClick={theme.toggle} />
        <IconButton icon="keyboard" label="Keys (?)" onClick={() => setHelping(true)} />
      </header>
      <Overview summary={error === undefined ? summary : undefined} stale={!reply.value} />
      <div class="toolbar">
        <Tabs />
        <Search profile={profile.value} />
        <button type="button" aria-pressed={filtering} title="Filters (f)" onClick={() => setFiltering(!filtering)}>
          <Icon name="filter" />
          Filters
        </button>
      </div>
      {filtering && <FilterForm summary={summary} onClose={() => setFiltering(false)} />}
      {!filtering && <FilterChips summary={summary} />}
      <main>
        {profile.value ? (
          <ProfileContext.Provider value={profile.value}>
            <CurrentView />
          </ProfileContext.Provider>
        ) : (
          <Pending what="the profile" error={error}>
            <WayBack />
          </Pending>
        )}
      </main>
      {helping && <Help onClose={() => setHelping(false)} />}
    </>
  );
}

function Logo() {
  return (
    <h1>
      <svg viewBox="0 0 18 18" aria-hidden="true">
        <path d="M1 2h16v4H1zM1 7h10v4H1zM12 7h5v4h-5zM1 12h6v4H1z" />
      </svg>
      whet
    </h1>
  );
}

function Tabs() {
  const { state, go } = useSession();
  useKeys(Object.fromEntries(VIEWS.map(({ id }, i) => [i + 1, () => go({ view: id })])));
  return (
    <nav class="tabs" aria-label="Views">
      {VIEWS.map(({ id, title }, i) => (
        <button
          key={id}
          type="button"
          title={`${title} (${i + 1})`}
          aria-current={id === viewOf(state).id}
          onClick={() => go({ view: id })}
        >
          {title}
        </button>
      ))}
    </nav>
  );
}

function CurrentView() {
  const { client, state } = useSession();
  const { tree, summary } = useProfile();
  const { View, ofOneFunction } = viewOf(state);
  if (tree.weight[0] > 0) {
    return (
      <>
        <View />
        {!ofOneFunction && <Details name={state.get("fn") ?? undefined} />}
      </>
    );
  }
  const filtered = summary.total !== 0 || summary.base?.total;
  return (
    <Notice title={filtered ? "The filters leave nothing" : `No ${summary.sample} in this profile`}>
      {summary.notes?.map((note) => (
        <p key={note}>{note}</p>
      ))}
      {summary.filters && client.live && <WayBack />}
    </Notice>
  );
}

/** Offers to undo what may have left nothing to show. */
function WayBack() {
  const { client, query, go } = useSession();
  const filtered = client.live && FILTERS.some(({ key }) => query.has(key));
  if (query.size === 0) return null;
  const everything = Object.fromEntries([...query.keys()].map((key) => [key, ""]));
  return (
    <button type="button" onClick={() => go(filtered ? NO_FILTERS : everything)}>
      {filtered ? "Clear the filters" : "Start over"}
    </button>
  );
}
