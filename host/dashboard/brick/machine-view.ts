// What a virtual brick shows, read straight from its state.
import { nameOf, OUTPUT_NAMES, SensorType, Source } from "../../../compiler/bytecode/machine.js";
import { Sound } from "../../../robot/index.js";
import { clockText } from "../../link/settings.js";
import type { Debugger } from "../../setup/debugger/debugger.js";
import { INPUT_COUNT } from "../../sim/brick/inputs.js";
import type { BrickEvent, Machine } from "../../sim/brick/machine.js";
import { describeDrive } from "../../sim/brick/outputs.js";
import { readSource } from "../../sim/brick/sources.js";
import type { BrickView } from "../protocol.js";
import { variableViews } from "./variable-views.js";

export function viewOf(debug: Debugger): Omit<BrickView, "warnings"> {
  const { machine } = debug;
  return {
    display: displayOf(machine),
    isRunning: machine.isRunning,
    slot: machine.slot + 1,
    inputs: machine.inputs.map((it) => ({ type: nameOf(SensorType, it.type), raw: it.raw, value: it.value() })),
    outputs: machine.drives.map(describeDrive),
    variables: variableViews(debug),
  };
}

export function describeSound(event: BrickEvent): string | undefined {
  if (event.kind === "sound") return Sound[event.sound];
  return event.kind === "tone" ? `${event.hz} Hz for ${event.ms} ms` : undefined;
}

function displayOf(machine: Machine): string {
  const { view, shownNumber, inputs, drives } = machine;
  if (!machine.switchedOn) return "";
  if (view === 0) return clockText(readSource(machine, undefined, Source.watch, 0) ?? 0);
  if (view <= INPUT_COUNT) return String(inputs[view - 1].value());
  if (view <= INPUT_COUNT + OUTPUT_NAMES.length) return String(drives[view - 1 - INPUT_COUNT].power);
  return shownNumber ? (shownNumber.value / 10 ** shownNumber.decimals).toFixed(shownNumber.decimals) : "";
}
