// The datalog's plot, with a line for each channel.
import type { VNode } from "preact";
import { useState } from "preact/hooks";
import type { State } from "../../protocol.js";
import { LineSample, Plot, type Series } from "../plot.js";
import { counted } from "../widgets.js";

export function Datalog({ channels }: { readonly channels: State["datalog"] }): VNode {
  // The lines share one scale, so hiding a channel of large values brings out the others.
  const [hidden, setHidden] = useState<readonly string[]>([]);
  if (channels.length === 0) return <p class="hint">No entries.</p>;
  const [first] = channels;
  const count = first.values.length;
  const names = channels.flatMap(({ name }) => name ?? []);
  const shown = channels.map(({ name, values }) => (name !== undefined && hidden.includes(name) ? [] : values));
  const all = shown.flat();
  const unit = names.length > 0 ? "sample" : "entry";
  const contents =
    names.length > 0
      ? `${counted(count, "sample")} of ${names.join(", ")}`
      : `${counted(count, "value")}, the last ${first.values.at(-1)}`;
  const toggle = (name: string): void =>
    setHidden(hidden.includes(name) ? hidden.filter((it) => it !== name) : [...hidden, name]);
  return (
    <>
      <Plot
        label={`The datalog: ${contents}`}
        series={shown.map((values): Series => values.map((value, index) => [index, value]))}
        across={[0, count - 1]}
        up={all.length > 0 ? [Math.min(...all), Math.max(...all)] : [0, 0]}
        ends={[`${unit} 1`, `${unit} ${count}`]}
      />
      {names.length > 0 && (
        <div class="plot-legend">
          {names.map((name, index) => (
            <label key={name}>
              <input type="checkbox" checked={!hidden.includes(name)} onChange={() => toggle(name)} />
              <LineSample index={index} /> {name}
            </label>
          ))}
        </div>
      )}
    </>
  );
}
