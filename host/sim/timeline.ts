// Runs a program on an engine's first brick for a while, and records what it did.
import { isMainTask } from "../../compiler/bytecode/image.js";
import { OUTPUT_NAMES } from "../../compiler/bytecode/machine.js";
import { FINGERPRINT_VARIABLE, fingerprintOf, type Program } from "../../compiler/bytecode/program.js";
import type { BrickEvent, Machine } from "./brick/machine.js";
import { describeDrive, isRunning } from "./brick/outputs.js";
import type { Engine } from "./engine.js";
import { BrickPlayer } from "./runs/brick-player.js";
import { describeFailedCheck } from "./runtime-checks.js";

export interface InputChange {
  readonly atMs: number;
  /** 1, 2 or 3. */
  readonly input: number;
  readonly raw: number;
}

type TimelineEventData =
  | BrickEvent
  | { readonly kind: "input"; readonly input: number; readonly raw: number }
  | { readonly kind: "shared"; readonly name: string; readonly value: number }
  | { readonly kind: "end" };

export type TimelineEvent = { readonly atMs: number } & TimelineEventData;

export interface Timeline {
  readonly shared: Readonly<Record<string, number>>;
  readonly events: readonly TimelineEvent[];
  readonly warnings: readonly string[];
  readonly datalog: readonly number[];
  readonly variables: readonly number[];
  readonly outputs: readonly string[];
}

export function motorsLeftRunning(machine: Machine): string[] {
  if (machine.isRunning) return [];
  return OUTPUT_NAMES.filter((_, output) => isRunning(machine.drives[output])).map(
    (name) => `The program ended with motor ${name} still running. End with brake() or stopAllTasks().`,
  );
}

/** It starts the program, unless given the `player` that has just done so. */
export function recordRun(
  engine: Engine,
  program: Program,
  durationMs: number,
  changes: readonly InputChange[],
  player: BrickPlayer = new BrickPlayer(engine, 0, program),
): Timeline {
  const [brick] = engine.bricks;
  const events: TimelineEvent[] = [];
  const record = (event: TimelineEventData, atMs: number = engine.nowMs): void => {
    events.push({ atMs: Math.round(atMs), ...event });
  };
  brick.onEvent = record;
  const { machine, failedChecks } = player;
  const pending = changes.toSorted((a, b) => a.atMs - b.atMs);
  const fingerprint = fingerprintOf(program.shared);
  const shown: number[] = [];
  let ended = false;

  while (engine.nowMs < durationMs) {
    while (pending.length > 0 && pending[0].atMs <= engine.nowMs) {
      const [{ input, raw }] = pending.splice(0, 1);
      brick.setInput(input - 1, raw);
      record({ kind: "input", input, raw });
    }
    engine.tick();
    if (machine.variables[FINGERPRINT_VARIABLE] === fingerprint) {
      for (const [variable, name] of program.shared.entries()) {
        const value = machine.variables[variable];
        if (value !== shown[variable]) record({ kind: "shared", name, value });
        shown[variable] = value;
      }
    }
    if (!ended && player.hasEnded) {
      ended = true;
      record({ kind: "end" });
    }
  }

  const warnings = [...failedChecks.map(describeFailedCheck), ...motorsLeftRunning(machine)];
  if (!program.chunks.some(isMainTask)) {
    warnings.push("The image has no main task, so nothing ran. Build it again from a program that has one.");
  }
  return {
    shared: Object.fromEntries(program.shared.map((name, variable) => [name, machine.variables[variable]])),
    events,
    warnings,
    datalog: machine.memory.loggedValues(),
    variables: [...machine.variables],
    outputs: machine.drives.map(describeDrive),
  };
}
