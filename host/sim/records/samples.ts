// What a run looks like from moment to moment, at a rate that keeps a record of it small.
import type { Point, Pose } from "../../geometry/plane.js";
import { describeDrive } from "../brick/outputs.js";
import { type Figure, figureOf } from "../physics/picture.js";
import type { Run } from "../runs/run.js";

export interface BrickSample {
  readonly raw: readonly number[];
  /** Each input in the mode that the program has set. */
  readonly values: readonly number[];
  readonly outputs: readonly string[];
}

export interface RobotSample {
  /** None on a bench. */
  readonly pose?: Pose;
  readonly collisions: number;
  /** None under a host controller, or for a real robot. */
  readonly brick?: BrickSample;
}

export interface Sample {
  readonly robots: readonly RobotSample[];
  /** Those that are on their roads. */
  readonly cars: readonly Point[];
  /** Those that move by themselves. */
  readonly obstacles: readonly Figure[];
  readonly cans: readonly Figure[];
  /** Where the navigator takes each guided robot to be. */
  readonly beliefs?: readonly Pose[];
}

/** Keeps one kind of record of a run. */
export interface Recorder {
  readonly everyMs: number;
  /** The most samples that it wants at that rate. */
  readonly budget: number;
  take(atMs: number, sample: Sample): void;
}

/** However large the crowd, a run is still recognisable. */
const FEWEST_SAMPLES = 50;

/** It does not change the run. */
export function sampleOf({ engine, controllers }: Run): Sample {
  const bricks = engine.robots.length > 0 ? engine.robots.map(({ brick }) => brick) : engine.bricks;
  return {
    robots: bricks.map(({ machine }, number) => ({
      pose: engine.robots.at(number)?.pose,
      collisions: engine.robots.at(number)?.collisions ?? 0,
      brick:
        machine && !controllers.has(number)
          ? {
              raw: machine.inputs.map(({ raw }) => raw),
              values: machine.inputs.map((input) => input.value()),
              outputs: machine.drives.map(describeDrive),
            }
          : undefined,
    })),
    cars: engine.traffic.cars.filter(({ isPresent }) => isPresent),
    obstacles: engine.patrols.map(({ shape }) => figureOf(shape)),
    cans: engine.things.map(({ shape }) => figureOf(shape)),
  };
}

/** Feeds a recorder from time 0. A run that outlasts the budget goes on at half the rate, again and again. */
export class Sampler {
  private readonly budget: number;
  private everyMs: number;
  private count: number = 0;
  private lastMs: number = Number.NEGATIVE_INFINITY;

  /** `expectedMs` is how long the run may last, or 0 if nobody knows. */
  constructor(
    private readonly recorder: Recorder,
    private readonly look: () => Sample,
    expectedMs: number,
  ) {
    this.budget = Math.max(FEWEST_SAMPLES, Math.floor(recorder.budget));
    this.everyMs = recorder.everyMs * Math.max(1, Math.ceil(expectedMs / this.budget / recorder.everyMs));
  }

  /** Takes a sample if one is due. */
  offer(atMs: number): void {
    if (atMs >= this.lastMs + this.everyMs) this.take(atMs);
  }

  take(atMs: number): void {
    if (atMs <= this.lastMs) return;
    this.lastMs = atMs;
    this.recorder.take(atMs, this.look());
    if (this.count++ < this.budget) return;
    this.count = 0;
    this.everyMs *= 2;
  }
}

/** Samples a simulation from now on. Gives a function that takes a last sample and stops. */
export function sampleRun(
  run: Run,
  recorders: readonly Recorder[],
  expectedMs: number,
  look: () => Sample = (): Sample => sampleOf(run),
): () => void {
  const { engine } = run;
  const startMs = engine.nowMs;
  const samplers = recorders.map((recorder) => new Sampler(recorder, look, expectedMs));
  const offer = (): void => {
    for (const sampler of samplers) sampler.offer(engine.nowMs - startMs);
  };
  offer();
  if (samplers.length > 0) engine.watchers.add(offer);
  return (): void => {
    engine.watchers.delete(offer);
    for (const sampler of samplers) sampler.take(engine.nowMs - startMs);
  };
}
