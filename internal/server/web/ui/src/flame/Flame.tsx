import { useLayoutEffect, useMemo, useRef, useState } from "preact/hooks";
import { change } from "../model/format";
import type { Frame } from "../model/frame";
import type { Point } from "../model/graph";
import { boxAt, type Direction, layOut, neighbour } from "../model/layout";
import { press, reveal, useSize } from "../parts/hooks";
import { CostCard, type Figure, Tooltip } from "../parts/Tooltip";
import { figureText, useProfile } from "../shell/profile";
import { functionOf, paint, ROW } from "./paint";

interface Props {
  label: string;
  zoom: Frame;
  selected?: Frame;
  /** A function to outline, wherever it is. */
  chosen?: number;
  /** The root is at the bottom. */
  rising?: boolean;
  /** It takes the keyboard when its view appears. */
  primary?: boolean;
  /** Dim what the search does not match. */
  searched?: boolean;
  onZoom(frame: Frame): void;
  onSelect(frame: Frame): void;
}

/** A flame graph. The canvas is the size of the window onto it, whatever the depth. */
export function Flame({ label, zoom, selected, chosen, rising, primary, searched, onZoom, onSelect }: Props) {
  const { palette, compared, signed, matches, unit } = useProfile();
  const scroller = useRef<HTMLDivElement>(null);
  const canvas = useRef<HTMLCanvasElement>(null);
  const size = useSize(scroller);
  const [, setScrolled] = useState(0);
  const [pointer, setPointer] = useState<Point>();
  const [byKeyboard, setByKeyboard] = useState(false);
  const rows = useMemo(() => layOut(zoom, size.width), [zoom, size.width]);
  const fullHeight = Math.max((rows.length + 1) * ROW, size.height);
  const rowTop = (depth: number) => (rising ? fullHeight - (depth + 1) * ROW : depth * ROW);
  const element = () => scroller.current as HTMLElement;

  function frameAt({ x, y }: Point): Frame | undefined {
    const { left, top } = element().getBoundingClientRect();
    const down = y - top + element().scrollTop;
    return boxAt(rows, Math.floor((rising ? fullHeight - down : down) / ROW), x - left)?.frame;
  }

  function corner(frame: Frame): Point | undefined {
    const box = rows[frame.depth]?.find((box) => box.frame === frame);
    const { left, top } = element().getBoundingClientRect();
    return box && { x: left + box.x, y: top + rowTop(frame.depth) - element().scrollTop + ROW / 2 };
  }

  // Only a new zoom or size moves the window.
  useLayoutEffect(() => {
    const context = zoom.depth * ROW < size.height / 2 ? zoom.depth : 2;
    const edge = rowTop(zoom.depth - context);
    element().scrollTop = rising ? edge + ROW - size.height : edge;
  }, [zoom, size.height]);

  // Only a new selection moves the window.
  useLayoutEffect(() => {
    if (selected && size.height > 0) reveal(element(), rowTop(selected.depth) - ROW, rowTop(selected.depth) + 2 * ROW);
  }, [selected, zoom]);

  const hovered = pointer && frameAt(pointer);
  useLayoutEffect(() => {
    const { scrollTop } = element();
    const top = (depth: number) => rowTop(depth) - scrollTop;
    const figure = ({ before, after }: Frame) =>
      compared ? change(before, after) : figureText({ signed, unit }, after);
    const marked = searched ? matches?.marked : undefined;
    const outlined = hovered?.fn ?? chosen;
    const scene = { ...size, rows, zoom, top, palette, compared, signed, marked, figure, selected, outlined };
    paint(canvas.current as HTMLCanvasElement, scene);
    if (size.width > 0) element().dataset.painted = functionOf(zoom).name;
  });

  const move = (direction: Direction) => () => onSelect(selected ? neighbour(rows, selected, direction) : zoom);
  const keys = {
    ArrowUp: move(rising ? "child" : "parent"),
    ArrowDown: move(rising ? "parent" : "child"),
    ArrowLeft: move("left"),
    ArrowRight: move("right"),
    Enter: () => selected && onZoom(selected),
    Backspace: () => zoom.parent && onZoom(zoom.parent),
    "0": () => onZoom(zoom.path[0]),
  };
  const described = byKeyboard ? selected : hovered;
  const at = byKeyboard ? selected && corner(selected) : pointer;
  return (
    <div
      class="flame"
      ref={scroller}
      role="application"
      aria-label={label}
      // biome-ignore lint/a11y/noNoninteractiveTabindex: it handles the arrow keys
      tabIndex={0}
      data-primary={primary}
      onScroll={() => setScrolled(element().scrollTop)}
      onBlur={() => setByKeyboard(false)}
      onKeyDown={(event) => {
        setByKeyboard(event.key.startsWith("Arrow"));
        setPointer(undefined);
        press(keys, event);
      }}
    >
      <div style={{ height: `${fullHeight}px` }}>
        <canvas
          ref={canvas}
          class={hovered && "pointing"}
          onMouseMove={(event) => {
            setByKeyboard(false);
            setPointer({ x: event.clientX, y: event.clientY });
          }}
          onMouseLeave={() => setPointer(undefined)}
          onClick={(event) => {
            const frame = frameAt({ x: event.clientX, y: event.clientY });
            setPointer(undefined);
            if (frame) onZoom(frame);
          }}
        />
      </div>
      {described && at && (
        <Tooltip at={at}>
          <CostCard fn={functionOf(described)} figures={figuresOf(described)} />
        </Tooltip>
      )}
    </div>
  );
}

function figuresOf(frame: Frame): Figure[] {
  const { before, after, self, walk, depth } = frame;
  if (self) {
    return [
      { name: "Total", before, after },
      { name: "Self", ...self },
    ];
  }
  if (depth === 0) return [{ name: "Total", before, after }];
  const isLeaf = walk.upward && depth === 1 && frame.path[0].fn < 0;
  return [{ name: isLeaf ? "Self" : "By this path", before, after }];
}
