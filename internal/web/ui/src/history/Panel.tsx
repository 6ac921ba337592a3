import type { ComponentChildren } from "preact";
import { useLayoutEffect, useRef, useState } from "preact/hooks";
import { useKeys } from "../parts/hooks";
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
    if (!open || !panel.current || !button.current) return;
    const { left, bottom } = button.current.getBoundingClientRect();
    panel.current.style.top = `${bottom + 6}px`;
    panel.current.style.left = `${Math.max(0, Math.min(left, innerWidth - panel.current.offsetWidth - 16))}px`;
    panel.current.querySelector<HTMLElement>("select, button")?.focus();
  }, [open]);
  return (
    <>
      <button type="button" ref={button} title={`${title} (${shortcut})`} popovertarget={id}>
        <Icon name={icon} />
        {title}
      </button>
      <div id={id} class="panel" popover="auto" ref={panel} onToggle={(event) => setOpen(event.newState === "open")}>
        {open && children}
      </div>
    </>
  );
}
