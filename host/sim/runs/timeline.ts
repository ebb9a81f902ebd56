// Plays a run with its cues, and records what the first robot's program does.
import { isMainTask } from "../../../compiler/bytecode/image.js";
import { describeDrive } from "../brick/outputs.js";
import { describeFailedCheck } from "../runtime-checks.js";
import { type Cue, scheduleCues } from "./cues.js";
import { eventOfCue, type RunEvent, watchRobots } from "./events.js";
import type { Run } from "./run.js";

export interface Timeline {
  readonly shared: Readonly<Record<string, number>>;
  readonly events: readonly RunEvent[];
  readonly warnings: readonly string[];
  readonly datalog: readonly number[];
  readonly variables: readonly number[];
  readonly outputs: readonly string[];
}

export interface Playing {
  /** Whether it stops once it is decided, and not only when its time is up. */
  readonly stopsEarly?: boolean;
  /** Gets what every robot does. */
  readonly onEvent?: (event: RunEvent) => void;
}

/** Starts the run, and lets it go on until the engine's time is `durationMs`. */
export function playRun(run: Run, durationMs: number, cues: readonly Cue[], { stopsEarly, onEvent }: Playing): void {
  const { engine } = run;
  run.start();
  if (onEvent) watchRobots(run, onEvent);
  scheduleCues(engine, cues, (cue) => onEvent?.(eventOfCue(cue)));
  while (engine.nowMs < durationMs && !(stopsEarly && run.isDecided)) engine.tick();
}

export function recordTimeline(run: Run, durationMs: number, cues: readonly Cue[], playing: Playing = {}): Timeline {
  const runner = run.programs.get(0);
  if (!runner) throw new Error("the first robot has no program");
  const events: RunEvent[] = [];
  const onEvent = (event: RunEvent): void => {
    const { robot = 1, ...own } = event;
    if (robot === 1) events.push(own);
    playing.onEvent?.(event);
  };
  playRun(run, durationMs, cues, { ...playing, onEvent });

  const { machine, program, failedChecks } = runner;
  const held = cues.flatMap((cue) => ("input" in cue ? [cue.input - 1] : []));
  const warnings = [
    ...(run.wiring.get(0)?.warnings(held) ?? []),
    ...failedChecks.map(describeFailedCheck),
    ...runner.motorWarnings,
    ...runner.consoleWarnings,
  ];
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
