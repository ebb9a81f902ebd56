import { type Pose, roll } from "../../geometry/plane.js";
import { outlineOf, turningRadiusOf } from "../../geometry/shapes.js";
import { Solid } from "../../geometry/solids.js";
import { isClosedAt } from "../../world/closures.js";
import type { RobotFlaws } from "../../world/robots.js";
import type { SensorScene } from "../../world/sensors/sensor-kind.js";
import type { VirtualBrick } from "../brick/virtual-brick.js";
import { approach, type Body, nextSpeed, type Wheel } from "./body.js";
import type { Grip, Movable, Pushing } from "./pushing.js";

/** Pushing and scraping are one collision, until the robot has been clear for this long. */
const CLEAR_MS = 500;
/** The share of its grip that a wheel has along its way while its motor coasts. */
const COASTING_GRIP = 0.25;

/** A brick on wheels. */
export class Robot implements Movable {
  collisions: number = 0;
  /** Since it last touched another robot. */
  untouchedMs: number = Number.POSITIVE_INFINITY;
  /** In mm/s. Once a host controller has set them, the brick's outputs no longer count. */
  aims: Readonly<Record<"left" | "right", number>> | undefined;
  readonly senses: SensorScene;
  private leftSpeed: number = 0;
  private rightSpeed: number = 0;
  private clearMs: number = CLEAR_MS;
  private isHeld: boolean = false;

  constructor(
    readonly brick: VirtualBrick,
    readonly body: Body,
    private place: Pose,
    { floor, lighting, solids, random }: Pick<SensorScene, "floor" | "lighting" | "solids" | "random">,
    private readonly pushing: Pushing,
    private readonly wear: RobotFlaws = {},
  ) {
    const self = new Solid("robot", outlineOf(body.chassis, place));
    self.onHit = (by): void => this.collide(by);
    solids.put(self, self.shape);
    this.senses = { floor, lighting, solids, random, self, rolled: { left: 0, right: 0 }, viewMm: wear.viewMm };
    pushing.add(this);
    for (const [input, sensor] of body.sensors.entries()) {
      if (sensor) brick.attach(input, (powered) => sensor(this.senses, this.place, powered));
    }
  }

  get pose(): Pose {
    return this.place;
  }

  /** Picks the robot up and puts it there. */
  set pose(pose: Pose) {
    this.place = pose;
    this.senses.solids.put(this.senses.self, outlineOf(this.body.chassis, pose));
  }

  get solid(): Solid {
    return this.senses.self;
  }

  get isPushable(): boolean {
    return this.body.isPushable && !this.isHeld;
  }

  get grip(): Grip {
    const { grams, chassis, left, right } = this.body;
    const shareOf = ({ output }: Wheel): number =>
      !this.aims && this.brick.drive(output).kind === "coast" ? COASTING_GRIP : 1;
    const along = (grams * (shareOf(left) + shareOf(right))) / 2;
    return { along, across: grams, turning: along * turningRadiusOf(chassis) ** 2 };
  }

  get isColliding(): boolean {
    return this.clearMs < CLEAR_MS;
  }

  isSwitchedOffAt(runMs: number): boolean {
    return this.wear.outages?.some((outage) => isClosedAt(outage, runMs)) ?? false;
  }

  /** `runMs` is the time since the first program started. */
  step(stepMs: number, runMs: number): void {
    const { body, brick, aims } = this;
    const { holds, battery } = this.wear;
    const { solids, self, rolled } = this.senses;
    if (aims) {
      this.leftSpeed = approach(this.leftSpeed, aims.left, stepMs);
      this.rightSpeed = approach(this.rightSpeed, aims.right, stepMs);
    } else {
      this.leftSpeed = nextSpeed(this.leftSpeed, brick.drive(body.left.output), body.left.freeSpeed, stepMs);
      this.rightSpeed = nextSpeed(this.rightSpeed, brick.drive(body.right.output), body.right.freeSpeed, stepMs);
    }
    this.clearMs += stepMs;
    this.untouchedMs += stepMs;
    this.isHeld = holds?.some((hold) => isClosedAt(hold, runMs)) ?? false;
    const charge = battery ? 1 - battery.fade * Math.min(1, runMs / battery.overMs) : 1;
    const left = (charge * this.leftSpeed * stepMs) / 1000;
    const right = (charge * this.rightSpeed * stepMs) / 1000;
    if (left === 0 && right === 0) return;
    rolled.left += left;
    rolled.right += right;
    if (this.isHeld) return;
    const moved = roll(this.place, left, right, body.track);
    const inTheWay = solids.tryMove(self, outlineOf(body.chassis, moved));
    if (!inTheWay) {
      this.place = moved;
      return;
    }
    // Against what does not give way, the wheels slip.
    const hasPushed = this.pushing.shove(this, moved, inTheWay);
    if (hasPushed && inTheWay.kind === "can") return;
    this.collide(inTheWay);
    inTheWay.onHit?.(self);
  }

  private collide(other: Solid): void {
    if (other.kind === "robot") this.untouchedMs = 0;
    if (!this.isColliding) this.collisions++;
    this.clearMs = 0;
  }
}
