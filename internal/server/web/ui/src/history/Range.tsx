import { choosing, endsNow, NO_CONTEXT, spanOf } from "../model/choice";
import { moving } from "../model/periods";
import { parseTime, spanText } from "../model/time";
import { useKeys } from "../parts/hooks";
import { IconButton } from "../parts/Icon";
import { Picker } from "../shell/pickers";
import { useSession } from "../shell/session";
import { useArchive } from "./archive";

const PRESETS = [
  { value: "now-5m", text: "Last 5 minutes" },
  { value: "now-15m", text: "Last 15 minutes" },
  { value: "now-1h", text: "Last hour" },
  { value: "now-6h", text: "Last 6 hours" },
  { value: "now-1d", text: "Last 24 hours" },
  { value: "now-7d", text: "Last 7 days" },
  { value: "now-30d", text: "Last 30 days" },
  { value: "", text: "All time" },
];

export function Range() {
  const { state, go } = useSession();
  const { service, now, refresh } = useArchive();
  const span = spanOf(state, service, now);
  const length = span.to - span.from;
  const preset = endsNow(state) ? PRESETS.find(({ value }) => value === (state.get("from") ?? "")) : undefined;
  const live = state.has("live") && endsNow(state);
  const pick = (from: string) => go({ ...NO_CONTEXT, from, to: "", profile: "" });
  const move = (lengths: number) => go(moving(state, lengths, service, now));

  function widen() {
    if (state.has("wide_from")) {
      const [from, to] = [state.get("wide_from") ?? "", state.get("wide_to") ?? ""];
      return go({ ...NO_CONTEXT, from, to: to === "now" ? "" : to });
    }
    if (!endsNow(state)) return go(choosing({ from: span.from - length / 2, to: span.to + length / 2 }));
    const longer = PRESETS.find(({ value }) => parseTime(value, now) < span.from);
    pick(state.has("from") ? (longer?.value ?? "") : "");
  }

  const follow = () =>
    go(live ? { live: "" } : { live: "1", ...(!endsNow(state) && { ...NO_CONTEXT, from: "now-1h", to: "" }) });
  useKeys({ ",": () => move(-1), ".": () => move(1), z: widen, r: refresh, l: follow });
  const options = preset ? PRESETS : [{ value: "chosen", text: spanText(span) }, ...PRESETS];
  return (
    <div class="range">
      {state.has("wide_from") && (
        <IconButton icon="fit" label="Fit the timeline to the range" onClick={() => go(NO_CONTEXT)} />
      )}
      <IconButton icon="minus" label="A longer range (z)" onClick={widen} />
      <IconButton icon="left" label="Earlier (,)" onClick={() => move(-1)} />
      <Picker label="Time range" options={options} value={preset?.value ?? "chosen"} onPick={pick} />
      <IconButton icon="right" label="Later (.)" onClick={() => move(1)} />
      <IconButton icon="refresh" label="Refresh (r)" onClick={refresh} />
      <button type="button" aria-pressed={live} title="Follow new profiles (l)" onClick={follow}>
        <span class={live ? "pulse" : "pulse off"} />
        Live
      </button>
    </div>
  );
}
