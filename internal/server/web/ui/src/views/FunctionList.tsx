import type { ComponentChildren } from "preact";
import { useMemo } from "preact/hooks";
import { hottestOwn } from "../model/tree";
import { Notice, Pending } from "../parts/Notice";
import { Details } from "../shell/Details";
import { useProfile } from "../shell/profile";
import { useSession } from "../shell/session";
import { FunctionTable, useRows } from "./FunctionTable";

export function TableView() {
  const { state, go } = useSession();
  const { top, compared } = useProfile();
  const listed = useRows("self");
  if (!top.value) return <Pending what="the functions" error={top.error} />;
  return (
    <>
      {compared && <OwnChanges />}
      <FunctionTable {...listed} selected={state.get("fn") ?? undefined} onOpen={() => go({ view: "sandwich" })} />
    </>
  );
}

/** As many as fit on a line. */
const OWN_CHANGES = 3;

/** Names where a change starts. In the table, any number of callers that only pass it on come first. */
function OwnChanges() {
  const { go } = useSession();
  const { tree } = useProfile();
  const changed = useMemo(() => hottestOwn(tree).slice(0, OWN_CHANGES), [tree]);
  if (changed.length === 0) return null;
  return (
    <nav class="leads" aria-label="Changed most in your code">
      <span class="muted">Changed most in your code, with the libraries that it calls:</span>
      {changed.map(({ name, short }) => (
        <button key={name} type="button" title={name} onClick={() => go({ fn: name })}>
          <span class="clip">{short}</span>
        </button>
      ))}
    </nav>
  );
}

/** Lays out a view of one function beside a list from which to pick it. */
export function WithFunctionList({ children }: { children(name: string): ComponentChildren }) {
  const { top, tree, compared, matches, indexOf } = useProfile();
  const listed = useRows("total");
  const hottest = useMemo(() => hottestOwn(tree)[0]?.name, [tree]);
  const name = useSession().state.get("fn") ?? (matches ? undefined : hottest) ?? listed.rows[0]?.name;
  if (!top.value) return <Pending what="the functions" error={top.error} />;
  const open = () => document.querySelector<HTMLElement>(".pane [tabindex]")?.focus();
  return (
    <div class={`split ${compared ? "compared" : ""}`}>
      <FunctionTable {...listed} brief selected={name} onOpen={open} />
      <div class="pane column">
        {name !== undefined && indexOf(name) !== undefined ? (
          <>
            <Details name={name} />
            {children(name)}
          </>
        ) : (
          <Notice title="Pick a function">{name && <p>{name} has no samples here.</p>}</Notice>
        )}
      </div>
    </div>
  );
}
