import type { ComponentChildren, FunctionComponent } from "preact";
import { useEffect, useState } from "preact/hooks";
import { useJSON } from "../api/reply";
import type { Summary } from "../api/types";
import { FILTERS, NO_FILTERS } from "../model/state";
import { useKeys, useLast } from "../parts/hooks";
import { Icon, IconButton } from "../parts/Icon";
import { Notice, Pending } from "../parts/Notice";
import { Details } from "./Details";
import { Downloads } from "./Downloads";
import { FilterChips, FilterForm } from "./Filters";
import { Help, type KeyGroups } from "./Help";
import { Logo } from "./Logo";
import { Overview } from "./Overview";
import { ProfileContext, useLoadedProfile, useProfile } from "./profile";
import { Search } from "./Search";
import { useSession } from "./session";
import { useTheme } from "./theme";
import { type Tab, viewOf } from "./views";

/** What `whet view` and `whet serve` each bring to the page. */
interface PageProps {
  views: Tab[];
  Pickers: FunctionComponent<{ summary?: Summary }>;
  /** Stands in for the views where the server has no such profile. It falls back on its children. */
  Missing?: FunctionComponent<{ children: ComponentChildren }>;
  /** The parameters that "Start over" keeps. */
  home?: string[];
  keys?: KeyGroups;
  /** They go below the header. */
  children?: ComponentChildren;
}

const NOT_FOUND = 404;

export function Page({ views, Pickers, Missing, home, keys, children }: PageProps) {
  const { client, query, state } = useSession();
  const theme = useTheme();
  const reply = useJSON<Summary>(client, "summary", query);
  const profile = useLoadedProfile(reply.value, theme.dark);
  const summary = useLast(reply.value); // so that the pickers outlast a bad query
  const [helping, setHelping] = useState(false);
  const [filtering, setFiltering] = useState(false);
  const error = reply.error ?? profile.error;
  const tab = viewOf(views, state);
  const pending = (
    <Pending what="the profile" error={error}>
      <WayBack home={home} />
    </Pending>
  );
  const content = tab.standalone ? <tab.View /> : Missing && reply.status === NOT_FOUND && <Missing>{pending}</Missing>;
  useKeys({ "?": () => setHelping(true), t: theme.toggle, f: () => setFiltering(!filtering) });
  useEffect(() => {
    if (summary) document.title = `${summary.name} · ${summary.sample} · whet`;
  }, [summary]);
  return (
    <>
      <header>
        <Logo />
        <Pickers summary={summary} />
        {!client.live && (
          <span class="tag" title="Filters need the server. Run whet view without --html for them.">
            Saved page
          </span>
        )}
        <Downloads summary={summary} />
        <IconButton icon={theme.dark ? "sun" : "moon"} label="Light or dark (t)" onClick={theme.toggle} />
        <IconButton icon="keyboard" label="Keys (?)" onClick={() => setHelping(true)} />
      </header>
      {children}
      <Overview summary={error === undefined ? summary : undefined} stale={!reply.value} />
      <div class="toolbar">
        <Tabs views={views} />
        <Search profile={profile.value} />
        <button type="button" aria-pressed={filtering} title="Filters (f)" onClick={() => setFiltering(!filtering)}>
          <Icon name="filter" />
          Filters
        </button>
      </div>
      {filtering && <FilterForm summary={summary} onClose={() => setFiltering(false)} />}
      {!filtering && <FilterChips summary={summary} />}
      <main>
        {content ||
          (profile.value ? (
            <ProfileContext.Provider value={profile.value}>
              <CurrentView tab={tab} />
            </ProfileContext.Provider>
          ) : (
            pending
          ))}
      </main>
      {helping && <Help more={keys} onClose={() => setHelping(false)} />}
    </>
  );
}

function Tabs({ views }: { views: Tab[] }) {
  const { state, go } = useSession();
  useKeys(Object.fromEntries(views.map(({ id }, i) => [i + 1, () => go({ view: id })])));
  return (
    <nav class="tabs" aria-label="Views">
      {views.map(({ id, title }, i) => (
        <button
          key={id}
          type="button"
          title={`${title} (${i + 1})`}
          aria-current={id === viewOf(views, state).id}
          onClick={() => go({ view: id })}
        >
          {title}
        </button>
      ))}
    </nav>
  );
}

function CurrentView({ tab: { View, ofOneFunction } }: { tab: Tab }) {
  const { client, state } = useSession();
  const { tree, summary } = useProfile();
  const isOneSided = tree.weight[0] > 0 && (summary.excluded || summary.base?.excluded);
  if (tree.weight[0] > 0 && !isOneSided) {
    return (
      <>
        <View />
        {!ofOneFunction && <Details name={state.get("fn") ?? undefined} />}
      </>
    );
  }
  const filtered = summary.total !== 0 || summary.base?.total;
  const side = isOneSided ? ` of ${summary.excluded ? "After" : "Before"}` : "";
  return (
    <Notice title={filtered ? `The filters leave nothing${side}` : `No ${summary.sample} in this profile`}>
      {isOneSided && <p>So there is nothing to compare. Loosen them, or search for the function instead.</p>}
      {summary.notes?.map((note) => (
        <p key={note}>{note}</p>
      ))}
      {summary.filters && client.live && <WayBack />}
    </Notice>
  );
}

/** Offers to undo what may have left nothing to show. */
function WayBack({ home = [] }: { home?: string[] }) {
  const { client, query, go } = useSession();
  const filtered = client.live && FILTERS.some(({ key }) => query.has(key));
  const chosen = [...query.keys()].filter((key) => !home.includes(key));
  if (chosen.length === 0) return null;
  const everything = Object.fromEntries(chosen.map((key) => [key, ""]));
  return (
    <button type="button" onClick={() => go(filtered ? NO_FILTERS : everything)}>
      {filtered ? "Clear the filters" : "Start over"}
    </button>
  );
}
