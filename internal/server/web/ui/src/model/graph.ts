// Graphviz only places boxes and arrows. It is given sizes and no names, and the page draws the rest.

import type { Graph as VizGraph } from "@viz-js/viz";

export interface Size {
  width: number;
  height: number;
}

export interface Point {
  x: number;
  y: number;
}

export interface Drawing extends Size {
  /** The centre of each node. */
  nodes: Point[];
  /** SVG path data for each call, and the centre of its label. */
  edges: { line: string; head: string; label: Point }[];
}

/** Graphviz's json0 format. Its y runs upward. */
export interface Placed {
  bb: string;
  objects?: { name: string; pos: string }[];
  edges?: { id: string; pos: string; lp: string }[];
}

const POINTS_PER_INCH = 72;

/** A call, as it is drawn. */
export interface Link {
  caller: number;
  callee: number;
  /** From 0 to 1. It says which calls to keep short and straight. */
  share: number;
  text: string;
}

export function toGraphviz(sizes: Size[], links: Link[]): VizGraph {
  return {
    graphAttributes: { nodesep: 0.22, ranksep: 0.2, nslimit: 4 },
    nodeAttributes: { shape: "box", fixedsize: true, label: "" },
    edgeAttributes: { fontsize: 12 },
    nodes: sizes.map(({ width, height }, i) => ({
      name: String(i),
      attributes: { width: width / POINTS_PER_INCH, height: height / POINTS_PER_INCH },
    })),
    edges: links.map(({ caller, callee, share, text }, i) => ({
      tail: String(caller),
      head: String(callee),
      attributes: { id: i, label: "0".repeat(text.length + 2), weight: 1 + Math.round(share * 100) },
    })),
  };
}

export function fromGraphviz({ bb, objects = [], edges = [] }: Placed): Drawing {
  const [, , width, height] = bb.split(",").map(Number);
  const point = (text: string): Point => {
    const [x, y] = text.replace("e,", "").split(",").map(Number);
    return { x, y: height - y };
  };
  const drawing: Drawing = { width, height, nodes: [], edges: [] };
  for (const { name, pos } of objects) drawing.nodes[Number(name)] = point(pos);
  for (const { id, pos, lp } of edges) {
    const [tip, start, ...curve] = pos.split(/\s+/).map(point);
    const line = `M${pair(start)}C${curve.map(pair).join(" ")}`;
    drawing.edges[Number(id)] = { line, head: arrowhead(curve[curve.length - 1], tip), label: point(lp) };
  }
  return drawing;
}

function arrowhead(base: Point, tip: Point): string {
  const [dx, dy] = [(tip.y - base.y) * 0.45, (base.x - tip.x) * 0.45];
  return `M${pair(tip)}L${pair({ x: base.x + dx, y: base.y + dy })} ${pair({ x: base.x - dx, y: base.y - dy })}Z`;
}

function pair({ x, y }: Point): string {
  return `${x.toFixed(1)},${y.toFixed(1)}`;
}

/** A point of the drawing is shown at point * scale + (x, y). */
export interface Camera extends Point {
  scale: number;
}

export function fitted(drawing: Size, window: Size): Camera {
  const margin = 24;
  const scale = Math.min(
    1.2,
    (window.width - 2 * margin) / drawing.width,
    (window.height - 2 * margin) / drawing.height,
  );
  return centred({ x: drawing.width / 2, y: drawing.height / 2 }, Math.max(scale, 0.02), window);
}

export function centred(on: Point, scale: number, window: Size): Camera {
  return { scale, x: window.width / 2 - on.x * scale, y: window.height / 2 - on.y * scale };
}

/** Zooms so that what is under a point of the window stays there. */
export function zoomed(camera: Camera, factor: number, about: Point): Camera {
  const scale = Math.min(Math.max(camera.scale * factor, 0.02), 4);
  const ratio = scale / camera.scale;
  return { scale, x: about.x - (about.x - camera.x) * ratio, y: about.y - (about.y - camera.y) * ratio };
}
