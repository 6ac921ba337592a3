import type { Palette } from "../model/colors";
import type { Frame } from "../model/frame";
import type { Box } from "../model/layout";
import type { Func } from "../model/tree";

export const ROW = 20; // pixels
const PADDING = 5;
const FONT_SIZE = 11.5;
const ROOT: Func = { name: "all", short: "all", package: "" };

export function functionOf(frame: Frame): Func {
  return frame.walk.tree.functions[frame.fn] ?? ROOT;
}

export interface Scene {
  rows: Box[][];
  zoom: Frame;
  /** Returns the top of a row in the canvas. */
  top(depth: number): number;
  width: number;
  height: number;
  density: number;
  palette: Palette;
  compared: boolean;
  /** The figures are themselves changes. */
  signed: boolean;
  /** The functions that a search matches, if there is one. */
  marked?: Uint8Array;
  /** Returns what follows the name of a wide frame. */
  figure(frame: Frame): string;
  selected?: Frame;
  /** The function whose frames are all outlined. */
  outlined?: number;
}

export function paint(canvas: HTMLCanvasElement, scene: Scene) {
  const { width, height, density } = scene;
  canvas.width = Math.round(width * density);
  canvas.height = Math.round(height * density);
  canvas.style.width = `${canvas.width / density}px`;
  canvas.style.height = `${canvas.height / density}px`;
  const pen = canvas.getContext("2d") as CanvasRenderingContext2D;
  pen.scale(density, density);
  pen.font = `${FONT_SIZE}px ${getComputedStyle(canvas).fontFamily}`;
  const snap = (at: number) => Math.round(at * density) / density;
  for (const [depth, row] of scene.rows.entries()) {
    const y = snap(scene.top(depth));
    if (y + 2 * ROW < 0 || y - ROW > height) continue;
    for (const { frame, x, width, rest } of row) {
      if (rest && rest.width >= 1) {
        pen.fillStyle = scene.palette.faint;
        pen.fillRect(snap(rest.x), snap(scene.top(depth + 1)), snap(rest.width), snap(ROW - 1));
      }
      const gap = width > 2.5 ? snap(1) : 0;
      paintFrame(pen, scene, frame, new DOMRect(snap(x), y, snap(x + width) - snap(x) - gap, snap(ROW - 1)));
    }
  }
}

function paintFrame(pen: CanvasRenderingContext2D, scene: Scene, frame: Frame, box: DOMRect) {
  const { palette, marked } = scene;
  const faint = marked !== undefined && !marked[frame.fn];
  pen.globalAlpha = frame.depth < scene.zoom.depth ? 0.45 : 1;
  pen.fillStyle = faint ? palette.faint : fill(scene, frame);
  pen.fillRect(box.x, box.y, box.width, box.height);
  pen.globalAlpha = 1;
  pen.fillStyle = faint ? palette.faintText : palette.text;
  if (box.width > 24) paintLabel(pen, scene, frame, box);

  // In a comparison, a match that did not change is as grey as what does not match.
  const outlined =
    frame.fn === scene.outlined || ((scene.compared || scene.signed) && marked?.[frame.fn] === 1 && box.width > 4);
  const edge = frame === scene.selected ? 2 : Number(outlined);
  if (edge === 0) return;
  pen.lineWidth = edge;
  pen.strokeStyle = palette.outline;
  pen.strokeRect(box.x + edge / 2, box.y + edge / 2, box.width - edge, box.height - edge);
}

function fill({ palette, compared, signed, marked }: Scene, frame: Frame): string {
  if (compared) return palette.ofChange(frame.before, frame.after);
  // The weight is the falls and the rises added up, and the figure their balance.
  if (signed) return palette.ofChange((frame.weight - frame.after) / 2, (frame.weight + frame.after) / 2);
  if (marked) return palette.match;
  return frame.fn < 0 ? palette.neutral : palette.ofPackage(functionOf(frame).package);
}

function paintLabel(pen: CanvasRenderingContext2D, scene: Scene, frame: Frame, box: DOMRect) {
  const room = box.width - 2 * PADDING;
  const baseline = box.y + 13.5;
  const { short } = functionOf(frame);
  const label = fit(pen, short, room);
  pen.fillText(label, box.x + PADDING, baseline);
  if (label !== short) return;
  const figure = scene.figure(frame);
  const width = pen.measureText(figure).width;
  if (pen.measureText(label).width + width + 2 * PADDING > room) return;
  pen.globalAlpha = 0.72;
  pen.fillText(figure, box.right - PADDING - width, baseline);
  pen.globalAlpha = 1;
}

/** Drops the package first, since the colour tells it, and then the end. */
function fit(pen: CanvasRenderingContext2D, name: string, room: number): string {
  if (pen.measureText(name).width <= room) return name;
  const bare = name.slice(name.indexOf(".") + 1).replace(/^\(\*(.+?)\)/, "$1");
  const width = pen.measureText(bare).width;
  if (width <= room) return bare;
  for (let length = Math.floor((bare.length * room) / width); length > 1; length--) {
    const label = `${bare.slice(0, length)}…`;
    if (pen.measureText(label).width <= room) return label;
  }
  return "";
}
