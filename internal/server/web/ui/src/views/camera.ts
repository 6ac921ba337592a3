import type { RefObject } from "preact";
import { useLayoutEffect, useRef, useState } from "preact/hooks";
import { type Camera, centred, fitted, type Point, type Size, zoomed } from "../model/graph";
import { useSize } from "../parts/hooks";

/** Below this, names are too small to read. */
const LEGIBLE = 0.7;
/** A pointer that moves less than this many pixels has clicked, not dragged. */
const SLACK = 4;

/** The centre of each function's box, the heaviest first. */
type Places = Map<string, Point>;

/**
 * Pans and zooms a drawing in a window. It starts with all in sight, or if that is too small to read, at the
 * selection. When the drawing changes, the selection, or else the last one, stays where it was in the window.
 */
export function useCamera(window: RefObject<HTMLElement | null>, drawing: Size, places: Places, selected?: string) {
  const start = places.get(selected ?? "") ?? [...places.values()][0] ?? { x: 0, y: 0 };
  const size = useSize(window);
  const [moved, setCamera] = useState<Camera>();
  const all = fitted(drawing, size);
  const camera = moved ?? (all.scale >= LEGIBLE ? all : opening(drawing, start, size));
  const drag = useRef<{ from: Point; camera: Camera; far: boolean } | undefined>(undefined);
  const pan = (x: number, y: number) => setCamera({ ...camera, x: camera.x + x, y: camera.y + y });

  const last = useRef({ places, selected, camera });
  useLayoutEffect(() => {
    const was = last.current;
    last.current = { places, selected, camera };
    const anchor = selected ?? was.selected;
    if (was.places === places || anchor === undefined) return;
    const [from, to] = [was.places.get(anchor), places.get(anchor)];
    const { x, y, scale } = was.camera;
    setCamera(from && to && { scale, x: x + (from.x - to.x) * scale, y: y + (from.y - to.y) * scale });
  });

  useLayoutEffect(() => {
    const element = window.current as HTMLElement;
    function wheel(event: WheelEvent) {
      event.preventDefault();
      const { left, top } = element.getBoundingClientRect();
      const speed = event.ctrlKey ? 0.01 : 0.002; // a pinch comes with ctrlKey, in small steps
      const factor = Math.min(Math.max(Math.exp(-event.deltaY * speed), 0.75), 1.33);
      setCamera(zoomed(camera, factor, { x: event.clientX - left, y: event.clientY - top }));
    }
    element.addEventListener("wheel", wheel, { passive: false });
    return () => element.removeEventListener("wheel", wheel);
  });

  return {
    transform: `translate(${camera.x} ${camera.y}) scale(${camera.scale})`,
    pan,
    fit: () => setCamera(all),
    zoom: (factor: number) => setCamera(zoomed(camera, factor, { x: size.width / 2, y: size.height / 2 })),
    show: (point: Point) => setCamera(centred(point, Math.max(camera.scale, LEGIBLE), size)),
    dragged: () => drag.current?.far ?? false,
    handlers: {
      onPointerDown(event: PointerEvent) {
        drag.current = { from: { x: event.clientX, y: event.clientY }, camera, far: false };
      },
      onPointerMove(event: PointerEvent) {
        if (!drag.current || event.buttons !== 1) return;
        const { from, camera } = drag.current;
        const [x, y] = [event.clientX - from.x, event.clientY - from.y];
        drag.current.far ||= Math.hypot(x, y) > SLACK;
        if (drag.current.far) setCamera({ ...camera, x: camera.x + x, y: camera.y + y });
      },
    },
  };
}

/** Centres on a point, but wastes no room beyond the drawing's edges. */
function opening(drawing: Size, on: Point, window: Size): Camera {
  const within = (at: number, length: number, room: number) => {
    const half = Math.min(room / LEGIBLE / 2 - 24, length / 2);
    return Math.min(Math.max(at, half), length - half);
  };
  const point = { x: within(on.x, drawing.width, window.width), y: within(on.y, drawing.height, window.height) };
  return centred(point, LEGIBLE, window);
}
