// What the robots of a run do, as events and in words.
import { counted } from "../../../common/counted.js";
import { unreachable } from "../../../common/unreachable.js";
import { FINGERPRINT_VARIABLE, fingerprintOf } from "../../../compiler/bytecode/program.js";
import { Sound } from "../../../robot/index.js";
import type { BrickEvent } from "../brick/machine.js";
import type { Cue } from "./cues.js";
import type { Run, RunOutcome } from "./run.js";

type EventData =
  | BrickEvent
  | { readonly kind: "input"; readonly input: number; readonly raw: number }
  | { readonly kind: "heard"; readonly message: number }
  | { readonly kind: "shared"; readonly name: string; readonly value: number }
  | { readonly kind: "collision" }
  | { readonly kind: "end" };

/** `robot` counts from 1. It is absent on a bench, and for a cue. */
export type RunEvent = { readonly atMs: number; readonly robot?: number } & EventData;

export const eventOfCue = ({ atMs, ...cue }: Cue): RunEvent =>
  "input" in cue ? { atMs, kind: "input", ...cue } : { atMs, kind: "heard", ...cue };

/** Reports what the robots of a run that has started do, in the order of time. */
export function watchRobots(run: Run, onEvent: (event: RunEvent) => void): void {
  const { engine } = run;
  const news: RunEvent[] = [];
  const checks = engine.bricks.map((brick, number) => {
    const owner = engine.robots.length > 0 ? { robot: number + 1 } : {};
    const record = (event: EventData, atMs: number = engine.nowMs): void => {
      news.push({ atMs: Math.round(atMs), ...event, ...owner });
    };
    const earlier = brick.onEvent;
    brick.onEvent = (event, atMs): void => {
      earlier?.(event, atMs);
      record(event, atMs);
    };
    return changeCheckOf(run, number, record);
  });
  engine.watchers.add(() => {
    for (const check of checks) check();
    if (news.length > 0) for (const event of news.splice(0).sort((a, b) => a.atMs - b.atMs)) onEvent(event);
  });
}

/** For what no brick reports. */
function changeCheckOf(run: Run, number: number, record: (event: EventData) => void): () => void {
  const robot = run.engine.robots.at(number);
  const runner = run.runnerOf(number);
  const { machine, program } = run.programs.get(number) ?? {};
  const fingerprint = program && fingerprintOf(program.shared);
  const shown: number[] = [];
  let collisions = robot?.collisions;
  let hasEnded = false;
  return (): void => {
    if (robot?.collisions !== collisions) record({ kind: "collision" });
    collisions = robot?.collisions;
    if (machine && program && machine.variables[FINGERPRINT_VARIABLE] === fingerprint) {
      for (const [variable, name] of program.shared.entries()) {
        const value = machine.variables[variable];
        if (value !== shown[variable]) record({ kind: "shared", name, value });
        shown[variable] = value;
      }
    }
    if (!hasEnded && runner?.hasEnded) record({ kind: "end" });
    hasEnded = runner?.hasEnded ?? false;
  };
}

export function describeEnding({
  finished,
  reason,
  winner,
  seconds,
  collisions,
}: Omit<RunOutcome, "warnings">): string {
  const ending = finished ? "Finished after" : reason === undefined ? "Ran for" : "Not finished after";
  const won = winner === undefined ? "" : ` Robot ${winner} won.`;
  return `${ending} ${seconds} s, with ${counted(collisions, "collision")}.${won}`;
}

export function describeRunEvent(event: RunEvent): string {
  switch (event.kind) {
    case "output":
      return `motor ${event.output} ${event.state}`;
    case "sound":
      return `sound ${Sound[event.sound]}`;
    case "tone":
      return `tone ${event.hz} Hz for ${event.ms} ms`;
    case "message":
      return `sends message ${event.message}`;
    case "heard":
      return `hears message ${event.message}`;
    case "log":
      return `logs ${event.value}`;
    case "console":
      return `prints ${event.text}`;
    case "display":
      return `display shows ${(event.value / 10 ** event.decimals).toFixed(event.decimals)}`;
    case "view":
      return `display follows ${describeView(event.view)}`;
    case "range":
      return `infrared range ${event.range}`;
    case "powerOff":
      return "the brick switches off";
    case "input":
      return `input ${event.input} becomes ${event.raw}`;
    case "shared":
      return `${event.name} = ${event.value}`;
    case "collision":
      return "collides with something";
    case "end":
      return "the program ends";
    default:
      return unreachable(event);
  }
}

function describeView(view: string | number): string {
  if (view === "watch") return "the watch";
  return typeof view === "number" ? `input ${view}` : `output ${view}`;
}
