// The lines of a log that let a run be played again.
import type { Point } from "../../geometry/plane.js";
import type { Lot } from "../../world/lot.js";
import type { World } from "../../world/schema/world.js";
import { MOST_DETAILED } from "../physics/picture.js";
import type { RunEvent } from "../runs/events.js";
import type { Recorder } from "./samples.js";
import { poseNumbers } from "./trace.js";

export const LOG_VERSION = 1;
const MOST_POSES = 100_000;
const MOST_POSE_LINES = 10_000;
const MOST_EVENTS = 100_000;

export type Log = <Event extends { readonly atMs: number; readonly kind: string }>(event: Event) => void;

/** A log is passed around, and a camera's address may hold a password. */
export const loggedWorld = (world: World): World => ({ ...world, cameras: undefined });

/** Of a real robot, the lines hold only what the navigator believes. */
export function poseLines(log: Log, lot: Lot, isSimulated: boolean): Recorder {
  const { robots, cars, layout } = lot;
  const spots = (points: readonly Point[]): number[][] | undefined =>
    points.length > 0 ? points.map(({ x, y }) => [Math.round(x), Math.round(y)]) : undefined;
  return {
    everyMs: 100,
    budget: Math.min(
      MOST_POSE_LINES,
      MOST_POSES / (robots.length + cars.length + layout.movingObstacles.length + layout.cans.length),
    ),
    take(atMs, sample): void {
      const hasReadings = robots.length <= MOST_DETAILED && sample.robots.some(({ brick }) => brick);
      const beliefs = sample.beliefs?.map(poseNumbers);
      log({
        atMs,
        kind: "poses",
        robots: isSimulated ? sample.robots.flatMap(({ pose }) => (pose ? [poseNumbers(pose)] : [])) : undefined,
        believed: beliefs?.[0],
        beliefs: robots.length > 1 ? beliefs : undefined,
        values: hasReadings ? sample.robots.map(({ brick }) => brick?.values ?? []) : undefined,
        cars: spots(sample.cars),
        obstacles: spots(sample.obstacles),
        cans: spots(sample.cans),
      });
    },
  };
}

/** A crowd's events would fill a disk, so in time only the first robot's and the printed lines are kept. */
export function eventLines(log: Log): (event: RunEvent) => void {
  let count = 0;
  return (event): void => {
    const isAlwaysKept = (event.robot ?? 1) === 1 || event.kind === "console";
    if (isAlwaysKept || ++count <= MOST_EVENTS) log(event);
    else if (count === MOST_EVENTS + 1) log({ atMs: event.atMs, kind: "thinned" });
  };
}
