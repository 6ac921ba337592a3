// The choices that are needed less often, and the chips that show them.

import { useJSON } from "../api/reply";
import { headOf, NO_CONTEXT, spanOf } from "../model/choice";
import { changed } from "../model/state";
import { fieldText, stamp } from "../model/time";
import { Chip } from "../shell/Filters";
import { type Option, Picker } from "../shell/pickers";
import { useSession } from "../shell/session";
import { useArchive } from "./archive";
import { Panel } from "./Panel";

const HEAVIEST = ["50", "25", "10", "5", "1"].map((value) => ({ value, text: `The heaviest ${value}%` }));

export function Narrow() {
  return (
    <Panel id="narrow" title="Narrow" icon="plus" shortcut="w">
      <Fields />
    </Panel>
  );
}

function Fields() {
  const { client, state, query, go } = useSession();
  const { service } = useArchive();
  const anyInstance = changed(headOf(query), { instance: "", profile: "", heaviest: "" });
  const instances = useJSON<{ instances: string[] }>(client, "instances", anyInstance).value?.instances ?? [];
  const labels = Object.entries(service.labels).filter(([key]) => key !== "version");
  const pickerOf = (key: string) => ({
    value: state.get(key) ?? "",
    onPick: (value: string) => go({ [key]: value, profile: "" }),
  });
  return (
    <div class="fields">
      {labels.map(([key, values]) => {
        const isOfKey = (label: string) => label.startsWith(`${key}=`);
        const others = state.getAll("with").filter((label) => !isOfKey(label));
        return (
          <Field
            key={key}
            label={key}
            options={values.map(({ value }) => ({ value: `${key}=${value}`, text: value }))}
            value={state.getAll("with").find(isOfKey) ?? ""}
            onPick={(label) => go({ with: [...others, label], profile: "" })}
          />
        );
      })}
      <Field label="Instance" options={instances} {...pickerOf("instance")} />
      <Field label="Profiles" options={HEAVIEST} {...pickerOf("heaviest")} />
      <TimeFields prefix="" titles={{ from: "From", to: "To" }} />
      {state.has("base_from") && <TimeFields prefix="base_" titles={{ from: "Before, from", to: "Before, to" }} />}
    </div>
  );
}

function Field(props: { label: string; options: Option[]; value: string; onPick(value: string): void }) {
  return (
    <>
      <span class="clip">{props.label}</span>
      <Picker {...props} options={[{ value: "", text: "All" }, ...props.options]} />
    </>
  );
}

/** A field takes effect when it is left, since a half-typed time is a valid one too. */
function TimeFields({ prefix, titles }: { prefix: string; titles: Record<"from" | "to", string> }) {
  const { state, go } = useSession();
  const { service, now } = useArchive();
  const span = spanOf(state, service, now, prefix);

  function apply(end: string, field: HTMLInputElement) {
    const time = Date.parse(field.value);
    if (time && time !== Date.parse(field.defaultValue)) go({ ...NO_CONTEXT, [prefix + end]: stamp(time) });
  }

  return (["from", "to"] as const).map((end) => (
    <label key={end + state.get(prefix + end)}>
      {titles[end]}
      <input
        type="datetime-local"
        step={1}
        defaultValue={fieldText(span[end])}
        onBlur={(event) => apply(end, event.currentTarget)}
        onKeyDown={(event) => event.key === "Enter" && event.currentTarget.blur()}
      />
    </label>
  ));
}

const CHIPS = { with: "Label", instance: "Instance", heaviest: "Heaviest", profile: "Profile" };

export function NarrowChips() {
  const { state, go } = useSession();
  return (
    <ul class="chips" aria-label="Narrowed to">
      {Object.entries(CHIPS).flatMap(([key, name]) =>
        state
          .getAll(key)
          .map((value) => (
            <Chip
              key={key + value}
              name={name}
              value={key === "heaviest" ? value.replace(/%?$/, "%") : value}
              onRemove={() => go({ [key]: state.getAll(key).filter((other) => other !== value) })}
            />
          )),
      )}
    </ul>
  );
}
