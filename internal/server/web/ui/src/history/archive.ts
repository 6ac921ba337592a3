import { createContext } from "preact";
import { useContext, useEffect, useState } from "preact/hooks";
import { type Client, Refusal } from "../api/client";
import type { Service, Services } from "../api/history";
import { SECOND } from "../model/time";

/** What a server has, as of one look. */
export interface Listing {
  /** The service that was asked for, or "" for the first. */
  asked: string;
  services: string[];
  /** Absent if the server has none of that name. */
  service?: Service;
  /** How far the server's clock is ahead of the browser's. */
  skew: number;
  failure?: Refusal;
}

/** The chosen service, at the moment that all the page's requests share. */
export interface Archive {
  services: string[];
  service: Service;
  now: number;
  refresh(): void;
}

export const ArchiveContext = createContext<Archive>(undefined as never);

export const useArchive = () => useContext(ArchiveContext);

/** A look is light work, so a server that takes this long over it has stopped. */
const LONGEST_LOOK = 30 * SECOND;

async function look(client: Client, asked: string, cancel: AbortSignal): Promise<Listing> {
  const signal = AbortSignal.any([cancel, AbortSignal.timeout(LONGEST_LOOK)]);
  const get = async (endpoint: string, params = {}) =>
    (await client.get(endpoint, new URLSearchParams(params), signal)).json();
  try {
    const { services, now }: Services = await get("services");
    const skew = Date.parse(now) - Date.now();
    const service = asked || services[0];
    return {
      asked,
      services,
      skew,
      service: services.includes(service) ? await get("service", { service }) : undefined,
    };
  } catch (error) {
    return { asked, services: [], skew: 0, failure: error instanceof Refusal ? error : new Refusal(0, String(error)) };
  }
}

export function useListing(client: Client, service: string): [Listing | undefined, () => void] {
  const [listing, setListing] = useState<Listing>();
  const [looks, setLooks] = useState(0);
  useEffect(() => {
    const stop = new AbortController();
    look(client, service, stop.signal).then((found) => stop.signal.aborted || setListing(found));
    return () => stop.abort();
  }, [client, service, looks]);
  return [listing, () => setLooks((count) => count + 1)];
}

/** How often the page looks again: while it has nothing to show, and while it follows. */
export const WAITING = 2 * SECOND;
export const FOLLOWING = 10 * SECOND;
/** A look cancels the queries under way, so a slow server gets longer to finish them. */
export const FOLLOWING_SLOWLY = 60 * SECOND;

/** Calls `refresh` once the last look, `since`, is that old and the page can be seen. A delay of 0 is never. */
export function useRefreshAfter(delay: number, since: unknown, refresh: () => void) {
  useEffect(() => {
    if (delay === 0) return;
    const timer = setInterval(() => {
      if (document.hidden) return;
      clearInterval(timer);
      refresh();
    }, delay);
    return () => clearInterval(timer);
  }, [delay, since]);
}
