import { UserError } from "../../common/user-error.js";
import { degreesOf } from "../geometry/plane.js";
import type { Brick } from "../link/brick.js";
import { connectThrough } from "../link/connect.js";
import type { Firmware } from "../protocol/frame.js";
import { DEFAULT_FIRMWARE, FIRMWARES } from "../sim/brick/firmware.js";
import { INPUT_COUNT, OPEN_INPUT } from "../sim/brick/inputs.js";
import { describeDrive } from "../sim/brick/outputs.js";
import { simulatedCameras } from "../sim/camera/index.js";
import { Engine } from "../sim/engine.js";
import { parseFaults } from "../sim/faults.js";
import { sceneOf } from "../sim/physics/scene.js";
import { SimulatedTransport } from "../sim/simulated-transport.js";
import type { FrameSource } from "../vision/frame.js";
import { parseLot } from "../world/lot.js";
import type { World } from "../world/schema/world.js";

export interface SimulateOptions {
  /** With none, the brick lies on a bench with open inputs. `{}` is the reference lot. Only its first robot takes part. */
  readonly world?: World;
  /** For sensor noise, `random()` and the faults. By default 1. */
  readonly seed?: number;
  /** By default 0328. */
  readonly firmware?: Firmware;
  /** What is wrong with the tower, the brick or the room, as `rcxc brick --fault` takes it, such as `loss=1%`. */
  readonly faults?: readonly string[];
}

/** A virtual brick behind a virtual tower. Time passes while a connection waits for a reply, and in `advance`. */
export interface Simulation {
  connect(): Promise<Brick>;
  advance(ms: number): void;
  /** What each of the world's cameras would see, for `navigate`. */
  cameras(): FrameSource[];
  /** Holds input 1, 2 or 3 at a raw level from 0 to 1023, in place of its sensor. */
  setInput(input: number, raw: number): void;
  /** A, B and C, each `brake`, `coast`, or a direction and a power, such as `forward 7`. */
  outputs(): string[];
  /** The axle's place in millimetres from crossing 0,0, and its heading in degrees left of east. None on a bench. */
  pose(): { readonly x: number; readonly y: number; readonly degrees: number } | undefined;
}

export function createEngine(
  world: World | undefined,
  firmware: Firmware | "none",
  seed: number = 1,
  faults: readonly string[] = [],
): Engine {
  return new Engine(world && sceneOf(parseLot(world), seed), firmware, seed, parseFaults(faults));
}

/** For a world behind a tower. A brick has no address, so the other robots would all answer it at once. */
export function withOneRobot(world: World): World {
  return { ...world, robots: world.robots?.slice(0, 1).map((robot) => ({ ...robot, count: undefined })) };
}

export function checkInputLevel(input: number, raw: number): void {
  if (!Number.isInteger(input) || input < 1 || input > INPUT_COUNT)
    throw new UserError(`There is no input ${input}. Use 1, 2 or 3.`);
  if (!Number.isInteger(raw) || raw < 0 || raw > OPEN_INPUT)
    throw new UserError(`An input cannot read ${raw}. Use 0 to ${OPEN_INPUT}.`);
}

export function simulate({ world, seed, faults, firmware = DEFAULT_FIRMWARE.rcx2 }: SimulateOptions = {}): Simulation {
  if (!FIRMWARES.includes(firmware))
    throw new UserError(`There is no firmware "${firmware}". Use ${FIRMWARES.join(", ")}.`);
  const engine = createEngine(world && withOneRobot(world), firmware, seed, faults);
  const [brick] = engine.bricks;
  return {
    connect: () => connectThrough(new SimulatedTransport(engine)),
    advance: (ms) => engine.advanceTo(engine.nowMs + ms),
    cameras: () => (world ? simulatedCameras(parseLot(world), engine, seed ?? 1) : []),
    setInput(input, raw): void {
      checkInputLevel(input, raw);
      brick.setInput(input - 1, raw);
    },
    outputs: () => [0, 1, 2].map((output) => describeDrive(brick.drive(output))),
    pose() {
      const pose = engine.robots.at(0)?.pose;
      return pose && { x: pose.x, y: pose.y, degrees: degreesOf(pose.angle) };
    },
  };
}
