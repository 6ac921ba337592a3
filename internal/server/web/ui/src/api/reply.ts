import { useEffect, useState } from "preact/hooks";
import { type Client, Refusal } from "./client";

/** Work in progress has neither a value nor an error. */
export interface Outcome<T> {
  value?: T;
  error?: string;
  /** Of the reply that was the error. */
  status?: number;
}

/**
 * Runs work afresh whenever the key changes, and never returns the outcome of an earlier key.
 * It also does when the source changes, and then the old outcome stays until the new one is in.
 */
export function useOutcome<T>(source: unknown, key: unknown, work: (signal: AbortSignal) => Promise<T>): Outcome<T> {
  const [done, setDone] = useState<Outcome<T> & { key?: unknown }>({});
  // The key stands for the work.
  useEffect(() => {
    const stop = new AbortController();
    const finish = (outcome: Outcome<T>) => stop.signal.aborted || setDone({ ...outcome, key });
    work(stop.signal).then(
      (value) => finish({ value }),
      (error) =>
        finish({
          error: error instanceof Error ? error.message : String(error),
          status: error instanceof Refusal ? error.status : undefined,
        }),
    );
    return () => stop.abort();
  }, [source, key]);
  return done.key === key ? done : {};
}

export function useJSON<T>(client: Client, endpoint: string, params: URLSearchParams): Outcome<T> {
  return useOutcome(client, `${endpoint}?${params}`, async (signal) =>
    (await client.get(endpoint, params, signal)).json(),
  );
}
