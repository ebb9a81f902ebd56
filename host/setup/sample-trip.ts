// Samples a guided robot: where the navigator believes it to be, and in a simulation where it is.
import type { Pose } from "../geometry/plane.js";
import type { Tracker } from "../navigator/tracker.js";
import { type Recorder, type Sample, Sampler, sampleOf, sampleRun } from "../sim/records/samples.js";
import type { Run } from "../sim/runs/run.js";
import type { Lot } from "../world/lot.js";
import { poseOf } from "../world/robots.js";
import type { Rig } from "./rig.js";

const REAL_SAMPLE_MS = 100;

export function believedPose(tracker: Tracker, { spacing }: Lot, nowMs: number): Pose {
  const { column, row, heading } = tracker.estimate(nowMs);
  return poseOf({ crossing: [column, row], heading }, spacing);
}

/** `run` is none for a real robot. Gives a function that takes a last sample and stops. */
export function sampleTrip(
  brick: Rig["brick"],
  run: Run | undefined,
  lot: Lot,
  tracker: Tracker,
  recorders: readonly Recorder[],
): () => void {
  if (run)
    return sampleRun(run, recorders, 0, () => ({
      ...sampleOf(run),
      believed: believedPose(tracker, lot, brick.now()),
    }));
  const look = (): Sample => {
    const believed = believedPose(tracker, lot, brick.now());
    return { robots: [{ pose: believed, collisions: tracker.bumps }], believed, cars: [], obstacles: [], cans: [] };
  };
  const startMs = brick.now();
  const elapsedMs = (): number => Math.round(brick.now() - startMs);
  const samplers = recorders.map((recorder) => new Sampler(recorder, look, 0));
  let failure: unknown;
  const offer = (): void => {
    // A full disk must not end the process while the robot drives, so the error waits for the trip's end.
    try {
      for (const sampler of samplers) sampler.offer(elapsedMs());
    } catch (error) {
      failure ??= error;
    }
  };
  offer();
  const timer = setInterval(offer, REAL_SAMPLE_MS);
  return (): void => {
    clearInterval(timer);
    if (failure) throw failure;
    for (const sampler of samplers) sampler.take(elapsedMs());
  };
}
