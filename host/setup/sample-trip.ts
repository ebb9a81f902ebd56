// Samples guided robots: where the navigator believes them to be, and in a simulation where they are.
import type { Pose } from "../geometry/plane.js";
import type { Tracker } from "../navigator/tracker.js";
import { type Recorder, type Sample, Sampler, sampleOf, sampleRun } from "../sim/records/samples.js";
import type { Run } from "../sim/runs/run.js";
import type { Lot } from "../world/lot.js";
import { poseOf } from "../world/robots.js";

const REAL_SAMPLE_MS = 100;

export function believedPose(tracker: Tracker, { spacing }: Lot, nowMs: number): Pose {
  const { column, row, heading } = tracker.estimate(nowMs);
  return poseOf({ crossing: [column, row], heading }, spacing);
}

/** `run` is none for a real robot. Gives a function that takes a last sample and stops. */
export function sampleTrip(
  clock: { now(): number },
  run: Run | undefined,
  lot: Lot,
  trackers: readonly Tracker[],
  recorders: readonly Recorder[],
): () => void {
  const believe = (): Pose[] => trackers.map((tracker) => believedPose(tracker, lot, clock.now()));
  if (run) return sampleRun(run, recorders, 0, () => ({ ...sampleOf(run), beliefs: believe() }));
  const look = (): Sample => {
    const beliefs = believe();
    const robots = trackers.map(({ bumps }, index) => ({ pose: beliefs[index], collisions: bumps }));
    return { robots, beliefs, cars: [], obstacles: [], cans: [] };
  };
  const startMs = clock.now();
  const elapsedMs = (): number => Math.round(clock.now() - startMs);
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
