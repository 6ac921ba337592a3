import type { Catalog } from "./types";

/** Where replies come from: a server, or the page itself. */
export interface Client {
  /** Whether there is a server, which filters need. */
  live: boolean;
  get(endpoint: string, params: URLSearchParams, signal?: AbortSignal): Promise<Response>;
  /** Returns the address of the script that lays out graphs. */
  graphviz(): Promise<string>;
}

/** A reply that is an error, or with status 0, none at all. */
export class Refusal extends Error {
  readonly status: number;

  constructor(status: number, message: string) {
    super(message);
    this.status = status;
  }
}

/** The page's own address has no password in this form, which fetch would refuse. */
export const pageAddress = () => location.origin + location.pathname;

/** What senders and commands call this server. */
export const serverAddress = () => pageAddress().replace(/\/$/, "");

export const liveClient: Client = {
  live: true,
  async get(endpoint, params, signal) {
    const reply = await fetch(new URL(`api/v1/${endpoint}?${params}`, pageAddress()), { signal }).catch(() => {
      throw new Refusal(0, "the server does not answer; start it again, and reload this page");
    });
    if (!reply.ok)
      throw new Refusal(reply.status, (await reply.text()).trim() || `the server answered ${reply.status}`);
    return reply;
  },
  graphviz: async () => "viz.js",
};

/** What `whet view --html` puts in the page. Bodies are gzipped, then in base 64. */
export interface Saved {
  catalog: Catalog;
  views: SavedView[];
  graphviz: string;
}

interface SavedView {
  subject: string;
  sample: string;
  default?: boolean;
  /** By endpoint, or by endpoint, a space and a function. */
  replies: Record<string, { body?: string; error?: string }>;
}

export function savedClient(saved: Saved): Client {
  return {
    live: false,
    async get(endpoint, params) {
      if (endpoint === "subjects") return Response.json(saved.catalog);
      const replies = findView(saved, params)?.replies ?? {};
      const reply = replies[`${endpoint} ${params.get("function")}`] ?? replies[endpoint];
      if (!reply?.body) throw new Error(reply?.error ?? "this saved page does not hold that; run whet view to see it");
      return unpack(reply.body);
    },
    async graphviz() {
      const script = await unpack(saved.graphviz).arrayBuffer();
      return URL.createObjectURL(new Blob([script], { type: "text/javascript;charset=utf-8" }));
    },
  };
}

function findView({ views }: Saved, params: URLSearchParams): SavedView | undefined {
  const subject = params.get("subject") ?? views[0]?.subject;
  const sample = params.get("sample");
  return views.find((view) => view.subject === subject && (sample === null ? view.default : view.sample === sample));
}

function unpack(base64: string): Response {
  const text = atob(base64);
  const bytes = new Uint8Array(text.length);
  for (let i = 0; i < text.length; i++) bytes[i] = text.charCodeAt(i);
  return new Response(new Blob([bytes]).stream().pipeThrough(new DecompressionStream("gzip")));
}
