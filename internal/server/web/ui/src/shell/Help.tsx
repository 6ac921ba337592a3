import { useLayoutEffect, useRef } from "preact/hooks";
import { IconButton } from "../parts/Icon";

export type KeyGroups = Record<string, [keys: string, action: string][]>;

const GROUPS: KeyGroups = {
  Everywhere: [
    ["1 2 3 …", "Choose a view"],
    ["/", "Search"],
    ["n N", "Next or previous match"],
    ["Esc", "Clear the search, or the selection"],
    ["s S", "Next or previous sample type"],
    ["] [", "Next or previous benchmark or service"],
    ["f", "Filters"],
    ["F I H", "Focus on, ignore or hide the function"],
    ["d", "Download"],
    ["t", "Light or dark"],
  ],
  "Flame graphs": [
    ["← ↑ ↓ →", "Select a frame"],
    ["Enter", "Zoom to it"],
    ["Backspace", "Zoom out"],
    ["0", "Show all"],
    ["i", "Invert"],
  ],
  "Call graph": [
    ["← ↑ ↓ →", "Pan"],
    ["+ - 0", "Zoom in, out, or to fit"],
    ["n N", "Next or previous function"],
  ],
  "Lists and code": [
    ["↑ ↓", "Select a function"],
    ["Enter", "Open it"],
    ["j k", "Next or previous line with a cost"],
  ],
};

export function Help({ more, onClose }: { more?: KeyGroups; onClose(): void }) {
  const ref = useRef<HTMLDialogElement>(null);
  useLayoutEffect(() => ref.current?.showModal(), []);
  const close = () => ref.current?.close();
  return (
    <dialog
      class="help"
      ref={ref}
      aria-label="Keys"
      onClose={onClose}
      onClick={(event) => event.target === ref.current && close()}
      onKeyDown={(event) => event.key === "?" && close()}
    >
      <div class="strip">
        <h2>Keys</h2>
        <IconButton icon="close" label="Close" onClick={close} />
      </div>
      <div class="groups">
        {Object.entries({ ...GROUPS, ...more }).map(([title, rows]) => (
          <section key={title}>
            <h3>{title}</h3>
            {rows.map(([keys, action]) => (
              <p key={keys}>
                {action}
                <span>{keys.split(" ").map((key) => (key === "…" ? key : <kbd key={key}>{key}</kbd>))}</span>
              </p>
            ))}
          </section>
        ))}
      </div>
    </dialog>
  );
}
