// The library. Each function parses its world, supplies Node's adapters and calls the core.
import { UserError } from "../common/user-error.js";
import { degreesOf } from "./geometry/plane.js";
import type { Brick, DownloadOptions } from "./link/brick.js";
import { connectThrough } from "./link/connect.js";
import { ConnectedBrick } from "./link/connected-brick.js";
import { historyInMemory } from "./link/history.js";
import type { Cancellable } from "./link/link.js";
import { checkTransport, type Transport } from "./link/transport.js";
import { guideTrip, type TripOptions } from "./navigator/navigate.js";
import { RideQueue as LotRideQueue, type RideQueueOptions } from "./navigator/rides.js";
import type { AgvBrick } from "./navigator/robot-link.js";
import { reportOf, type Trip } from "./navigator/trip.js";
import { type Cameras, openLotCameras } from "./node/cameras/sources.js";
import { nodeRuntime } from "./node/controller-runtime.js";
import { disk } from "./node/disk.js";
import { historyOnDisk } from "./node/download-history.js";
import { openPort } from "./node/towers/ports.js";
import { type PlanOptions, type PlanReport, planInLot } from "./planning/plan-route.js";
import { type LoadOptions, loadBuild } from "./programs/load-build.js";
import type { Firmware } from "./protocol/frame.js";
import { assessCalibration, type CalibrationResult, runCalibration } from "./setup/calibration.js";
import { Simulator } from "./setup/simulator.js";
import { FIRMWARES } from "./sim/brick/firmware.js";
import { describeDrive } from "./sim/brick/outputs.js";
import type { RobotCode, RunOptions, RunResult } from "./sim/runs/run.js";
import { SimulatedTransport } from "./sim/simulated-transport.js";
import type { FrameSource } from "./vision/frame.js";
import { parseLot, withFirstProgram, withOneRobot } from "./world/lot.js";
import type { World } from "./world/schema/world.js";
import { readWorld as readWorldFrom } from "./world/world-file.js";

export { networkFrom } from "./lab/learning/weights-file.js";
export type { Progress } from "./link/blocks.js";
export type { BrickInfo, StartOptions } from "./link/brick.js";
export type { DatalogEntry } from "./link/datalog.js";
export { LinkError, type Problem } from "./link/problems.js";
export type { ReceiveOptions } from "./link/receive-message.js";
export type { TripEvent } from "./navigator/events.js";
export type { Controller, Neighbour, Position, Readings, WheelSpeeds } from "./sim/controllers/controller.js";
export type { Frame } from "./vision/frame.js";
export type { Ride } from "./world/schema/world.js";
export type { Brick, Cameras, DownloadOptions, Firmware, FrameSource, RunResult, Transport, Trip, World };

export interface ConnectOptions extends Cancellable {
  /** Such as `usb`, `/dev/ttyUSB0`, `COM3` or `tcp:localhost:50637`. By default `RCX_PORT`, or else the USB tower. */
  readonly port?: string;
  /** Your own way to a tower, in place of a port. It is closed with the brick, or if connecting fails. */
  readonly transport?: Transport;
}

export async function connect({ port, transport, signal }: ConnectOptions = {}): Promise<Brick> {
  if (transport === undefined) {
    signal?.throwIfAborted();
    return connectThrough(await openPort(port), signal, historyOnDisk());
  }
  if (port !== undefined) throw new UserError("connect() was given both a port and a transport. Leave one out.");
  return connectThrough(checkTransport(transport), signal, historyOnDisk());
}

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

export function simulate({ world, seed, faults, firmware }: SimulateOptions = {}): Simulation {
  if (firmware !== undefined && !FIRMWARES.includes(firmware))
    throw new UserError(`There is no firmware "${firmware}". Use ${FIRMWARES.join(", ")}.`);
  const simulator = new Simulator({ lot: world && parseLot(withOneRobot(world)), firmware, seed, faults });
  const { engine } = simulator;
  const history = historyInMemory();
  return {
    connect: () => connectThrough(new SimulatedTransport(engine), undefined, history),
    advance: (ms) => engine.advanceTo(engine.nowMs + ms),
    cameras: () => simulator.cameras(),
    setInput: (input, raw) => simulator.setInput(input, raw),
    outputs: () => [0, 1, 2].map((output) => describeDrive(engine.bricks[0].drive(output))),
    pose() {
      const pose = engine.robots.at(0)?.pose;
      return pose && { x: pose.x, y: pose.y, degrees: degreesOf(pose.angle) };
    },
  };
}

/** Reads a lot file. A mistake is named with its line. */
export function readWorld(file: string): World {
  return readWorldFrom(disk, file);
}

/** A world with all that its robots run. It is plain data, and serves for any number of runs on any thread. */
export interface LoadedWorld extends RobotCode {
  readonly world: World;
}

export interface LoadWorldOptions extends LoadOptions {
  /** The file that the first robot runs, in place of what the world gives it. */
  readonly program?: string;
}

/** Compiles each program and reads each controller, once however many robots have it. */
export async function loadWorld(given: World, options: LoadWorldOptions = {}): Promise<LoadedWorld> {
  const { program, target, debug } = options;
  // An unset variable must not have the world's own program marked in place of a pupil's.
  if ("program" in options && typeof program !== "string")
    throw new UserError(
      `program cannot be ${program}. Give the path of a .ts program or an .rcx image, or leave it out.`,
    );
  const world = withFirstProgram(given, program);
  const { firmware, programs, controllers } = await loadBuild(disk, { lot: parseLot(world), target, debug });
  return { world, firmware, programs, controllers };
}

/** Runs until the finish, or for as long as it may. */
export function runWorld({ world, ...code }: LoadedWorld, { seed, seconds }: RunOptions = {}): RunResult {
  return new Simulator({ ...code, lot: parseLot(world), seed, runtime: nodeRuntime }).run.complete(seconds);
}

/** Gives what `rcxc plan --json` prints. */
export function planRoute(world: World, options: PlanOptions = {}): PlanReport {
  return planInLot(parseLot(world), options).result;
}

export interface NavigateOptions extends TripOptions {
  /** The lot, with the robot's start and calibration, and the first rides. Its cars are not looked at. */
  readonly world?: World;
}

/**
 * Guides the AGV program on `brick` through its rides and to its goal. Rejects if the trip cannot begin. Once it has,
 * every ending leaves the tasks stopped and the motors braked.
 */
export async function navigate(brick: AgvBrick, { world = {}, ...options }: NavigateOptions): Promise<Trip> {
  return reportOf(await guideTrip(brick, parseLot(world), options));
}

/** Rides for `navigate`, to which more can be added while it runs. It ends once the queue is closed and empty. */
export class RideQueue extends LotRideQueue {
  constructor(world: World = {}, options?: RideQueueOptions) {
    super(parseLot(world), options);
  }
}

/** Resolves once each camera has given a frame that fits its corners. Close them when done. */
export async function openCameras(world: World): Promise<Cameras> {
  return openLotCameras(parseLot(world));
}

/** Spins the robot on a crossing, as `rcxc calibrate` does. It uses `slot`, or else an empty one, and leaves it empty. */
export async function calibrate(
  brick: Brick,
  { world = {}, ...options }: DownloadOptions & { readonly world?: World } = {},
): Promise<CalibrationResult> {
  if (!(brick instanceof ConnectedBrick)) throw new UserError("That is not a brick. Pass what connect() gives.");
  return assessCalibration(await runCalibration(disk, brick, parseLot(world), options));
}
