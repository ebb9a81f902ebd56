// One run of a lot or a bench, with each robot on its own program or controller.

import { diceFor, type Random } from "../../../common/random.js";
import { UserError } from "../../../common/user-error.js";
import { runsOn } from "../../../compiler/bytecode/machine.js";
import type { Program } from "../../../compiler/bytecode/program.js";
import { degreesOf } from "../../geometry/plane.js";
import { FIRMWARE_TARGETS, type Firmware } from "../../protocol/frame.js";
import type { Lot } from "../../world/lot.js";
import type { SharedValue } from "../../world/schema/robot.js";
import type { ConsoleLine } from "../brick/console-tap.js";
import { HostDriver } from "../controllers/host-driver.js";
import type { ControllerRuntime, ControllerSource } from "../controllers/instantiate.js";
import type { Engine } from "../engine.js";
import { describeFailedCheck } from "../runtime-checks.js";
import { FinishCondition } from "./finish.js";
import { ProgramRunner } from "./program-runner.js";
import { WiringCheck } from "./wiring.js";

const DEFAULT_SECONDS = 10;
const FINISH_CHECK_MS = 10;

/** All that the robots run. It is plain data, and serves for any number of runs on any thread. */
export interface RobotCode {
  readonly firmware: Firmware;
  /** By their paths in the world. A brick on a bench runs the first. */
  readonly programs: ReadonlyMap<string, Program>;
  readonly controllers: ReadonlyMap<string, ControllerSource>;
}

export interface RunSetup extends Partial<Omit<RobotCode, "firmware">> {
  /** With none, one brick lies on a bench. */
  readonly lot?: Lot;
  /** Needed only for controllers. */
  readonly runtime?: ControllerRuntime;
}

export interface RobotResult {
  readonly x: number;
  readonly y: number;
  readonly degrees: number;
  readonly collisions: number;
  readonly shared: Readonly<Record<string, number>>;
  readonly datalog: readonly number[];
  /** The lines of `console.log`. Absent if its program has none. */
  readonly console?: readonly ConsoleLine[];
}

export interface RunResult {
  readonly seed: number;
  readonly finished: boolean;
  /** Why the world's `finish` was not met, as a sentence. */
  readonly reason?: string;
  /** The robot that won a bout, counted from 1. */
  readonly winner?: number;
  /** Until the finish, or else all that were run. */
  readonly seconds: number;
  /** Of all the robots together. */
  readonly collisions: number;
  readonly robots: readonly RobotResult[];
  readonly warnings: readonly string[];
}

export type RunOutcome = Omit<RunResult, "robots">;

/** The engine's ticks advance it. The timeline, the finish and the debugger observe it. */
export class Run {
  /** By robot. */
  readonly programs = new Map<number, ProgramRunner>();
  readonly controllers = new Map<number, HostDriver>();
  readonly wiring = new Map<number, WiringCheck>();
  /** How long it lasts, unless it finishes sooner or is given another time. */
  readonly seconds: number;
  private readonly lot: Lot | undefined;
  private readonly finish: FinishCondition;

  /** Loads the robots of a new engine. No program runs until `start`, or until a host starts it through the tower. */
  constructor(
    readonly engine: Engine,
    { lot, programs, controllers, runtime }: RunSetup,
  ) {
    this.lot = lot;
    this.seconds = lot?.seconds ?? DEFAULT_SECONDS;
    const [first] = programs?.values() ?? [];
    if (!lot && first) this.programs.set(0, new ProgramRunner(engine, 0, first, {}));
    const random = diceFor(engine.seed, "shared");
    for (const [number, robot] of lot?.robots.entries() ?? []) {
      const shared = Object.fromEntries(Object.entries(robot.shared).map(([name, it]) => [name, pick(it, random)]));
      const program = programs?.get(robot.program ?? "");
      if (program) {
        if (robot.firmware && !runsOn(program.target, FIRMWARE_TARGETS[robot.firmware]))
          throw new UserError(
            `Robot ${number + 1} has firmware ${robot.firmware}, and ${robot.program} is built for ${program.target}. Build it with --target rcx1.`,
          );
        const runner = new ProgramRunner(engine, number, program, shared);
        // The robots of a `count` share their sensors, and are warned of once.
        const first = lot?.robots.findIndex(({ sensors }) => sensors === robot.sensors) ?? number;
        const name = engine.robots.length > 1 ? `robot ${first + 1}` : "the world's robot";
        this.programs.set(number, runner);
        this.wiring.set(number, new WiringCheck(runner.machine, engine.robots[number].body, name));
      }
      const source = controllers?.get(robot.controller ?? "");
      if (!source) continue;
      if (!runtime) throw new Error("a controller was given no runtime");
      const code = { ...source, runtime };
      this.controllers.set(number, new HostDriver(engine, number, robot, code, shared, lot?.layout.infrared));
    }
    const participants = engine.robots.flatMap((robot, number) => {
      const runner = this.runnerOf(number);
      return runner ? [{ number: number + 1, robot, runner }] : [];
    });
    this.finish = new FinishCondition(lot?.layout.finish, participants, engine);
  }

  /** Nothing until it has finished. The engine may run on. */
  get finishedAtMs(): number | undefined {
    return this.finish.metAtMs;
  }

  /** It has finished, or it no longer can. */
  get isDecided(): boolean {
    return this.finish.isDecided;
  }

  /** Why it can no longer finish, once that is so. */
  get loss(): string | undefined {
    return this.isDecided ? this.finish.reason : undefined;
  }

  runnerOf(robot: number): ProgramRunner | HostDriver | undefined {
    return this.controllers.get(robot) ?? this.programs.get(robot);
  }

  start(): void {
    const { engine, finish } = this;
    for (const program of this.programs.values()) program.start();
    engine.start(this.controllers);
    engine.watchers.add(() => {
      if (engine.nowMs % FINISH_CHECK_MS !== 0) return;
      finish.check(engine.nowMs);
      for (const check of this.wiring.values()) check.sample();
    });
  }

  /** A program begins afresh where its robot stands, and a controller goes on. */
  restartRobot(robot: number): void {
    const controller = this.controllers.get(robot);
    if (controller) controller.hasEnded = false;
    else this.engine.bricks[robot].machine?.stopAndBrake();
    this.programs.get(robot)?.restart();
  }

  stopAll(): void {
    for (const brick of this.engine.bricks) brick.machine?.stopAndBrake();
    for (const controller of this.controllers.values()) controller.stop();
  }

  /** Starts, and runs until it is decided or for as long as it may. */
  complete(seconds: number = this.seconds): RunResult {
    this.start();
    while (this.engine.nowMs < 1000 * seconds && !this.isDecided) this.engine.tick();
    return this.result();
  }

  result(): RunResult {
    const { engine, finishedAtMs } = this;
    const { reason, winner } = this.finish;
    const programs = [...this.programs.values()];
    return {
      seed: engine.seed,
      finished: finishedAtMs !== undefined,
      ...(reason !== undefined && { reason }),
      ...(winner !== undefined && { winner }),
      seconds: (finishedAtMs ?? engine.nowMs) / 1000,
      collisions: engine.robots.reduce((sum, { collisions }) => sum + collisions, 0),
      robots: engine.robots.map(({ pose: { x, y, angle }, collisions }, number) => ({
        x,
        y,
        degrees: degreesOf(angle),
        collisions,
        shared: { ...this.runnerOf(number)?.shared },
        datalog: this.programs.get(number)?.machine.memory.loggedValues() ?? [],
        ...linesOf(this.programs.get(number)),
      })),
      warnings: [
        ...new Set([...this.wiring.values()].flatMap((check) => check.warnings())),
        ...failedCheckWarnings(programs),
        ...new Set(programs.flatMap(({ motorWarnings, consoleWarnings }) => [...motorWarnings, ...consoleWarnings])),
        ...unsetWarnings(this.lot?.layout.finish?.agree, this.controllers),
      ],
    };
  }
}

function linesOf(runner: ProgramRunner | undefined): Pick<RobotResult, "console"> {
  const tap = runner?.machine.console;
  return tap ? { console: [...tap.lines] } : {};
}

/** Robots with one program mostly fail the same checks, so each line is reported once. */
function failedCheckWarnings(programs: readonly ProgramRunner[]): string[] {
  const warnings = new Map<string, string>();
  for (const check of programs.flatMap(({ failedChecks }) => failedChecks)) {
    const key = `${check.kind} ${check.places}`;
    if (!warnings.has(key)) warnings.set(key, describeFailedCheck(check));
  }
  return [...warnings.values()];
}

/** A controller's names are not known until it has run. */
function unsetWarnings(agreed: string | undefined, controllers: Run["controllers"]): string[] {
  const unset = agreed && [...controllers].find(([, { shared }]) => shared[agreed] === undefined);
  return unset ? [`The finish needs "${agreed}", which robot ${unset[0] + 1} never set. Write it in its shared.`] : [];
}

function pick(value: SharedValue, random: Random): number {
  return typeof value === "object" ? value[0] + Math.floor(random() * (value[1] - value[0] + 1)) : Number(value);
}

export interface RunOptions {
  /** By default 1. */
  readonly seed?: number;
  /** By default the world's `seconds`, or else 10. */
  readonly seconds?: number;
}
