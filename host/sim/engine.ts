import { BYTE_MS, type Firmware } from "../link/frame.js";
import { VirtualBrick } from "./brick/virtual-brick.js";
import { type Faults, isDuring } from "./faults.js";
import { propagate, type Station } from "./infrared.js";
import { seededRandom } from "./random.js";
import { VirtualTower } from "./tower.js";
import { Floor } from "./world/floor.js";
import { Robot } from "./world/robot.js";
import type { Scene } from "./world/scene.js";
import { Traffic } from "./world/traffic.js";

/** Bricks and infrared advance by the millisecond. Wheels are slower, and move once for each sensor sample. */
const MOTION_STEP_MS = 3;
/** An exchange lasts about this much longer than its request. */
const REPLY_MS = 50;

/** Bricks, their robots and a tower, on one virtual clock. With no scene, one brick lies on a bench. */
export class Engine {
  nowMs: number = 0;
  readonly tower: VirtualTower;
  readonly robots: readonly Robot[];
  readonly bricks: readonly VirtualBrick[];
  readonly traffic: Traffic;
  /** When the first brick first ran a program. The cars' schedule counts from there, so a download takes none of it. */
  private startMs: number | undefined;
  private readonly stations: readonly Station[];
  /** When the first brick will send a message that nobody asked for. */
  private messageMs: number = Number.POSITIVE_INFINITY;

  constructor(
    scene: Scene | undefined,
    firmware: Firmware | "none",
    seed: number,
    private readonly faults: Faults = {},
  ) {
    const random = seededRandom(seed);
    const newBrick = (): VirtualBrick => new VirtualBrick(firmware, Math.floor(random() * 2 ** 32), faults.battery);
    this.traffic = new Traffic(scene?.cars ?? []);
    const floor = new Floor(scene?.tape ?? (() => []), this.traffic.cars);
    this.robots = (scene?.robots ?? []).map(({ body, pose }) => new Robot(newBrick(), body, pose, { floor, random }));
    const bricks = scene ? this.robots.map(({ brick }) => brick) : [newBrick()];
    this.bricks = faults["second-brick"] ? [...bricks, newBrick()] : bricks;

    // Faults have dice of their own, so that they leave the sensors' noise as it is.
    const luck = seededRandom(~seed);
    this.tower = new VirtualTower(faults, luck);
    this.tower.onRequest = (length): void => {
      if (faults.messages !== undefined && luck() < faults.messages)
        this.messageMs = this.nowMs + luck() * (length * BYTE_MS + REPLY_MS);
    };
    this.stations = [this.tower, ...this.bricks];
  }

  /** Advances by one millisecond. */
  tick(): void {
    this.nowMs++;
    if (this.nowMs % MOTION_STEP_MS === 0) this.move();
    if (this.faults.off) this.bricks[0].setSwitch(!isDuring(this.faults.off, this.nowMs));
    if (this.nowMs >= this.messageMs) {
      this.messageMs = Number.POSITIVE_INFINITY;
      this.bricks[0].machine?.surroundings.sendMessage(1 + (this.nowMs % 255));
    }
    this.tower.advanceTo(this.nowMs);
    propagate(this.stations, this.nowMs);
    for (const brick of this.bricks) brick.advanceTo(this.nowMs);
  }

  advanceTo(timeMs: number): void {
    while (this.nowMs < timeMs) this.tick();
  }

  private move(): void {
    if (this.startMs !== undefined) this.traffic.advanceTo(this.nowMs - this.startMs, this.robots);
    else if (this.bricks[0].machine?.hasRun) this.startMs = this.nowMs;
    for (const robot of this.robots) robot.step(MOTION_STEP_MS);
  }
}
