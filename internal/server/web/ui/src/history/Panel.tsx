import type { ComponentChildren } from "preact";
import { useLayoutEffect, useRef, useState } from "preact/hooks";
import { focusView, useKeys } from "../parts/hooks";
import { Icon, type IconName } from "../parts/Icon";

interface PanelProps {
  id: string;
  title: string;
  icon: IconName;
  shortcut: string;
  /** They exist only while it is open. */
  children: ComponentChildren;
}

/** A button, and what it opens below itself. */
export function Panel({ id, title, icon, shortcut, children }: PanelProps) {
  const button = useRef<HTMLButtonElement>(null);
  const panel = useRef<HTMLDivElement>(null);
  const [open, setOpen] = useState(false);
  useKeys({ [shortcut]: () => button.current?.click() });
  useLayoutEffect(() => {
    const element = panel.current as HTMLElement;
    if (!open || !button.current) return;
    const { left, bottom } = button.current.getBoundingClientRect();
    // Its content may come later, from the server.
    function place() {
      element.style.top = `${bottom + 6}px`;
      element.style.left = `${Math.max(0, Math.min(left, innerWidth - element.offsetWidth - 16))}px`;
      if (!element.contains(document.activeElement)) element.querySelector<HTMLElement>("select, button")?.focus();
    }
    const observer = new MutationObserver(place);
    observer.observe(element, { childList: true });
    place();
    return () => {
      observer.disconnect();
      // The browser gives the keyboard back to what had it, but a new choice replaces the view.
      if (document.activeElement === document.body || element.contains(document.activeElement)) focusView();
    };
  }, [open]);
  return (
    <>
      <button type="button" ref={button} aria-label={title} title={`${title} (${shortcut})`} popovertarget={id}>
        <Icon name={icon} />
        <span>{title}</span>
      </button>
      <div id={id} class="panel" popover="auto" ref={panel} onToggle={(event) => setOpen(event.newState === "open")}>
        {open && children}
      </div>
    </>
  );
}
