import { useMemo, useState } from "preact/hooks";
import { Flame } from "../flame/Flame";
import { Legend } from "../flame/Legend";
import { functionOf } from "../flame/paint";
import { same } from "../model/format";
import { type Frame, sandwich } from "../model/frame";
import { follow, trailTo } from "../model/trail";
import { useProfile } from "../shell/profile";
import { useSession } from "../shell/session";
import { WithFunctionList } from "./FunctionList";

export function SandwichView() {
  return <WithFunctionList>{(name) => <Sandwich key={name} name={name} />}</WithFunctionList>;
}

function Sandwich({ name }: { name: string }) {
  const { tree, indexOf } = useProfile();
  const fn = indexOf(name) ?? -1;
  const { callers, callees } = useMemo(() => sandwich(tree, fn), [tree, fn]);
  return (
    <div class="column">
      <Half title="Callers" root={callers} />
      <Half title="Callees" root={callees} />
      <Legend sizes="Width is before plus after." />
    </div>
  );
}

function Half({ title, root }: { title: string; root: Frame }) {
  const { state, go } = useSession();
  const key = title.toLowerCase();
  const trail = state.get(key) ?? "";
  const zoom = useMemo(() => follow(root, trail), [root, trail]);
  const [selected, setSelected] = useState<Frame>();
  const other = selected?.parent && functionOf(selected);
  const overlaps = useMemo(() => !same(root.weight, root.span), [root]);

  function zoomTo(frame: Frame) {
    setSelected(frame);
    go({ [key]: trailTo(frame) });
  }

  return (
    <section class={`column half ${root.children.length === 0 ? "bare" : ""}`}>
      <div class="strip">
        <h2>{root.children.length === 0 ? `No ${key}` : `${title} (${root.children.length})`}</h2>
        {overlaps && <span class="muted clip">It recurs, so one sample can count for several {key}.</span>}
        {other && (
          <button type="button" onClick={() => go({ fn: other.name, callers: "", callees: "" })}>
            <span class="clip">Sandwich {other.short}</span>
          </button>
        )}
      </div>
      <Flame
        label={title}
        rising={root.walk.upward}
        zoom={zoom}
        selected={selected}
        onZoom={zoomTo}
        onSelect={setSelected}
      />
    </section>
  );
}
