// The one place where a simulation is set up.
import { UserError } from "../../common/user-error.js";
import { connectThrough } from "../link/connect.js";
import type { Firmware } from "../protocol/frame.js";
import { DEFAULT_FIRMWARE } from "../sim/brick/firmware.js";
import { INPUT_COUNT, OPEN_INPUT } from "../sim/brick/inputs.js";
import { simulatedCameras } from "../sim/camera/index.js";
import { Engine } from "../sim/engine.js";
import { parseFaults } from "../sim/faults.js";
import { groundOf } from "../sim/physics/ground.js";
import { sceneOf } from "../sim/physics/scene.js";
import { Run, type RunSetup } from "../sim/runs/run.js";
import { SimulatedTransport } from "../sim/simulated-transport.js";
import type { FrameSource } from "../vision/frame.js";
import { withArrivals } from "../world/arrivals.js";
import type { Place } from "../world/grid.js";
import type { Lot } from "../world/lot.js";
import { poseOf } from "../world/robots.js";
import type { Rig } from "./rig.js";

export interface SimulatorOptions extends RunSetup {
  /** For the bricks that the lot gives none of their own. */
  readonly firmware?: Firmware | "none";
  readonly seed?: number;
  readonly faults?: readonly string[];
  /** On a bench, the raw levels of the inputs. */
  readonly levels?: readonly number[];
}

/** Virtual bricks in a lot or on a bench, loaded with their programs, at time 0. */
export class Simulator {
  /** With the rides and the cars that the seed gives. */
  readonly lot: Lot | undefined;
  readonly engine: Engine;
  readonly run: Run;

  constructor(options: SimulatorOptions) {
    const { firmware = DEFAULT_FIRMWARE.rcx2, seed = 1, faults, levels = [] } = options;
    const lot = options.lot && withArrivals(options.lot, seed);
    this.lot = lot;
    this.engine = createEngine(lot, firmware, seed, faults);
    if (!lot) for (const [index, raw] of levels.entries()) this.setInput(index + 1, raw);
    this.run = new Run(this.engine, options);
  }

  /** Gives the first brick behind its tower. Virtual time then passes whenever the host waits for a reply. */
  async connect(): Promise<Rig> {
    return { cameras: this.cameras(), brick: await connectThrough(new SimulatedTransport(this.engine)) };
  }

  cameras(): FrameSource[] {
    return this.lot?.cameras.length ? simulatedCameras(this.lot, this.engine, this.engine.seed) : [];
  }

  /** Holds a brick's input 1, 2 or 3 at a raw level. */
  setInput(input: number, raw: number, robot: number = 0): void {
    checkInputLevel(input, raw);
    this.engine.bricks[robot].setInput(input - 1, raw);
  }

  /** Puts a robot on a crossing, which on a crooked grid is not where its numbers say. */
  place(start: Place, robot: number = 0): void {
    const { engine, lot } = this;
    if (!lot) return;
    engine.robots[robot].pose = {
      ...poseOf(start, lot.spacing),
      ...groundOf(lot, engine.seed).pointAt(start.crossing),
    };
  }
}

export function createEngine(
  lot: Lot | undefined,
  firmware: Firmware | "none",
  seed: number = 1,
  faults: readonly string[] = [],
): Engine {
  return new Engine(lot && sceneOf(lot, seed), firmware, seed, parseFaults(faults));
}

export function checkInputLevel(input: number, raw: number): void {
  if (!Number.isInteger(input) || input < 1 || input > INPUT_COUNT)
    throw new UserError(`There is no input ${input}. Use 1, 2 or 3.`);
  if (!Number.isInteger(raw) || raw < 0 || raw > OPEN_INPUT)
    throw new UserError(`An input cannot read ${raw}. Use 0 to ${OPEN_INPUT}.`);
}
