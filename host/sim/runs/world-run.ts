// One run of a world, with each robot on its own program or controller.

import { diceFor, type Random } from "../../../common/random.js";
import { degreesOf } from "../../geometry/plane.js";
import type { LoadedWorld } from "../../programs/load-world.js";
import { createEngine } from "../../setup/simulate.js";
import { parseLot } from "../../world/lot.js";
import type { SharedValue } from "../../world/schema/robot.js";
import { HostDriver } from "../controllers/host-driver.js";
import type { Engine } from "../engine.js";
import { describeFailedCheck } from "../runtime-checks.js";
import { motorsLeftRunning } from "../timeline.js";
import { BrickPlayer } from "./brick-player.js";
import { FinishLine } from "./finish.js";

export const DEFAULT_SECONDS = 10;
/** The finish is judged this often. */
const LOOK_MS = 10;

export interface RobotResult {
  readonly x: number;
  readonly y: number;
  readonly degrees: number;
  readonly collisions: number;
  readonly shared: Readonly<Record<string, number>>;
  readonly datalog: readonly number[];
}

export interface RunResult {
  readonly seed: number;
  readonly finished: boolean;
  /** Until the finish, or else all that were run. */
  readonly seconds: number;
  /** Of all the robots together. */
  readonly collisions: number;
  readonly robots: readonly RobotResult[];
  readonly warnings: readonly string[];
}

export interface WorldRun {
  /** By robot. Nothing for one that has neither a program nor a controller. */
  readonly players: readonly (BrickPlayer | HostDriver | undefined)[];
  /** Nothing until it has finished. The engine may run on. */
  readonly finishedAtMs: number | undefined;
  result(): RunResult;
}

/** The engine is a new one, from `createEngine(loaded.world, loaded.firmware, seed)`. Its ticks do the rest. */
export function startWorld(engine: Engine, { world, programs, controllers }: LoadedWorld): WorldRun {
  const { robots, layout } = parseLot(world);
  const random = diceFor(engine.seed, "shared");
  const players = robots.map((robot, number) => {
    const shared = Object.fromEntries(Object.entries(robot.shared).map(([name, value]) => [name, pick(value, random)]));
    const [program, code] = [programs.get(robot.program ?? ""), controllers.get(robot.controller ?? "")];
    if (code) return new HostDriver(engine, number, robot, code, shared, layout.infrared);
    return program && new BrickPlayer(engine, number, program, shared);
  });
  engine.start(new Map(players.flatMap((player, number) => (player instanceof HostDriver ? [[number, player]] : []))));

  const contestants = players.flatMap((player, number) => (player ? [{ player, robot: engine.robots[number] }] : []));
  const line = new FinishLine(layout.finish, contestants);
  const startMs = engine.nowMs;
  engine.watchers.add(() => {
    if (engine.nowMs % LOOK_MS === 0 && contestants.length > 0) line.look(engine.nowMs - startMs);
  });

  return {
    players,
    get finishedAtMs(): number | undefined {
      return line.finishedAtMs;
    },
    result(): RunResult {
      const bricks = players.map((player) => (player instanceof BrickPlayer ? player : undefined));
      return {
        seed: engine.seed,
        finished: line.finishedAtMs !== undefined,
        seconds: (line.finishedAtMs ?? engine.nowMs - startMs) / 1000,
        collisions: engine.robots.reduce((sum, { collisions }) => sum + collisions, 0),
        robots: engine.robots.map(({ pose: { x, y, angle }, collisions }, number) => ({
          x,
          y,
          degrees: degreesOf(angle),
          collisions,
          shared: { ...players[number]?.shared },
          datalog: bricks[number]?.machine.memory.loggedValues() ?? [],
        })),
        warnings: [
          ...mishapsOf(bricks),
          ...new Set(bricks.flatMap((brick) => (brick ? motorsLeftRunning(brick.machine) : []))),
          ...unsetWarnings(layout.finish?.agree, players),
        ],
      };
    },
  };
}

/** Robots with one program mostly have the same mishaps, so each line is told of once. */
function mishapsOf(bricks: readonly (BrickPlayer | undefined)[]): string[] {
  const told = new Map<string, string>();
  for (const mishap of bricks.flatMap((brick) => brick?.failedChecks ?? [])) {
    const key = `${mishap.kind} ${mishap.places}`;
    if (!told.has(key)) told.set(key, describeFailedCheck(mishap));
  }
  return [...told.values()];
}

/** A controller's names are not known until it has run. */
function unsetWarnings(agreed: string | undefined, players: WorldRun["players"]): string[] {
  if (agreed === undefined) return [];
  const index = players.findIndex((player) => player instanceof HostDriver && player.shared[agreed] === undefined);
  return index < 0 ? [] : [`The finish needs "${agreed}", which robot ${index + 1} never set. Write it in its shared.`];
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

/** Runs until the finish, or for as long as it may. */
export function runWorld(loaded: LoadedWorld, { seed, seconds }: RunOptions = {}): RunResult {
  const engine = createEngine(loaded.world, loaded.firmware, seed);
  const run = startWorld(engine, loaded);
  const untilMs = 1000 * (seconds ?? loaded.world.seconds ?? DEFAULT_SECONDS);
  while (engine.nowMs < untilMs && run.finishedAtMs === undefined) engine.tick();
  return run.result();
}
