import { diceFor, seededRandom } from "../../common/random.js";
import { outlineOf } from "../geometry/shapes.js";
import { Solid, Solids } from "../geometry/solids.js";
import { BYTE_MS, type Firmware } from "../protocol/frame.js";
import { boxesAlong } from "../world/layout.js";
import { VirtualBrick } from "./brick/virtual-brick.js";
import { type Faults, isDuring } from "./faults.js";
import { InfraredMedium, type Transceiver } from "./infrared.js";
import { LimitedRange } from "./infrared-range.js";
import { Can } from "./physics/can.js";
import { Floor } from "./physics/floor.js";
import { Lighting } from "./physics/lighting.js";
import { Patrol } from "./physics/patrol.js";
import { Pushing } from "./physics/pushing.js";
import { Robot } from "./physics/robot.js";
import { scatter } from "./physics/scatter.js";
import type { Scene } from "./physics/scene.js";
import { Traffic } from "./physics/traffic.js";
import { VirtualTower } from "./tower.js";

/** Bricks and infrared advance by the millisecond. Wheels are slower, and move once for each sensor sample. */
const MOTION_STEP_MS = 3;
/** An exchange lasts about this much longer than its request. */
const REPLY_MS = 50;

/** What drives a robot and speaks for it: its brick, or a host controller. */
export interface Driver extends Transceiver {
  advanceTo(timeMs: number): void;
}

export interface Touch {
  /** On the clock of the cars. */
  readonly atMs: number;
  /** Counted from 0. */
  readonly robots: readonly number[];
}

export function describeTouch({ atMs, robots }: Touch): string {
  return `Robots ${robots.map((robot) => robot + 1).join(" and ")} touched after ${(atMs / 1000).toFixed(1)} s.`;
}

/** Bricks, their robots and a tower, on one virtual clock. With no scene, one brick lies on a bench. */
export class Engine {
  nowMs: number = 0;
  readonly tower: VirtualTower;
  readonly robots: readonly Robot[];
  readonly bricks: readonly VirtualBrick[];
  readonly traffic: Traffic;
  readonly patrols: readonly Patrol[];
  /** The cans, in the order of the world file. */
  readonly things: readonly Can[];
  /** Nothing if all hear all. */
  readonly infraredRange: LimitedRange | undefined;
  /** Called at the end of each millisecond. */
  readonly watchers: Set<() => void> = new Set();
  /** The first time that two robots touched, if any ever have. */
  firstTouch: Touch | undefined;
  /** What moves by itself then waits for `start`, although programs run, as they do in a fleet's roll call. */
  waitsForStart: boolean = false;
  /** When a brick first ran a program. What moves by itself counts from there, so a download takes none of it. */
  private startMs: number | undefined;
  /** The bricks, by number, that the world or a fault switches off at times. */
  private readonly switched: readonly number[];
  private readonly drivers: Driver[];
  private readonly lighting: Lighting;
  private medium: InfraredMedium;
  /** When the first brick will send a message that nobody asked for. */
  private messageMs: number = Number.POSITIVE_INFINITY;

  constructor(
    scene: Scene | undefined,
    firmware: Firmware | "none",
    readonly seed: number,
    private readonly faults: Faults = {},
  ) {
    const random = seededRandom(seed);
    const newBrick = (own?: Firmware): VirtualBrick =>
      new VirtualBrick(own ?? firmware, Math.floor(random() * 2 ** 32), faults.battery);
    const bodies = scene?.robots.map(({ body, pose }) => outlineOf(body.chassis, pose));
    this.traffic = new Traffic(scene?.cars ?? [], bodies);
    const { walls = [], cans = [], stillObstacles = [], movingObstacles = [], infrared } = scene?.layout ?? {};
    const floor = new Floor(scene?.ground, scene?.layout);
    this.lighting = new Lighting(scene?.ground.lights ?? [], scene?.ground.lamps ?? []);
    const solids = new Solids(walls.flatMap(boxesAlong), stillObstacles);
    for (const car of this.traffic.cars) solids.put(new Solid("obstacle", car, car), car);
    this.patrols = movingObstacles.map((obstacle) => new Patrol(obstacle, solids));
    const pushing = new Pushing(solids);
    this.things = cans.map((can) => new Can(can, solids));
    for (const thing of this.things) pushing.add(thing);
    this.robots = (scene?.robots ?? []).map(
      ({ body, pose, wear, firmware: own }) =>
        new Robot(newBrick(own), body, pose, { floor, lighting: this.lighting, solids, random }, pushing, wear),
    );
    scatter(this.robots, scene?.robots ?? [], diceFor(seed, "scatter"));
    const bricks = scene ? this.robots.map(({ brick }) => brick) : [newBrick()];
    this.bricks = faults["second-brick"] ? [...bricks, newBrick()] : bricks;
    this.switched = [...bricks.keys()].filter((it) => scene?.robots[it].wear?.outages || (it === 0 && faults.off));

    // Faults have a random stream of their own, so that they leave the sensors' noise as it is.
    const faultRandom = seededRandom(~seed);
    this.tower = new VirtualTower(faults, faultRandom);
    this.tower.onRequest = (length): void => {
      if (faults.messages !== undefined && faultRandom() < faults.messages)
        this.messageMs = this.nowMs + faultRandom() * (length * BYTE_MS + REPLY_MS);
    };
    this.drivers = [...this.bricks];
    this.infraredRange =
      infrared && new LimitedRange(infrared.range, [this.tower, ...this.bricks.slice(this.robots.length)], this);
    this.medium = this.newMedium();
  }

  /** Starts the cars and the obstacles now, with these drivers in place of the bricks of the robots that they are keyed by. */
  start(drivers: ReadonlyMap<number, Driver> = new Map()): void {
    for (const [index, driver] of drivers) this.drivers[index] = driver;
    if (drivers.size > 0) this.medium = this.newMedium();
    this.startMs ??= this.nowMs;
  }

  transceiverOf(robot: number): Transceiver {
    return this.drivers[robot];
  }

  /** Advances by one millisecond. */
  tick(): void {
    this.nowMs++;
    if (this.nowMs % MOTION_STEP_MS === 0) this.move();
    for (const brick of this.switched) this.bricks[brick].setSwitch(!this.isSwitchedOff(brick));
    if (this.nowMs >= this.messageMs) {
      this.messageMs = Number.POSITIVE_INFINITY;
      this.bricks[0].machine?.peripherals.sendMessage(1 + (this.nowMs % 255));
    }
    this.tower.advanceTo(this.nowMs);
    this.medium.propagate(this.nowMs);
    for (const driver of this.drivers) driver.advanceTo(this.nowMs);
    if (this.watchers.size > 0) for (const watch of this.watchers) watch();
  }

  advanceTo(timeMs: number): void {
    while (this.nowMs < timeMs) this.tick();
  }

  private get runMs(): number {
    return this.nowMs - (this.startMs ?? this.nowMs);
  }

  private isSwitchedOff(brick: number): boolean {
    if (brick === 0 && isDuring(this.faults.off, this.nowMs)) return true;
    return this.robots.at(brick)?.isSwitchedOffAt(this.runMs) ?? false;
  }

  private newMedium(): InfraredMedium {
    this.infraredRange?.place(this.drivers.slice(0, this.robots.length), this.robots);
    return new InfraredMedium([this.tower, ...this.drivers], this.infraredRange);
  }

  private move(): void {
    const { runMs, robots } = this;
    if (this.startMs !== undefined) {
      this.traffic.advanceTo(runMs, robots);
      this.lighting.advanceTo(runMs);
      for (const patrol of this.patrols) patrol.step(MOTION_STEP_MS);
    } else if (!this.waitsForStart && this.bricks.some(({ machine }) => machine?.hasRun)) this.startMs = this.nowMs;
    for (const robot of robots) {
      robot.step(MOTION_STEP_MS, runMs);
      if (robot.untouchedMs === 0)
        this.firstTouch ??= { atMs: runMs, robots: [...robots.keys()].filter((it) => robots[it].untouchedMs === 0) };
    }
  }
}
