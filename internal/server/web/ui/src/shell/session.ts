import { createContext } from "preact";
import { useContext, useEffect, useMemo, useState } from "preact/hooks";
import type { Client } from "../api/client";
import { type Changes, changed, queryOf } from "../model/state";

/** The page's state, which is its URL, and the way to the data. */
export interface Session {
  client: Client;
  state: URLSearchParams;
  /** The part of the state that the server needs. */
  query: URLSearchParams;
  /** Where a server has the query's profiles, its URL, quoted for a shell. */
  source?: string;
  /** Whether `whet explain` takes that source. */
  explainable?: boolean;
  /** What to know before filtering by a label. */
  labelNote?: string;
  /** Makes a change that Back undoes. */
  go(changes: Changes): void;
  /** Makes a change too small for the history. */
  adjust(changes: Changes): void;
}

export const SessionContext = createContext<Session>(undefined as never);

export const useSession = () => useContext(SessionContext);

/** Browsers refuse a flood of changes to the URL, such as a held key makes. */
const ADJUST_DELAY = 150;

export function useNewSession(client: Client): Session {
  const [state, setState] = useState(() => new URLSearchParams(location.search));
  const navigation = useMemo(() => navigator(setState), []);
  useEffect(() => {
    addEventListener("popstate", navigation.restore);
    return () => removeEventListener("popstate", navigation.restore);
  }, [navigation]);
  return useMemo(() => ({ client, state, query: queryOf(state), ...navigation }), [client, state, navigation]);
}

function navigator(show: (state: URLSearchParams) => void) {
  let state = new URLSearchParams(location.search);
  let timer: ReturnType<typeof setTimeout> | undefined;
  const address = () => location.pathname + (state.size > 0 ? `?${state}` : "");
  const flush = () => history.replaceState(null, "", address());
  function set(next: URLSearchParams) {
    clearTimeout(timer);
    state = next;
    show(next);
  }
  return {
    go(changes: Changes) {
      const [before, next] = [state, changed(state, changes)];
      flush();
      set(next);
      if (sorted(next) !== sorted(before)) history.pushState(null, "", address());
    },
    adjust(changes: Changes) {
      set(changed(state, changes));
      timer = setTimeout(flush, ADJUST_DELAY);
    },
    restore: () => set(new URLSearchParams(location.search)),
  };
}

function sorted(state: URLSearchParams): string {
  const copy = new URLSearchParams(state);
  copy.sort();
  return String(copy);
}
