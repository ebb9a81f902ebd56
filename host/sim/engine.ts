import type { Firmware } from "../link/frame.js";
import { VirtualBrick } from "./brick/virtual-brick.js";
import { propagate, type Station, VirtualTower } from "./infrared.js";
import { seededRandom } from "./random.js";
import { Floor } from "./world/floor.js";
import { Robot } from "./world/robot.js";
import type { Scene } from "./world/scene.js";

/** Bricks and infrared advance by the millisecond. Wheels are slower, and move once for each sensor sample. */
const MOTION_STEP_MS = 3;

/** Bricks, their robots and a tower, on one virtual clock. With no scene, one brick lies on a bench. */
export class Engine {
  nowMs: number = 0;
  readonly tower: VirtualTower = new VirtualTower();
  readonly robots: readonly Robot[];
  readonly bricks: readonly VirtualBrick[];
  private readonly stations: readonly Station[];

  constructor(scene: Scene | undefined, firmware: Firmware | "none", seed: number) {
    const random = seededRandom(seed);
    const newBrick = (): VirtualBrick => new VirtualBrick(firmware, Math.floor(random() * 2 ** 32));
    const floor = new Floor(scene?.tape ?? [], scene?.obstacles ?? []);
    this.robots = (scene?.robots ?? []).map(({ body, pose }) => new Robot(newBrick(), body, pose, { floor, random }));
    this.bricks = scene ? this.robots.map(({ brick }) => brick) : [newBrick()];
    this.stations = [this.tower, ...this.bricks];
  }

  /** Advances by one millisecond. */
  tick(): void {
    this.nowMs++;
    if (this.nowMs % MOTION_STEP_MS === 0) for (const robot of this.robots) robot.step(MOTION_STEP_MS);
    propagate(this.stations, this.nowMs);
    for (const brick of this.bricks) brick.advanceTo(this.nowMs);
  }

  advanceTo(timeMs: number): void {
    while (this.nowMs < timeMs) this.tick();
  }
}
