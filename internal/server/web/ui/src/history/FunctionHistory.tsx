import { Pending } from "../parts/Notice";
import { WithFunctionList } from "../views/FunctionList";
import { Chart, Key, type Series } from "./Chart";
import { useTrend } from "./Timeline";

export function FunctionHistory() {
  return <WithFunctionList>{(name) => <FunctionChart name={name} />}</WithFunctionList>;
}

function FunctionChart({ name }: { name: string }) {
  const { series, error, chart, caption } = useTrend(name);
  if (!series) return <Pending what="the history" error={error} />;
  const isCompared = series.some(({ kind }) => kind === "before");
  const all: Series[] = isCompared
    ? series
    : [...series, { ...series[series.length - 1], name: "Self", kind: "self", measure: "self" }];
  return (
    <div class="column function-history">
      <Chart label="The function’s cost over time" series={all} {...chart} />
      <div class="actions">
        <Key series={all} />
        <span class="caption muted">{caption}</span>
      </div>
    </div>
  );
}
