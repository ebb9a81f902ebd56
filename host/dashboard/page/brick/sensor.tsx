// An input's reading and its plot: in raw levels, or for a range sensor in millimetres.
import type { VNode } from "preact";
import { PLOT_MS } from "../../protocol.js";
import type { TabProps } from "../connection.js";
import { Plot, type Series } from "../plot.js";
import { Card, Slider } from "../widgets.js";
import { millimetresOf } from "./millimetres.js";

const MAX_RAW = 1023;
/** A plot shows whole steps of this many levels, so that noise stays small and the scale seldom jumps. */
const RAW_STEP = 100;

function rawScaleOf(points: Series): [number, number] {
  const levels = points.length > 0 ? points.map(([, raw]) => raw) : [0, MAX_RAW];
  const least = RAW_STEP * Math.floor(Math.min(...levels, MAX_RAW - RAW_STEP) / RAW_STEP);
  const most = Math.min(MAX_RAW, RAW_STEP * Math.ceil((Math.max(...levels) + 1) / RAW_STEP));
  return [least, most];
}

export function Sensor({ state, send, input }: TabProps & { readonly input: number }): VNode {
  const { brick, samples } = state;
  const reading = brick.inputs.at(input);
  const range = state.ranges[input];
  const plotted = (raw: number): number => (range ? millimetresOf(raw, range) : raw);
  const points: Series = samples.map((sample) => [sample[0], plotted(sample[input + 1])]);
  const nowMs = points.at(-1)?.[0] ?? 0;
  const name = `Input ${input + 1}`;
  const type = range ? "range" : reading?.type;
  const figures = reading && (
    <span class="figures">
      {type !== "none" && <span class="tag">{type}</span>} raw <b>{reading.raw}</b> {range ? "distance" : "value"}{" "}
      <b>{range ? `${plotted(reading.raw)} mm` : reading.value}</b>
    </span>
  );
  return (
    <Card title={name} class="grows" aside={figures}>
      <Plot
        label={range ? `${name}'s distance in millimetres` : `${name}'s raw level`}
        series={[points]}
        across={[nowMs - PLOT_MS, nowMs]}
        up={range ? [0, range.far.millimetres] : rawScaleOf(points)}
        ends={brick.isStale ? [`${PLOT_MS / 1000} s before`, "the last reading"] : [`${PLOT_MS / 1000} s ago`, "now"]}
      />
      <InputLevel state={state} send={send} input={input} />
    </Card>
  );
}

/** On a bench, it stands in for the sensor. */
export function InputLevel({ state, send, input }: TabProps & { readonly input: number }): VNode | null {
  const levels = state.simulation?.levels;
  if (!levels) return null;
  return (
    <Slider
      label={`Level of input ${input + 1}`}
      value={levels[input]}
      min={0}
      max={MAX_RAW}
      onChange={(raw) => send({ kind: "setInput", input: input + 1, raw })}
    />
  );
}
