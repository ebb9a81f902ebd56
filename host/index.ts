// The library. Each function parses its world, supplies Node's adapters and calls the core.
import { UserError } from "../common/user-error.js";
import { degreesOf } from "./geometry/plane.js";
import type { Brick, DownloadOptions } from "./link/brick.js";
import { connectThrough } from "./link/connect.js";
import { ConnectedBrick } from "./link/connected-brick.js";
import type { Fleet } from "./link/fleet/fleet.js";
import { FleetLink } from "./link/fleet/fleet-link.js";
import { historyInMemory } from "./link/history.js";
import { type Cancellable, Link } from "./link/link.js";
import { LinkError } from "./link/problems.js";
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
import { FIRMWARE_TARGETS, FIRMWARES, type Firmware } from "./protocol/frame.js";
import { assessCalibration, type CalibrationResult, runCalibration } from "./setup/calibration.js";
import { checkGuided } from "./setup/check-guided.js";
import { loadAgvs, SimulatedFleetLink, storeAgvs } from "./setup/simulated-fleet.js";
import { Simulator } from "./setup/simulator.js";
import { describeDrive } from "./sim/brick/outputs.js";
import type { RobotCode, RunOptions, RunResult } from "./sim/runs/run.js";
import { SimulatedTransport } from "./sim/simulated-transport.js";
import type { FrameSource } from "./vision/frame.js";
import { withArrivals } from "./world/arrivals.js";
import { parseLot, withFirstProgram } from "./world/lot.js";
import type { World } from "./world/schema/world.js";
import { readWorld as readWorldFrom } from "./world/world-file.js";

export { networkFrom } from "./lab/learning/weights-file.js";
export type { Progress } from "./link/blocks.js";
export type { BrickInfo, StartOptions } from "./link/brick.js";
export type { DatalogEntry } from "./link/datalog.js";
export { LinkError, type Problem } from "./link/problems.js";
export type { ReceiveOptions } from "./link/receive-message.js";
export type { Dispatcher } from "./navigator/dispatcher.js";
export type { TripEvent } from "./navigator/events.js";
export type { TrafficPlanner } from "./planning/traffic/traffic-planner.js";
export type { Controller, Neighbour, Position, Readings, WheelSpeeds } from "./sim/controllers/controller.js";
export type { Frame } from "./vision/frame.js";
export type { Ride } from "./world/schema/world.js";
export type { Brick, Cameras, DownloadOptions, Firmware, Fleet, FrameSource, RunResult, Transport, Trip, World };

export interface ConnectOptions extends Cancellable {
  /** Such as `usb`, `/dev/ttyUSB0`, `COM3` or `tcp:localhost:50637`. By default `RCX_PORT`, or else the USB tower. */
  readonly port?: string;
  /** Your own way to a tower, in place of a port. It is closed with the brick, or if connecting fails. */
  readonly transport?: Transport;
}

/** For the one brick in the tower's view. */
export async function connect(options: ConnectOptions = {}): Promise<Brick> {
  return connectThrough(await transportOf("connect", options), options.signal, historyOnDisk()).catch(adviseFleet);
}

/** For the numbered bricks in the tower's view, to pass to `navigate`. Nothing is sent until then. */
export async function connectFleet(options: ConnectOptions = {}): Promise<Fleet> {
  return new FleetLink(new Link(await transportOf("connectFleet", options)));
}

async function transportOf(caller: string, { port, transport, signal }: ConnectOptions): Promise<Transport> {
  if (transport === undefined) {
    signal?.throwIfAborted();
    return openPort(port);
  }
  if (port !== undefined) throw new UserError(`${caller}() was given both a port and a transport. Leave one out.`);
  return checkTransport(transport);
}

function adviseFleet(error: unknown): never {
  if (error instanceof LinkError && error.problem === "garbled")
    error.message += "\nTo guide several numbered bricks together, use connectFleet() in place of connect().";
  throw error;
}

export interface SimulateOptions {
  /** With none, the brick lies on a bench with open inputs. `{}` is the reference lot. Each of its robots has a brick. */
  readonly world?: World;
  /** For sensor noise, `random()`, the faults and random cars. By default 1. */
  readonly seed?: number;
  /** For the bricks that the world gives none of their own. By default 0328. */
  readonly firmware?: Firmware;
  /** What is wrong with the tower, the brick or the room, as `rcxc brick --fault` takes it, such as `loss=1%`. */
  readonly faults?: readonly string[];
}

/**
 * Virtual bricks behind a virtual tower. Time passes while a connection waits for a reply, and in `advance`. A `robot`
 * counts from 1, and is by default the first.
 */
export interface Simulation {
  /** Fails if several bricks answer. */
  connect(): Promise<Brick>;
  /** For a world with several robots. Each brick is first given its program or the AGV, with its number. */
  connectFleet(): Promise<Fleet>;
  advance(ms: number): void;
  /** What each of the world's cameras would see, for `navigate`. */
  cameras(): FrameSource[];
  /** Holds input 1, 2 or 3 at a raw level from 0 to 1023, in place of its sensor. */
  setInput(input: number, raw: number, robot?: number): void;
  /** A, B and C, each `brake`, `coast`, or a direction and a power, such as `forward 7`. */
  outputs(robot?: number): string[];
  /** The axle's place in millimetres from crossing 0,0, and its heading in degrees left of east. None on a bench. */
  pose(robot?: number): { readonly x: number; readonly y: number; readonly degrees: number } | undefined;
}

export function simulate({ world, seed, faults, firmware }: SimulateOptions = {}): Simulation {
  if (firmware !== undefined && !FIRMWARES.includes(firmware))
    throw new UserError(`There is no firmware "${firmware}". Use ${FIRMWARES.join(", ")}.`);
  const simulator = new Simulator({ lot: world && parseLot(world), firmware, seed, faults });
  const { engine, lot } = simulator;
  const indexOf = (robot: number = 1): number => {
    const count = lot?.robots.length ?? 1;
    if (Number.isInteger(robot) && robot >= 1 && robot <= count) return robot - 1;
    throw new UserError(`There is no robot ${robot}. Use ${count > 1 ? `1 to ${count}` : "1"}.`);
  };
  const history = historyInMemory();
  return {
    connect: () => connectThrough(new SimulatedTransport(engine), undefined, history).catch(adviseFleet),
    async connectFleet() {
      if (!lot || lot.robots.length < 2)
        throw new UserError("A fleet needs a world with several robots. For one, use connect().");
      storeAgvs(engine, await loadAgvs(disk, lot, { target: firmware && FIRMWARE_TARGETS[firmware] }));
      return new SimulatedFleetLink(engine);
    },
    advance: (ms) => engine.advanceTo(engine.nowMs + ms),
    cameras: () => simulator.cameras(),
    setInput: (input, raw, robot) => simulator.setInput(input, raw, indexOf(robot)),
    outputs: (robot) => [0, 1, 2].map((output) => describeDrive(engine.bricks[indexOf(robot)].drive(output))),
    pose(robot) {
      const pose = engine.robots.at(indexOf(robot))?.pose;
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
  /** The lot, with each robot's start and calibration, and the first rides. Its cars are not looked at. */
  readonly world?: World;
  /** Picks the world's random rides. By default 1. */
  readonly seed?: number;
}

/**
 * Guides the AGV on a brick, or on each brick of a fleet, through the rides and to the goal.
 * Rejects if the trip cannot begin. Once it has,
 * every ending leaves the tasks stopped and the motors braked.
 */
export async function navigate(
  robots: AgvBrick | Fleet,
  { world = {}, seed, ...options }: NavigateOptions,
): Promise<Trip> {
  const lot = withArrivals(parseLot(world), seed);
  checkGuided(lot);
  return reportOf(await guideTrip(robots, lot, options));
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
