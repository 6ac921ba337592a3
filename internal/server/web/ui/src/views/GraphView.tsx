import { useMemo, useRef, useState } from "preact/hooks";
import { place } from "../api/graphviz";
import { useJSON, useOutcome } from "../api/reply";
import type { FunctionCost, MainFunctions } from "../api/types";
import { Legend } from "../flame/Legend";
import { type CallGraph, callGraph, heaviestFirst } from "../model/calls";
import { plural } from "../model/format";
import { type Drawing, type Point, toGraphviz } from "../model/graph";
import { sides } from "../model/table";
import { press, useFocusOnMount } from "../parts/hooks";
import { IconButton } from "../parts/Icon";
import { Pending } from "../parts/Notice";
import { CostCard, Tooltip } from "../parts/Tooltip";
import { isMatch, useProfile } from "../shell/profile";
import { useStep } from "../shell/Search";
import { useSession } from "../shell/session";
import { useCamera } from "./camera";
import { Arrow, type Card, cardsOf, linksOf, NodeCard } from "./GraphParts";

/** A graph that has been laid out, for a selection. */
interface Scene {
  fn?: string;
  graph: CallGraph;
  cards: Card[];
  links: ReturnType<typeof linksOf>;
  drawing: Drawing;
}

export function GraphView() {
  const { client, query } = useSession();
  const { top } = useProfile();
  const main = useJSON<MainFunctions>(client, "graph", query);
  if (!main.value || !top.value) return <Pending what="the call graph" error={main.error ?? top.error} />;
  return <LaidOut main={main.value} rows={top.value} />;
}

function LaidOut({ main, rows }: { main: MainFunctions; rows: FunctionCost[] }) {
  const { client, query, state } = useSession();
  const profile = useProfile();
  const { tree } = profile;
  const fn = state.get("fn") ?? undefined;
  const graph = useMemo(() => {
    const names = main.nodes.map(({ name }) => name);
    return callGraph(tree, rows, names, fn);
  }, [tree, rows, main, fn]);
  const { value, error } = useOutcome(graph, String(query), async (): Promise<Scene> => {
    const [cards, links] = [cardsOf(graph, profile), linksOf(graph, profile)];
    return { fn, graph, cards, links, drawing: await place(client, toGraphviz(cards, links)) };
  });
  if (!value) return <Pending what="the call graph" error={error} />;
  return (
    <div class="column">
      <Board scene={value} rows={rows} />
      <Legend />
    </div>
  );
}

const PAN = 80; // pixels for a key press

function Board({ scene, rows }: { scene: Scene; rows: FunctionCost[] }) {
  const { graph, cards, links, drawing } = scene;
  const { state, go, adjust } = useSession();
  const profile = useProfile();
  const ref = useRef<HTMLDivElement>(null);
  const fn = state.get("fn") ?? undefined;
  const selected = graph.nodes.findIndex((node) => node.name === fn);
  const places = useMemo(() => new Map(graph.nodes.map(({ name }, i) => [name, drawing.nodes[i]])), [scene]);
  const camera = useCamera(ref, drawing, places, scene.fn);
  const [hover, setHover] = useState<{ name?: string; at: Point }>();

  // A search goes through all its matches, and each is drawn once it is selected.
  useStep((by) => {
    const stops = profile.matches ? heaviestFirst(rows.filter(({ name }) => isMatch(profile, name))) : graph.nodes;
    const next = stops[stops.findIndex(({ name }) => name === fn) + by] ?? stops.at(by > 0 ? 0 : -1);
    if (!next) return;
    adjust({ fn: next.name });
    const point = places.get(next.name);
    if (point) camera.show(point);
  });
  useFocusOnMount();
  const keys = {
    ArrowLeft: () => camera.pan(PAN, 0),
    ArrowRight: () => camera.pan(-PAN, 0),
    ArrowUp: () => camera.pan(0, PAN),
    ArrowDown: () => camera.pan(0, -PAN),
    "+": () => camera.zoom(1.25),
    "=": () => camera.zoom(1.25),
    "-": () => camera.zoom(0.8),
    "0": camera.fit,
  };
  const nodeAt = ({ target }: MouseEvent) =>
    Number((target as Element).closest<SVGElement>(".node")?.dataset.node ?? -1);
  const hovered = graph.nodes.find(({ name }) => name === hover?.name);
  const figure = (name: string, [before, after]: [number, number]) => ({ name, before, after });
  return (
    <div class="board" aria-busy={scene.fn !== fn}>
      <div
        class="graph"
        ref={ref}
        role="application"
        aria-label="Call graph"
        // biome-ignore lint/a11y/noNoninteractiveTabindex: it handles the arrow keys
        tabIndex={0}
        data-primary
        {...camera.handlers}
        onKeyDown={(event) => press(keys, event)}
        onClick={(event) => camera.dragged() || adjust({ fn: graph.nodes[nodeAt(event)]?.name ?? "" })}
        onDblClick={(event) => nodeAt(event) >= 0 && go({ view: "sandwich" })}
        onMouseMove={(event) =>
          setHover({
            name: event.buttons ? undefined : graph.nodes[nodeAt(event)]?.name,
            at: { x: event.clientX, y: event.clientY },
          })
        }
        onMouseLeave={() => setHover(undefined)}
      >
        <svg aria-hidden="true">
          <g transform={camera.transform}>
            {links.map((call, i) => (
              <Arrow
                key={i}
                call={call}
                {...drawing.edges[i]}
                lit={call.caller === selected || call.callee === selected}
              />
            ))}
            {cards.map((card, i) => (
              <NodeCard key={i} index={i} card={card} at={drawing.nodes[i]} selected={i === selected} />
            ))}
          </g>
        </svg>
      </div>
      <Caption scene={scene} all={rows.length} />
      <div class="controls">
        <IconButton icon="plus" label="Zoom in (+)" onClick={keys["+"]} />
        <IconButton icon="minus" label="Zoom out (−)" onClick={keys["-"]} />
        <IconButton icon="fit" label="Show all (0)" onClick={camera.fit} />
      </div>
      {hover && hovered && (
        <Tooltip at={hover.at}>
          <CostCard
            fn={profile.describe(hovered.name)}
            figures={[figure("Total", sides(hovered, "total")), figure("Self", sides(hovered, "self"))]}
          />
        </Tooltip>
      )}
    </div>
  );
}

/** Says what is not drawn. */
function Caption({ scene: { graph, fn }, all }: { scene: Scene; all: number }) {
  const profile = useProfile();
  const { nodes, unseen } = graph;
  const omitted = all - nodes.length;
  const unseenMatches = (profile.matches?.functions ?? 0) - nodes.filter(({ name }) => isMatch(profile, name)).length;
  const sentences = [
    fn !== undefined && !nodes.some(({ name }) => name === fn) && `${fn} has no samples here.`,
    omitted > 0 && `Leaves out ${plural(omitted, "minor function")}, through which dashed calls go.`,
    unseen.callers > 0 && `${unseen.callers} of them call the selection.`,
    unseen.callees > 0 && `The selection calls ${unseen.callees} of them.`,
    unseenMatches > 0 && `The search matches ${unseenMatches} of them; the next match is drawn when you go to it.`,
    "Larger boxes have more self cost.",
  ];
  return <p class="caption muted">{sentences.filter(Boolean).join(" ")}</p>;
}
