import type * as Viz from "@viz-js/viz";
import { type Drawing, fromGraphviz, type Placed } from "../model/graph";
import type { Client } from "./client";

declare global {
  interface Window {
    Viz?: typeof Viz;
  }
}

/** Lays out a graph. Graphviz is large, so it is loaded only now. */
export async function place(client: Client, graph: Viz.Graph): Promise<Drawing> {
  if (!window.Viz) await loadScript(await client.graphviz());
  const viz = await (window.Viz as typeof Viz).instance();
  return fromGraphviz(JSON.parse(viz.renderString(graph, { format: "json0" })) as Placed);
}

function loadScript(src: string): Promise<unknown> {
  return new Promise((onload, fail) => {
    const onerror = () => fail(new Error("Graphviz did not load; is the server still running?"));
    document.head.append(Object.assign(document.createElement("script"), { src, onload, onerror }));
  });
}
