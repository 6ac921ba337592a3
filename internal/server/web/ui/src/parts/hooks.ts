import type { RefObject } from "preact";
import { useLayoutEffect, useRef, useState } from "preact/hooks";

/** Actions by KeyboardEvent.key. */
export type Keys = Record<string, (event: KeyboardEvent) => unknown>;

/** Runs the action for a key press, and leaves the browser's own shortcuts alone. */
export function press(keys: Keys, event: KeyboardEvent) {
  const shortcut = (event.ctrlKey || event.metaKey || event.altKey) && !isAltGraph(event);
  if (shortcut || event.defaultPrevented || !Object.hasOwn(keys, event.key)) return;
  event.preventDefault();
  keys[event.key](event);
}

/** Many keyboards need it for brackets. */
function isAltGraph(event: KeyboardEvent): boolean {
  return event.getModifierState("AltGraph");
}

/** Binds keys for the whole page, except while the user types or a dialog is open. */
export function useKeys(keys: Keys) {
  useLayoutEffect(() => {
    function listener(event: KeyboardEvent) {
      const closesPanel = event.key === "Escape" && document.querySelector(":popover-open");
      if (!closesPanel && !(event.target as Element).closest("input, select, dialog")) press(keys, event);
    }
    addEventListener("keydown", listener);
    return () => removeEventListener("keydown", listener);
  });
}

/** Gives the keyboard to the view. */
export function focusView() {
  document.querySelector<HTMLElement>("[data-primary]")?.focus({ preventScroll: true });
}

/** Gives the keyboard to a view when it appears, unless a field, picker, form or panel has it. */
export function useFocusOnMount() {
  useLayoutEffect(() => {
    if (!document.activeElement?.closest("input, select, form, dialog, [popover]")) focusView();
  }, []);
}

/** Follows an element's inner size, and the screen's pixels for each CSS pixel. */
export function useSize(ref: RefObject<HTMLElement | null>) {
  const [size, setSize] = useState({ width: 0, height: 0, density: devicePixelRatio });
  useLayoutEffect(() => {
    const element = ref.current as HTMLElement;
    function measure() {
      const now = { width: element.clientWidth, height: element.clientHeight, density: devicePixelRatio };
      setSize((was) =>
        was.width === now.width && was.height === now.height && was.density === now.density ? was : now,
      );
    }
    const observer = new ResizeObserver(measure);
    const screen = matchMedia(`(resolution: ${size.density}dppx)`);
    observer.observe(element);
    screen.onchange = measure;
    measure();
    return () => {
      observer.disconnect();
      screen.onchange = null;
    };
  }, [ref, size.density]);
  return size;
}

/** Returns the value, or while there is none, the last that there was. */
export function useLast<T>(value: T | undefined): T | undefined {
  const last = useRef(value);
  last.current = value ?? last.current;
  return last.current;
}

/** Scrolls no further than needed to show what lies from top to bottom. */
export function reveal(scroller: HTMLElement, top: number, bottom: number) {
  scroller.scrollTop = Math.min(top, Math.max(scroller.scrollTop, bottom - scroller.clientHeight));
}
