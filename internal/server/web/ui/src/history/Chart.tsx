// Bars over time, on which a range can be dragged.

import { useRef, useState } from "preact/hooks";
import type { Timeline } from "../api/history";
import type { Deploy } from "../model/deploys";
import { plural, quantity } from "../model/format";
import type { Point } from "../model/graph";
import { abbreviate } from "../model/names";
import { SECOND, type Span, spanText, ticks } from "../model/time";
import { useSize } from "../parts/hooks";
import { Tooltip } from "../parts/Tooltip";

export interface Series {
  name: string;
  /** The class that colours it. */
  kind: "after" | "before" | "self" | "other";
  line: Timeline;
  measure: "self" | "total";
}

export interface Band extends Span {
  kind: "after" | "before";
}

interface ChartProps {
  label: string;
  span: Span;
  /** Later ones are drawn over earlier ones. */
  series: Series[];
  bands?: Band[];
  deploys: Deploy[];
  unit: string;
  /** Such as "/request". */
  suffix: string;
  /** What a step with no bar lacks. */
  gap: string;
  /** The span is of whole steps. */
  onDrag(span: Span, shift: boolean): void;
}

const TOP = 18;
const BOTTOM = 18;
const LEAST_DRAG = 4;
const TICK_WIDTH = 110;
const CHARACTER = 6.5;

export function Chart({ label, span, series, bands = [], deploys, unit, suffix, gap, onDrag }: ChartProps) {
  const ref = useRef<HTMLDivElement>(null);
  const { width, height } = useSize(ref);
  const [pointer, setPointer] = useState<Point>();
  const [grabbed, setGrabbed] = useState<number>();
  const step = (series[0]?.line.step_seconds ?? 1) * SECOND;
  const most = Math.max(0, ...series.flatMap(({ line, measure }) => line.points.map((point) => point[measure])));
  const floor = height - BOTTOM;
  const xOf = (time: number) => Math.max(0, Math.min(1, (time - span.from) / (span.to - span.from))) * width;
  const rect = ({ from, to }: Span) => ({
    x: xOf(from),
    width: Math.max(xOf(to) - xOf(from), 1),
    y: TOP,
    height: floor - TOP,
  });

  /** Returns the steps that lie under two places in the window. */
  function between(...places: number[]): Span {
    const left = ref.current?.getBoundingClientRect().left ?? 0;
    const starts = places.map((x) => {
      const time = span.from + Math.max(0, Math.min((x - left) / width, 0.9999)) * (span.to - span.from);
      return Math.floor(time / step) * step;
    });
    return { from: Math.min(...starts), to: Math.max(...starts) + step };
  }

  function outline({ line, measure }: Series): string {
    const bars = line.points.map((point) => {
      const from = Date.parse(point.start);
      const [left, right] = [xOf(from), xOf(from + step)];
      const size = Math.max(right - left > 3 ? right - left - 1 : right - left, 2);
      const tall = Math.max((point[measure] / most) * (floor - TOP) || 0, 1);
      return `M${Math.min(left, width - size)} ${floor}h${size}v${-tall}h${-size}z`;
    });
    return bars.join("");
  }

  function grab(event: PointerEvent) {
    if (event.button !== 0) return;
    ref.current?.setPointerCapture(event.pointerId);
    setGrabbed(event.clientX);
  }

  function release(event: PointerEvent) {
    if (grabbed !== undefined && Math.abs(event.clientX - grabbed) >= LEAST_DRAG)
      onDrag(between(grabbed, event.clientX), event.shiftKey);
    setGrabbed(undefined);
  }

  const write = (value: number) => quantity(value, unit) + suffix;
  const peak = most > 0 ? write(most) : "";
  const under = pointer && between(pointer.x, grabbed ?? pointer.x);
  return (
    <div
      class="chart"
      ref={ref}
      onPointerDown={grab}
      onPointerMove={(event) => setPointer({ x: event.clientX, y: event.clientY })}
      onPointerUp={release}
      onPointerCancel={() => setGrabbed(undefined)}
      onPointerLeave={() => setPointer(undefined)}
    >
      {width > 0 && (
        <svg role="img" aria-label={label} width={width} height={height}>
          <path class="rule" d={`M0 ${TOP + 0.5}H${width}M0 ${floor + 0.5}H${width}`} />
          {bands.map((band) => (
            <rect key={band.kind} class={`band ${band.kind}`} {...rect(band)} />
          ))}
          {series.map((one) => (
            <path key={one.kind} class={`bars ${one.kind}`} d={outline(one)} />
          ))}
          {ticks(span, width / TICK_WIDTH).map(({ time, text }) => (
            <g key={time} transform={`translate(${Math.round(xOf(time)) + 0.5} ${floor})`}>
              <path class="rule" d="M0 0v4" />
              {xOf(time) > 24 && xOf(time) < width - 24 && (
                <text y={15} text-anchor="middle">
                  {text}
                </text>
              )}
            </g>
          ))}
          <text class="peak" x={width} y={TOP - 5} text-anchor="end">
            {peak}
          </text>
          <Deploys deploys={deploys} span={span} xOf={xOf} floor={floor} end={width - peak.length * CHARACTER} />
          {under && <rect class={grabbed === undefined ? "under" : "under dragged"} {...rect(under)} />}
        </svg>
      )}
      {pointer && under && (
        <Tooltip at={pointer}>
          <div class="name">{spanText(under)}</div>
          {grabbed === undefined && <Figures at={under.from} series={series} gap={gap} write={write} />}
          {within(under, deploys).map(({ version, ends }) => (
            <div key={version + ends}>
              Version {version} {ends ? "ends" : "begins"}
            </div>
          ))}
        </Tooltip>
      )}
    </div>
  );
}

const within = ({ from, to }: Span, deploys: Deploy[]) => deploys.filter(({ time }) => time >= from && time < to);

/** Marks each deploy, with as much of its version as fits before the next. */
function Deploys(props: { deploys: Deploy[]; span: Span; xOf(time: number): number; floor: number; end: number }) {
  const { deploys, span, xOf, floor, end } = props;
  const marks = within(span, deploys);
  const names = deploys.map(({ version }) => version);
  return marks.map(({ version, time, ends }, i) => {
    const x = Math.round(xOf(time)) + 0.5;
    const room = Math.floor((Math.min(marks[i + 1] ? xOf(marks[i + 1].time) : end, end) - x - 6) / CHARACTER);
    const ending = ends ? " ends" : "";
    const whole = `version ${version}${ending}`;
    const name = abbreviate(version, names, room - ending.length);
    return (
      <g key={version + ends} class="deploy">
        <path d={`M${x} 3V${floor}`} />
        <text x={x + 4} y={TOP - 5}>
          {whole.length <= room ? whole : name && name + ending}
        </text>
      </g>
    );
  });
}

function Figures(props: { at: number; series: Series[]; gap: string; write(value: number): string }) {
  const { at, series, gap, write } = props;
  const rows = series.flatMap(({ name, kind, line, measure }) => {
    const point = line.points.find(({ start }) => Date.parse(start) === at);
    return point ? [{ name, kind, value: point[measure], profiles: point.profiles, basis: point.basis }] : [];
  });
  const chosen = rows.filter(({ kind }) => kind !== "other");
  if (rows.length === 0) return <div class="muted">{gap}</div>;
  return (
    <table>
      {(chosen.length > 0 ? chosen : rows).map(({ name, value, profiles, basis }) => (
        <tr key={name}>
          <th scope="row">{name}</th>
          <td>{write(value)}</td>
          <td class="muted">{plural(profiles, "profile")}</td>
          <td class="muted basis-of-bar">{basis}</td>
        </tr>
      ))}
    </table>
  );
}

export function Key({ series }: { series: Pick<Series, "name" | "kind">[] }) {
  return series.map(({ name, kind }) => (
    <span key={kind} class="function muted">
      <span class={`swatch ${kind}`} />
      {name}
    </span>
  ));
}
