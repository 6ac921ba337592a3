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
  const { top } = useProfile();
  const listed = useRows("self");
  if (!top.value) return <Pending what="the functions" error={top.error} />;
  return <FunctionTable {...listed} selected={state.get("fn") ?? undefined} onOpen={() => go({ view: "sandwich" })} />;
}

/** Lays out a view of one function beside a list from which to pick it. */
export function WithFunctionList({ children }: { children(name: string): ComponentChildren }) {
  const { top, tree, matches, indexOf } = useProfile();
  const listed = useRows("total");
  const hottest = useMemo(() => hottestOwn(tree)?.name, [tree]);
  const name = useSession().state.get("fn") ?? (matches ? undefined : hottest) ?? listed.rows[0]?.name;
  if (!top.value) return <Pending what="the functions" error={top.error} />;
  const open = () => document.querySelector<HTMLElement>(".pane [tabindex]")?.focus();
  return (
    <div class="split">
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
