import { exactly } from "../model/state";
import { sides } from "../model/table";
import { Swatch } from "../parts/cells";
import { useKeys } from "../parts/hooks";
import { trend } from "../parts/Tooltip";
import { fullCostText, showsChanges, useProfile } from "./profile";
import { useSession } from "./session";

const ACTIONS = [
  { filter: "focus", key: "F", title: "Focus", help: "Keep only the stacks that have this function" },
  { filter: "ignore", key: "I", title: "Ignore", help: "Drop the stacks that have this function" },
  { filter: "hide", key: "H", title: "Hide", help: "Remove this function’s frames" },
];

/** A function's cost over the whole profile, and what can be done with it. */
export function Details({ name }: { name?: string }) {
  const { indexOf } = useProfile();
  if (name !== undefined && indexOf(name) !== undefined) return <FunctionDetails name={name} />;
  return (
    <section class="details muted">
      <span>
        Select a function to see its cost in all its calls. <kbd>?</kbd> lists the keys.
      </span>
    </section>
  );
}

function FunctionDetails({ name }: { name: string }) {
  const { client, state, go } = useSession();
  const profile = useProfile();
  const fn = profile.describe(name);
  const cost = profile.top.value?.find((row) => row.name === name);

  function apply(filter: string) {
    if (filter === "focus") return go({ focus: exactly(name) });
    go({ [filter]: [state.get(filter), exactly(name)].filter(Boolean).join("|"), fn: "" });
  }

  const actions = client.live ? ACTIONS : [];
  useKeys(Object.fromEntries(actions.map(({ key, filter }) => [key, () => apply(filter)])));
  return (
    <section class="details" aria-label="Selected function" aria-live="polite">
      <span class="function" title={name}>
        <Swatch color={profile.palette.ofPackage(fn.package)} />
        <b class="clip">{fn.short}</b>
      </span>
      {cost &&
        (["self", "total"] as const).map((measure) => (
          <span
            key={measure}
            class={showsChanges(profile) ? trend(...sides(cost, measure)) : ""}
            title="In all its calls"
          >
            <span class="muted">{measure} </span>
            {fullCostText(profile, ...sides(cost, measure))}
          </span>
        ))}
      <span class="actions">
        {state.get("view") !== "source" && (
          <button type="button" title="Show its source (5)" onClick={() => go({ view: "source", fn: name })}>
            Source
          </button>
        )}
        {actions.map(({ filter, key, title, help }) => (
          <button key={filter} type="button" title={`${help} (Shift+${key})`} onClick={() => apply(filter)}>
            {title}
          </button>
        ))}
      </span>
    </section>
  );
}
