// The choices that are needed less often, and the chips that show them.

import { useLayoutEffect, useRef, useState } from "preact/hooks";
import type { Singles } from "../api/history";
import { useJSON } from "../api/reply";
import { forPresence, NO_CONTEXT, spanOf } from "../model/choice";
import { changed } from "../model/state";
import { fieldText, stamp, timeText } from "../model/time";
import { useLast } from "../parts/hooks";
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
  const anyInstance = changed(forPresence(query), { instance: "", profile: "", heaviest: "" });
  const instances = useLast(useJSON<{ instances: string[] }>(client, "instances", anyInstance).value)?.instances ?? [];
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

function TimeFields({ prefix, titles }: { prefix: string; titles: Record<"from" | "to", string> }) {
  const { state, go } = useSession();
  const { service, now } = useArchive();
  const span = spanOf(state, service, now, prefix);
  return (["from", "to"] as const).map((end) => (
    <TimeField
      key={end}
      title={titles[end]}
      time={span[end]}
      onPick={(time) => go({ ...NO_CONTEXT, [prefix + end]: stamp(time), profile: "" })}
    />
  ));
}

/** It takes effect on Enter or when it is left, since a half-typed time is a valid one too. */
function TimeField({ title, time, onPick }: { title: string; time: number; onPick(time: number): void }) {
  const [typed, setTyped] = useState<string>();

  function apply() {
    const picked = Date.parse(typed ?? "");
    setTyped(undefined);
    if (picked) onPick(picked);
  }

  // To set a field while it is half typed would clear it.
  const field = useRef<HTMLInputElement>(null);
  useLayoutEffect(() => {
    if (field.current && typed === undefined) field.current.value = fieldText(time);
  }, [time, typed]);
  return (
    <label>
      {title}
      <input
        type="datetime-local"
        step={1}
        ref={field}
        onInput={(event) => setTyped(event.currentTarget.value)}
        onBlur={apply}
        onKeyDown={(event) => event.key === "Enter" && apply()}
      />
    </label>
  );
}

const CHIPS = { with: "Label", instance: "Instance", heaviest: "Heaviest" };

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
      {state.has("profile") && <ProfileChip />}
    </ul>
  );
}

function ProfileChip() {
  const { client, query, go } = useSession();
  const single = useJSON<Singles>(client, "profiles", forPresence(query)).value?.profiles[0];
  const facts = single ? [timeText(Date.parse(single.start), true), single.instance] : [query.get("profile")];
  return <Chip name="Profile" value={facts.filter(Boolean).join(" · ")} onRemove={() => go({ profile: "" })} />;
}
