import type { Frame } from "./frame";

/** Where a frame is drawn, in CSS pixels. */
export interface Box {
  frame: Frame;
  x: number;
  width: number;
  /** Where the children that are too narrow to draw lie, all together. */
  rest?: { x: number; width: number };
}

/** Narrower frames are not laid out. */
const MIN_WIDTH = 1;

/** Returns the boxes of each depth, from left to right. The zoomed frame and its ancestors fill the width. */
export function layOut(zoom: Frame, width: number): Box[][] {
  const rows: Box[][] = zoom.path.map((frame) => [{ frame, x: 0, width }]);
  const scale = zoom.weight > 0 ? width / zoom.span : 0;
  for (;;) {
    const row = rows[rows.length - 1].flatMap((box) => childBoxes(box, scale));
    if (row.length === 0) return rows;
    rows.push(row);
  }
}

function childBoxes(parent: Box, scale: number): Box[] {
  const boxes: Box[] = [];
  let x = parent.x;
  for (const frame of parent.frame.children) {
    const width = frame.weight * scale;
    if (width >= MIN_WIDTH) {
      boxes.push({ frame, x, width });
    } else {
      parent.rest ??= { x, width: 0 };
      parent.rest.width += width;
    }
    x += width;
  }
  return boxes;
}

export function boxAt(rows: Box[][], depth: number, x: number): Box | undefined {
  return rows[depth]?.find((box) => x >= box.x && x < box.x + box.width);
}

export type Direction = "parent" | "child" | "left" | "right";

/** Returns the drawn frame next to one, or that one if there is none. */
export function neighbour(rows: Box[][], from: Frame, direction: Direction): Frame {
  if (direction === "parent") return from.parent ?? from;
  if (direction === "child") return rows[from.depth + 1]?.find((box) => box.frame.parent === from)?.frame ?? from;
  const row = rows[from.depth] ?? [];
  const index = row.findIndex((box) => box.frame === from);
  return row[index + (direction === "left" ? -1 : 1)]?.frame ?? from;
}

/** The least share of the width at which a frame is easy to see. */
const READABLE = 0.05;

/** Returns the widest zoom that shows a frame well. */
export function zoomToShow(frame: Frame): Frame {
  return frame.path.find((ancestor) => frame.weight >= ancestor.weight * READABLE) ?? frame;
}
