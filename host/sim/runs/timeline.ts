// Records what the first robot's program does during a run.
import { isMainTask } from "../../../compiler/bytecode/image.js";
import { FINGERPRINT_VARIABLE, fingerprintOf } from "../../../compiler/bytecode/program.js";
import type { BrickEvent } from "../brick/machine.js";
import { describeDrive } from "../brick/outputs.js";
import { describeFailedCheck } from "../runtime-checks.js";
import type { Run } from "./run.js";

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

/** Starts the run, and lets it go on until the engine's time is `durationMs`. */
export function recordTimeline(run: Run, durationMs: number, changes: readonly InputChange[]): Timeline {
  const { engine } = run;
  const runner = run.programs.get(0);
  if (!runner) throw new Error("the first robot has no program");
  run.start();
  const [brick] = engine.bricks;
  const events: TimelineEvent[] = [];
  const record = (event: TimelineEventData, atMs: number = engine.nowMs): void => {
    events.push({ atMs: Math.round(atMs), ...event });
  };
  brick.onEvent = record;
  const { machine, program, failedChecks } = runner;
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
    if (!ended && runner.hasEnded) {
      ended = true;
      record({ kind: "end" });
    }
  }

  const warnings = [...failedChecks.map(describeFailedCheck), ...runner.motorWarnings, ...runner.consoleWarnings];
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
