// What a virtual brick shows, read straight from its state.
import { decode } from "../../../compiler/bytecode/encoding.js";
import { nameOf, OUTPUT_NAMES, SensorType, Source } from "../../../compiler/bytecode/machine.js";
import { OVERWRITING } from "../../../compiler/bytecode/opcodes.js";
import { FINGERPRINT_VARIABLE, fingerprintOf } from "../../../compiler/program.js";
import { Sound } from "../../../robot/index.js";
import { clockText } from "../../link/settings.js";
import { INPUT_COUNT } from "../../sim/brick/inputs.js";
import type { BrickEvent, Machine } from "../../sim/brick/machine.js";
import { describeDrive } from "../../sim/brick/outputs.js";
import { readSource, readVariable } from "../../sim/brick/sources.js";
import type { ListedProgram } from "../listed-program.js";
import type { BrickView, VariableView } from "../protocol.js";
import type { Debugger } from "./debugger.js";

export function viewOf(machine: Machine, listed: ListedProgram, positions: Debugger): Omit<BrickView, "warnings"> {
  return {
    display: displayOf(machine),
    isRunning: machine.isRunning,
    slot: machine.slot + 1,
    inputs: machine.inputs.map((it) => ({ type: nameOf(SensorType, it.type), raw: it.raw, value: it.value() })),
    outputs: machine.drives.map(describeDrive),
    variables: variablesOf(machine, listed, positions),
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

/** The variables that have no place of their own are read wherever a task has them just now. */
function liveValues(machine: Machine, { places }: ListedProgram, positions: Debugger): Map<string, number | undefined> {
  const live = new Map<string, number | undefined>();
  for (const task of machine.tasks) {
    const index = positions.positionOf(task);
    if (index === undefined) continue;
    const { chunk, address, entry } = places[index];
    const { op = "", args = [] } = decode(chunk.code, address) ?? {};
    for (const [place, name] of Object.entries(entry?.variables ?? {})) {
      // The place that is about to be overwritten has its new name already, and still another variable's value.
      if (OVERWRITING.has(op) && args[0] === Number(place)) continue;
      const value = readVariable(machine, task, Number(place));
      // Two variables of one name that disagree are better left blank.
      live.set(name, live.has(name) && live.get(name) !== value ? undefined : value);
    }
  }
  return live;
}

function variablesOf(machine: Machine, listed: ListedProgram, positions: Debugger): VariableView[] {
  const { program } = listed;
  // The optimiser may delay or reshape a local's value, and whoever has asked for a debug build trusts what it shows.
  const live = program.debugWarning ? undefined : liveValues(machine, listed, positions);
  const { shared, symbols } = program;
  const fromSymbols = symbols.filter(({ kind, name }) => kind === "variable" && !name.startsWith("__"));
  const named = program.variables ?? fromSymbols.map(({ name, number }) => ({ name, place: number }));
  const isIdle = machine.tasks.every((task) => positions.positionOf(task) === undefined);
  // Until the program has run, the variables hold what another has left.
  const isStale = isIdle && shared.length > 0 && machine.variables[FINGERPRINT_VARIABLE] !== fingerprintOf(shared);
  const read = (place: number): number | undefined =>
    isStale ? undefined : readVariable(machine, machine.tasks[0], place);
  const others = named.filter(({ name }) => !shared.includes(name));
  return [...shared.map((name, place) => ({ name, place })), ...others].map(({ name, place }) => ({
    name,
    value: place === undefined ? live?.get(name) : read(place),
    isShared: shared.includes(name),
  }));
}
