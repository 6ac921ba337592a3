import { useMemo, useState } from "preact/hooks";
import type { Client } from "../api/client";
import { SECOND } from "../model/time";

/** Half the time between looks in Live, so that the page says so before it would have changed. */
const PATIENCE = 5 * SECOND;

/** Returns a client, and while the server keeps one of its requests waiting too long, when that was sent. */
export function useWatchedClient(plain: Client): { client: Client; silentSince?: number } {
  const [silentSince, setSilentSince] = useState<number>();
  const client = useMemo((): Client => {
    const overdue = new Set<object>();
    return {
      ...plain,
      async get(endpoint, params, signal) {
        const request = { sent: Date.now() };
        const timer = setTimeout(() => {
          overdue.add(request);
          setSilentSince((since) => since ?? request.sent);
        }, PATIENCE);
        try {
          return await plain.get(endpoint, params, signal);
        } finally {
          clearTimeout(timer);
          overdue.delete(request);
          // One that was cancelled shows nothing of the server.
          if (overdue.size === 0 && !signal?.aborted) setSilentSince(undefined);
        }
      },
    };
  }, [plain]);
  return { client, silentSince };
}
