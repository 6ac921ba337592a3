import type { Service } from "../api/history";
import { hasBase, NO_BASE, spanOf } from "../model/choice";
import type { Changes } from "../model/state";
import { DAY, earlier, parseTime, spanText, stamp } from "../model/time";
import { useKeys } from "../parts/hooks";
import { Picker } from "../shell/pickers";
import { useSession } from "../shell/session";
import { useArchive } from "./archive";
import { choosing } from "./Range";

/** Something to compare with. Its base parameters are its value in the picker. */
interface Offer {
  text: string;
  group?: string;
  changes: Changes;
}

const LABEL = "Compare with (c)";

function baseOf(read: (key: string) => string | string[] | undefined): string {
  return String(
    new URLSearchParams(Object.keys(NO_BASE).flatMap((key) => [read(key) ?? []].flat().map((value) => [key, value]))),
  );
}

export function Compare() {
  const { state, go } = useSession();
  const { service, now } = useArchive();
  const offers = [
    { text: hasBase(state) ? "Stop comparing" : "Compare with…", changes: {} },
    ...byTime(state, service, now),
    ...byLabel(state, service),
    ...byWeight(state),
  ].map((offer: Offer) => ({ ...offer, value: baseOf((key) => offer.changes[key]) }));
  const current = baseOf((key) => state.getAll(key));
  const other = state.has("base_from") ? spanText(spanOf(state, service, now, "base_")) : "other profiles";
  const options = offers.some(({ value }) => value === current)
    ? offers
    : [...offers, { value: current, text: `Against ${other}` }];
  const pick = (chosen: string) => go({ ...NO_BASE, ...offers.find(({ value }) => value === chosen)?.changes });
  useKeys({ c: () => document.querySelector<HTMLElement>(`[aria-label="${LABEL}"]`)?.focus() });
  return <Picker label={LABEL} options={options} value={current} onPick={pick} />;
}

function byTime(state: URLSearchParams, service: Service, now: number): Offer[] {
  const span = spanOf(state, service, now);
  const [from, to] = [state.get("from") || stamp(span.from), state.get("to") || "now"];
  const length = parseTime(to, now) - parseTime(from, now);
  const group = "Time";
  if (!state.has("from") || !(length > 0)) {
    const middle = (span.from + span.to) / 2;
    const changes = {
      ...choosing({ ...span, from: middle }),
      base_from: stamp(span.from),
      base_to: stamp(Math.floor(middle / 1000) * 1000),
    };
    return [{ group, text: "The second half against the first", changes }];
  }
  const shifts = {
    "the period before": length,
    ...(length < DAY && { "a day earlier": DAY }),
    ...(length < 7 * DAY && { "a week earlier": 7 * DAY }),
  };
  return Object.entries(shifts).map(([text, by]) => ({
    group,
    text: `Against ${text}`,
    changes: { base_from: earlier(from, by, now), base_to: earlier(to, by, now) },
  }));
}

/** If the head has no value for the label yet, it gets the latest other one. */
function byLabel(state: URLSearchParams, { labels }: Service): Offer[] {
  const versionFirst = Object.entries(labels).sort(([a], [b]) => Number(b === "version") - Number(a === "version"));
  return versionFirst.flatMap(([key, all]) => {
    const [param, prefix] = key === "version" ? [key, ""] : ["with", `${key}=`];
    const values = all.map(({ value }) => prefix + value);
    const given = state.getAll(param);
    const head = given.find((value) => value.startsWith(prefix));
    return values
      .filter((value) => value !== head && (head || values.length > 1))
      .map((value) => ({
        group: key === "version" ? "Version" : key,
        text: `Against ${prefix ? "" : "version "}${value}`,
        changes: { [`base_${param}`]: value, [param]: head ? given : [...given, values[value === values[0] ? 1 : 0]] },
      }));
  });
}

function byWeight(state: URLSearchParams): Offer[] {
  const isNarrowed = state.has("heaviest") || state.has("profile");
  return isNarrowed ? [{ group: "Weight", text: "Against all profiles", changes: { base_heaviest: "100" } }] : [];
}
