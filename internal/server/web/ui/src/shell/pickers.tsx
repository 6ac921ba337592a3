import { useJSON } from "../api/reply";
import type { Catalog, Summary } from "../api/types";
import { focusView, useKeys } from "../parts/hooks";
import { useSession } from "./session";

export function SubjectPicker({ summary }: { summary?: Summary }) {
  const { client, state, go } = useSession();
  const subjects = useJSON<Catalog>(client, "subjects", new URLSearchParams()).value?.subjects ?? [];
  const current = state.get("subject") ?? subjects[0];
  const pick = (subject: string) => go({ subject, zoom: "", fn: "" });
  useKeys({ "]": () => cycle(subjects, current, 1, pick), "[": () => cycle(subjects, current, -1, pick) });
  if (subjects.length > 1) return <Picker label="Profile ([ and ])" options={subjects} value={current} onPick={pick} />;
  return (
    <span class="subject clip" title={summary?.name}>
      {summary?.name}
    </span>
  );
}

export function SamplePicker({ summary }: { summary: Summary }) {
  const { state, go } = useSession();
  const options = summary.samples;
  const current = options.find((name) => name === state.get("sample")) ?? summary.sample;
  const pick = (sample: string) => go({ sample });
  useKeys({ s: () => cycle(options, current, 1, pick), S: () => cycle(options, current, -1, pick) });
  return <Picker label="Sample type (s)" options={options} value={current} onPick={pick} />;
}

const SCALINGS = [
  { value: "none", text: "Base as measured" },
  { value: "window", text: "Base scaled to the same length" },
  { value: "total", text: "Base scaled to the same total" },
];

/** Shows the rule that holds, asked for or not. A saved page has only that one. */
export function ScalingPicker({ summary }: { summary: Summary }) {
  const { client, state, go } = useSession();
  const { normalize: rule = "none", base } = summary;
  const isIdle = rule !== base?.normalized;
  const options = SCALINGS.filter(({ value }) => client.live || value === rule).map(({ value, text }) => ({
    value,
    text: value === rule && isIdle ? `${text}: no effect here` : text,
  }));
  const current = (client.live && state.get("normalize")) || rule;
  return <Picker label="Scaling" options={options} value={current} onPick={(normalize) => go({ normalize })} />;
}

export function cycle(options: string[], current: string, by: number, pick: (value: string) => void) {
  const index = options.indexOf(current);
  if (options.length > 1) pick(options[(index + by + options.length) % options.length]);
}

/** A text that is its own value, or both. */
export type Option = string | { value: string; text: string; group?: string };

export function Picker(props: { label: string; options: Option[]; value: string; onPick(value: string): void }) {
  const { label, value, onPick } = props;
  const options = props.options.map((one) => (typeof one === "string" ? { value: one, text: one } : one));
  if (!options.some((one) => one.value === value)) options.push({ value, text: value }); // as a URL may have it
  const itemsOf = (group?: string) =>
    options
      .filter((one) => one.group === group)
      .map(({ value, text }) => (
        <option key={value} value={value}>
          {text}
        </option>
      ));
  const groups = new Set(options.flatMap(({ group }) => group ?? []));
  return (
    <select
      aria-label={label}
      title={label}
      value={value}
      onChange={(event) => onPick(event.currentTarget.value)}
      onKeyDown={(event) => event.key === "Escape" && focusView()}
    >
      {itemsOf(undefined)}
      {[...groups].map((group) => (
        <optgroup key={group} label={group}>
          {itemsOf(group)}
        </optgroup>
      ))}
    </select>
  );
}
