import { useRef, useState } from "preact/hooks";
import { place } from "../api/graphviz";
import { useOutcome } from "../api/reply";
import type { Graph } from "../api/types";
import { Legend } from "../flame/Legend";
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
import { Arrow, type Card, cardsOf, NodeCard, sharesOf } from "./GraphParts";

export function GraphView() {
  const { client, query } = useSession();
  const profile = useProfile();
  const { value, error } = useOutcome(profile.tree, String(query), async (signal) => {
    const graph: Graph = await (await client.get("graph", query, signal)).json();
    const cards = cardsOf(graph, profile);
    const shares = sharesOf(graph);
    return { graph, cards, shares, drawing: await place(client, toGraphviz(cards, graph.calls, shares)) };
  });
  if (!value) return <Pending what="the call graph" error={error} />;
  return (
    <div class="column">
      <Board {...value} />
      <Legend />
    </div>
  );
}

const PAN = 80; // pixels for a key press

function Board({ graph, cards, shares, drawing }: { graph: Graph; cards: Card[]; shares: number[]; drawing: Drawing }) {
  const { state, go, adjust } = useSession();
  const profile = useProfile();
  const ref = useRef<HTMLDivElement>(null);
  const selected = graph.nodes.findIndex((node) => node.name === state.get("fn"));
  const camera = useCamera(ref, drawing, drawing.nodes[selected] ?? drawing.nodes[0] ?? { x: 0, y: 0 });
  const [hover, setHover] = useState<{ node: number; at: Point }>();

  useStep((by) => {
    const stops = [...cards.keys()].filter((i) => isMatch(profile, graph.nodes[i].name));
    const next = stops[stops.indexOf(selected) + by] ?? stops.at(by > 0 ? 0 : -1);
    if (next === undefined) return;
    adjust({ fn: graph.nodes[next].name });
    camera.show(drawing.nodes[next]);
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
  const hovered = hover && graph.nodes[hover.node];
  const figure = (name: string, [before, after]: [number, number]) => ({ name, before, after });
  return (
    <div class="board">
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
          setHover({ node: event.buttons ? -1 : nodeAt(event), at: { x: event.clientX, y: event.clientY } })
        }
        onMouseLeave={() => setHover(undefined)}
      >
        <svg aria-hidden="true">
          <g transform={camera.transform}>
            {graph.calls.map((call, i) => (
              <Arrow
                key={i}
                call={call}
                share={shares[i]}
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
      <p class="caption muted">
        {graph.omitted > 0 && `Leaves out ${plural(graph.omitted, "minor function")}, through which dashed calls go. `}
        Larger boxes have more self cost.
      </p>
      <div class="controls">
        <IconButton icon="plus" label="Zoom in (+)" onClick={keys["+"]} />
        <IconButton icon="minus" label="Zoom out (−)" onClick={keys["-"]} />
        <IconButton icon="fit" label="Show all (0)" onClick={camera.fit} />
      </div>
      {hovered && (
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
