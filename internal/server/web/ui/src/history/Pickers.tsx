// The choices in the header.

import type { Summary } from "../api/types";
import { isOfOneInstance } from "../model/basis";
import { modeOf, NO_BASE, NO_CONTEXT, NO_NARROWING, sampleOf } from "../model/choice";
import { abbreviate } from "../model/names";
import { useKeys } from "../parts/hooks";
import { cycle, Picker } from "../shell/pickers";
import { useSession } from "../shell/session";
import { useArchive } from "./archive";
import { Narrow } from "./Narrow";
import { UseQuery } from "./UseQuery";

/** The characters of a version that a closed picker has room for. */
export const PICKER_ROOM = 20;

export function Pickers({ summary }: { summary?: Summary }) {
  return (
    <>
      <ServicePicker services={useArchive().services} />
      <TypePicker />
      <VersionPicker />
      <ModePicker basis={summary?.basis} />
      <Narrow />
      <span class="spacer" />
      <UseQuery />
    </>
  );
}

export function ServicePicker({ services }: { services: string[] }) {
  const { state, go } = useSession();
  const current = state.get("service") ?? "";
  const pick = (service: string) =>
    go({ ...NO_NARROWING, ...NO_BASE, ...NO_CONTEXT, service, sample: "", mode: "", zoom: "", fn: "" });
  useKeys({ "]": () => cycle(services, current, 1, pick), "[": () => cycle(services, current, -1, pick) });
  return <Picker label="Service ([ and ])" options={services} value={current} onPick={pick} />;
}

function TypePicker() {
  const { state, go } = useSession();
  const { service } = useArchive();
  const names = service.samples.map(({ name }) => name);
  const current = state.get("sample") || sampleOf(state, service).name;
  const pick = (sample: string) => go({ sample, profile: "", base_profile: "" });
  useKeys({ s: () => cycle(names, current, 1, pick), S: () => cycle(names, current, -1, pick) });
  const options = service.samples.map(({ name, meaning }) => ({ value: name, text: `${name} – ${meaning}` }));
  // The list explains each type, and the closed picker shows only the name.
  return (
    <span class="brief">
      <span class="clip" aria-hidden="true">
        {current}
      </span>
      <Picker label="Sample type (s)" options={options} value={current} onPick={pick} />
    </span>
  );
}

function VersionPicker() {
  const { state, go } = useSession();
  const versions = useArchive().service.labels.version?.map(({ value }) => value) ?? [];
  const current = state.get("version") ?? "";
  const pick = (version: string) => go({ version, profile: "" });
  const all = ["", ...versions];
  useKeys({ v: () => cycle(all, current, 1, pick), V: () => cycle(all, current, -1, pick) });
  if (versions.length === 0 && !current) return null;
  const textOf = (version: string) =>
    version ? `Version ${abbreviate(version, versions, PICKER_ROOM)}` : "All versions";
  const options = all.map((value) => ({ value, text: textOf(value) }));
  return <Picker label="Version (v)" options={options} value={current} onPick={pick} />;
}

const GAUGE_MODES = [
  { value: "sum", text: "Instances added up" },
  { value: "mean", text: "For one instance" },
];

/** Instances that take turns are never seen together, and so cannot be added up. */
const LONE_GAUGE_MODES = [{ value: "sum", text: "For one instance" }];

const COUNTER_MODES = [
  { value: "rate", text: "For each second" },
  { value: "request", text: "For each request" },
  { value: "mean", text: "For each profile" },
  { value: "sum", text: "Sum" },
];

function ModePicker({ basis }: { basis?: string }) {
  const { query, go } = useSession();
  const { service } = useArchive();
  const current = modeOf(query, service);
  const addsNothing = current === "sum" && isOfOneInstance(basis);
  const gaugeModes = addsNothing ? LONE_GAUGE_MODES : GAUGE_MODES;
  const modes = sampleOf(query, service).gauge ? gaugeModes : COUNTER_MODES;
  const options = modes.filter(({ value }) => value !== "request" || service.counted);
  const values = options.map(({ value }) => value);
  const pick = (mode: string) => go({ mode });
  useKeys({ m: () => cycle(values, current, 1, pick) });
  return <Picker label="How profiles are combined (m)" options={options} value={current} onPick={pick} />;
}
