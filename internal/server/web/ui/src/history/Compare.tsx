import type { Client } from "../api/client";
import { type Alternatives, type Service, wholeOf } from "../api/history";
import { useOutcome } from "../api/reply";
import { asBase, choosing, forPresence, hasBase, NO_BASE, spanOf } from "../model/choice";
import { abbreviate } from "../model/names";
import { halving, periodsBefore } from "../model/periods";
import { type Changes, changed } from "../model/state";
import { SECOND, spanText } from "../model/time";
import { useKeys, useLast } from "../parts/hooks";
import { Picker } from "../shell/pickers";
import { useSession } from "../shell/session";
import { useArchive } from "./archive";
import { PICKER_ROOM } from "./Pickers";

/** Something to compare with. Its base parameters are its value in the picker. */
interface Offer {
  text: string;
  group?: string;
  changes: Changes;
}

/** What the server has to compare the head with. */
interface Stock {
  /** The texts of the offers by time that have profiles on both sides. */
  times: string[];
  labels: Alternatives;
}

const LABEL = "Compare with (c)";

function baseOf(read: (key: string) => string | string[] | undefined): string {
  const pairs = Object.keys(NO_BASE).flatMap((key) => [read(key) ?? []].flat().map((value) => [key, value]));
  return String(new URLSearchParams(pairs.filter(([, value]) => value)));
}

/** Offers only what has profiles on both sides. */
export function Compare() {
  const { client, state, go } = useSession();
  const { service, now } = useArchive();
  const head = forPresence(state);
  const times = byTime(state, service, now);
  const loaded = useOutcome(client, String(head), (signal) => takeStock(client, head, times, signal));
  const stock = useLast(loaded.value) ?? { times: [], labels: {} }; // so that the keyboard keeps its place
  const current = baseOf((key) => state.getAll(key));
  const valueFor = ({ changes }: Offer) => baseOf((key) => changes[key]);
  const offers = [
    { text: hasBase(state) ? "Stop comparing" : "Compare with…", changes: {} },
    ...times.filter((offer) => stock.times.includes(offer.text) || valueFor(offer) === current),
    ...byLabel(state, stock.labels),
    ...byWeight(state),
  ].map((offer: Offer) => ({ ...offer, value: valueFor(offer) }));
  const options = offers.some(({ value }) => value === current)
    ? offers
    : [...offers, { value: current, text: `Against ${baseText(state, service, now)}` }];
  const pick = (chosen: string) => go({ ...NO_BASE, ...offers.find(({ value }) => value === chosen)?.changes });
  useKeys({ c: () => document.querySelector<HTMLElement>(`[aria-label="${LABEL}"]`)?.focus() });
  return (
    <span aria-busy={!loaded.value && !loaded.error}>
      <Picker label={LABEL} options={options} value={current} onPick={pick} />
    </span>
  );
}

async function takeStock(client: Client, head: URLSearchParams, times: Offer[], signal: AbortSignal): Promise<Stock> {
  const hasProfiles = async (side: URLSearchParams) => (await wholeOf(client, side, signal)) !== undefined;
  if (!(await hasProfiles(head))) return { times: [], labels: {} };
  const stock: Stock = { times: [], ...(await (await client.get("alternatives", head, signal)).json()) };
  for (const { text, changes } of times) {
    const both = changed(head, changes);
    const hasHead = !changes.from || (await hasProfiles(forPresence(both)));
    if (hasHead && (await hasProfiles(asBase(both)))) stock.times.push(text);
  }
  return stock;
}

function baseText(state: URLSearchParams, service: Service, now: number): string {
  const version = state.get("base_version");
  const parts = [
    version && `version ${version}`,
    ...state.getAll("base_with"),
    state.get("base_instance"),
    (state.has("base_from") || state.has("base_to")) && spanText(spanOf(state, service, now, "base_")),
  ];
  return parts.filter(Boolean).join(", ") || "other profiles";
}

function byTime(state: URLSearchParams, service: Service, now: number): Offer[] {
  const group = "Time";
  const periods = periodsBefore(state, now).map(({ name, changes }) => ({ group, text: `Against ${name}`, changes }));
  if (periods.length > 0) return periods;
  return [{ group, text: "The second half against the first", changes: halving(spanOf(state, service, now)) }];
}

/** If the head has no value for the label yet, it gets the latest other one. A single profile has its own. */
function byLabel(state: URLSearchParams, labels: Alternatives): Offer[] {
  const versionFirst = Object.entries(labels).sort(([a], [b]) => Number(b === "version") - Number(a === "version"));
  return versionFirst.flatMap(([key, all = []]) => {
    const [param, prefix] = key === "version" ? [key, ""] : ["with", `${key}=`];
    const names = all.map(({ value }) => value);
    const given = state.getAll(param);
    const isSet = given.some((value) => value.startsWith(prefix)) || state.has("profile");
    return all.flatMap(({ value, first, last, in_range }) => {
      const latestOther = all.find((other) => other.in_range && other.value !== value);
      if (given.includes(prefix + value) || !(isSet || latestOther)) return [];
      const name = `${prefix || "version "}${abbreviate(value, names, PICKER_ROOM)}`;
      const whenItRan = { from: Date.parse(first), to: Date.parse(last) + SECOND };
      const changes = {
        [`base_${param}`]: prefix + value,
        [param]: isSet ? given : [...given, prefix + latestOther?.value],
        ...(!in_range && choosing(whenItRan, "base_")),
      };
      return { group: prefix ? key : "Version", text: `Against ${name}${in_range ? "" : ", when it ran"}`, changes };
    });
  });
}

function byWeight(state: URLSearchParams): Offer[] {
  const isNarrowed = state.has("heaviest") || state.has("profile");
  return isNarrowed ? [{ group: "Weight", text: "Against all profiles", changes: { base_heaviest: "100" } }] : [];
}
