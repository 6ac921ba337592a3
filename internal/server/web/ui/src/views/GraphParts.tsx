import type { FunctionCost } from "../api/types";
import { type Call, type CallGraph, sizeOf } from "../model/calls";
import { quantity } from "../model/format";
import type { Drawing, Link, Point, Size } from "../model/graph";
import { peak, sides } from "../model/table";
import { trend } from "../parts/Tooltip";
import { costText, figureText, isMatch, type Profile, showsChanges, useProfile } from "../shell/profile";

/** The box of a function. */
export interface Card extends Size {
  node: FunctionCost;
  title: string;
  lines: string[];
  /** It grows with self cost. */
  scale: number;
}

const MAX_TITLE = 44;
const LINE = 15; // pixels, before scaling
const PADDING = 10;

export function cardsOf({ nodes }: CallGraph, profile: Profile): Card[] {
  const pen = document.createElement("canvas").getContext("2d") as CanvasRenderingContext2D;
  const { fontFamily } = getComputedStyle(document.body);
  const measure = (text: string, font: string) => {
    pen.font = `${font} ${fontFamily}`;
    return pen.measureText(text).width;
  };
  const write = (cost: [number, number]) => costText(profile, ...cost);
  const most = peak(nodes, "self") || 1;
  return nodes.map((node) => {
    const { short } = profile.describe(node.name);
    const title = short.length > MAX_TITLE ? `…${short.slice(1 - MAX_TITLE)}` : short;
    const self = peak([node], "self");
    const lines = [`total ${write(sides(node, "total"))}`, ...(self > 0 ? [`self ${write(sides(node, "self"))}`] : [])];
    const scale = 1 + 0.7 * Math.sqrt(self / most);
    const width = Math.max(measure(title, "600 13px"), ...lines.map((line) => measure(line, "12px"))) + 2 * PADDING;
    return { node, title, lines, scale, width: width * scale, height: ((lines.length + 1) * LINE + PADDING) * scale };
  });
}

export function linksOf({ calls }: CallGraph, profile: Profile): (Call & Link)[] {
  const { compared, unit } = profile;
  const most = Math.max(...calls.map(sizeOf)) || 1;
  return calls.map((call) => {
    const text = `${compared ? `${quantity(call.before, unit)} → ` : ""}${figureText(profile, call.after)}`;
    return { ...call, share: sizeOf(call) / most, text };
  });
}

export function NodeCard({ index, card, at, selected }: { index: number; card: Card; at: Point; selected: boolean }) {
  const profile = useProfile();
  const { node, title, lines, scale } = card;
  const { palette, describe } = profile;
  const [width, height] = [card.width / scale, card.height / scale];
  const fill = showsChanges(profile)
    ? palette.ofChange(...sides(node, "total"))
    : palette.ofPackage(describe(node.name).package);
  const top = -height / 2 + LINE + 2;
  return (
    <g
      class={`node ${selected ? "selected" : ""} ${isMatch(profile, node.name) ? "" : "faint"}`}
      data-node={index}
      transform={`translate(${at.x} ${at.y}) scale(${scale})`}
    >
      <rect x={-width / 2} y={-height / 2} width={width} height={height} rx={5} fill={fill} />
      <text class="title" y={top}>
        {title}
      </text>
      {lines.map((line, i) => (
        <text key={line} y={top + (i + 1) * LINE}>
          {line}
        </text>
      ))}
    </g>
  );
}

type ArrowProps = Drawing["edges"][number] & { call: Call & Link; lit: boolean };

export function Arrow({ call, line, head, label, lit }: ArrowProps) {
  const profile = useProfile();
  const { before, after, share } = call;
  const width = 1 + 4 * Math.sqrt(share);
  return (
    <g
      class={`call ${lit ? "lit" : ""} ${showsChanges(profile) ? trend(before, after) : ""}`}
      data-caller={call.caller}
      data-callee={call.callee}
      style={{ "--share": Math.sqrt(share) }}
    >
      <path d={line} fill="none" stroke-width={width} stroke-dasharray={call.indirect ? "6 4" : undefined} />
      <path d={head} stroke-width={width / 2} />
      <text x={label.x + width} y={label.y + 4}>
        {call.text}
      </text>
    </g>
  );
}
