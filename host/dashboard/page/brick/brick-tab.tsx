import type { VNode } from "preact";
import type { Command } from "../../commands.js";
import { PLOT_MS } from "../../protocol.js";
import type { Props } from "../connection.js";
import { SaveButton } from "../lot/lot-editor.js";
import { Plot, type Series } from "../plot.js";
import { Card, counted, Slider, Warning } from "../widgets.js";
import { BrickFace, Sounds } from "./brick-face.js";
import { DrivePad } from "./drive-pad.js";
import { Variables } from "./variables.js";

const MAX_RAW = 1023;
/** A plot shows whole steps of this many levels, so that noise stays small and the scale seldom jumps. */
const RAW_STEP = 100;

export function BrickTab({ state, send }: Props): VNode {
  const { brick, status, program, lot, simulation } = state;
  // Several bricks would all answer the tower.
  const isAlone = (simulation?.robots.length ?? 1) <= 1;
  const action = (command: Command, text: string): VNode => (
    <button type="button" disabled={!!status.activity} onClick={() => send(command)}>
      {text}
    </button>
  );
  return (
    <>
      <div class="column">
        <Card title="Brick" aside={<span class="hint">firmware {status.firmware}</span>}>
          <BrickFace brick={brick} />
          <p class="hint">
            {program.name}, {counted(program.bytes, "byte")}
          </p>
          <div class="row">
            {action({ kind: "download" }, "Download")}
            {action({ kind: "run" }, "Run")}
            {lot && isAlone && action({ kind: "calibrate" }, "Calibrate")}
            {lot && !lot.isSaved && <SaveButton lot={lot} send={send} />}
          </div>
          {!simulation && status.activity && <p class="hint">The readings stand still while the link is busy.</p>}
          {brick.warnings.map((warning) => (
            <Warning key={warning}>{warning}</Warning>
          ))}
        </Card>
        {isAlone && (
          <Card title="Drive by hand">
            <DrivePad send={send} />
          </Card>
        )}
        <Card title="Sounds" class="grows">
          <Sounds sounds={brick.sounds} />
        </Card>
      </div>
      <div class="column">
        {[0, 1, 2].map((input) => (
          <Sensor key={input} state={state} send={send} input={input} />
        ))}
      </div>
      <div class="column">
        <Variables state={state} send={send} />
        <Card title="Datalog" class="grows" aside={!simulation && action({ kind: "readDatalog" }, "Read")}>
          <Datalog values={state.datalog} />
        </Card>
      </div>
    </>
  );
}

function Sensor({ state: { brick, samples, simulation }, send, input }: Props & { readonly input: number }): VNode {
  const reading = brick.inputs.at(input);
  const points: Series = samples.map((sample) => [sample[0], sample[input + 1]]);
  const levels = points.length > 0 ? points.map(([, raw]) => raw) : [0, MAX_RAW];
  const least = RAW_STEP * Math.floor(Math.min(...levels, MAX_RAW - RAW_STEP) / RAW_STEP);
  const most = Math.min(MAX_RAW, RAW_STEP * Math.ceil((Math.max(...levels) + 1) / RAW_STEP));
  const nowMs = points.at(-1)?.[0] ?? 0;
  const name = `Input ${input + 1}`;
  const figures = reading && (
    <span class="figures">
      {reading.type !== "none" && <span class="tag">{reading.type}</span>} raw <b>{reading.raw}</b> value{" "}
      <b>{reading.value}</b>
    </span>
  );
  return (
    <Card title={name} class="grows" aside={figures}>
      <Plot
        label={`${name}'s raw level`}
        series={[points]}
        across={[nowMs - PLOT_MS, nowMs]}
        up={[least, most]}
        ends={[`${PLOT_MS / 1000} s ago`, "now"]}
      />
      {simulation?.levels && (
        <Slider
          label={`Level of input ${input + 1}`}
          value={simulation.levels[input]}
          min={0}
          max={MAX_RAW}
          onChange={(raw) => send({ kind: "setInput", input: input + 1, raw })}
        />
      )}
    </Card>
  );
}

function Datalog({ values }: { readonly values: readonly number[] }): VNode {
  if (values.length === 0) return <p class="hint">No entries.</p>;
  return (
    <Plot
      label={`The datalog: ${counted(values.length, "value")}, the last ${values.at(-1)}`}
      series={[values.map((value, index) => [index, value])]}
      across={[0, values.length - 1]}
      up={[Math.min(...values), Math.max(...values)]}
      ends={["entry 1", `entry ${values.length}`]}
    />
  );
}
