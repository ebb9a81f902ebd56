// `--trace`: a table with a row for each robot at each moment.
import { degreesOf, type Pose } from "../../geometry/plane.js";
import type { Recorder, Sample } from "./samples.js";

const MOST_ROWS = 200_000;
const BRICK_COLUMNS = ["raw1", "raw2", "raw3", "value1", "value2", "value3", "A", "B", "C"] as const;

/** Of a real robot, only the navigator's belief is known. */
export const TRACE_COLUMNS = {
  bench: ["ms", ...BRICK_COLUMNS],
  world: ["ms", "robot", "x", "y", "degrees", "collisions", ...BRICK_COLUMNS],
  real: ["ms", "robot", "believedX", "believedY", "believedDegrees", "bumps"],
} as const;

type Row = readonly (string | number)[];

const tenths = (value: number): number => Math.round(10 * value) / 10 + 0;

/** Millimetres east and north, and degrees left of east. */
export const poseNumbers = ({ x, y, angle }: Pose): number[] => [tenths(x), tenths(y), tenths(degreesOf(angle)) % 360];

export class Trace implements Recorder {
  readonly everyMs: number = 20;
  readonly budget: number;
  /** The first names the columns. */
  readonly rows: Row[];

  constructor(
    private readonly setting: keyof typeof TRACE_COLUMNS,
    robots: number,
  ) {
    this.budget = MOST_ROWS / robots;
    this.rows = [TRACE_COLUMNS[setting]];
  }

  take(atMs: number, { robots }: Sample): void {
    const unknown = this.setting === "real" ? [] : BRICK_COLUMNS.map(() => "");
    for (const [index, { pose, collisions, brick }] of robots.entries()) {
      const place = pose ? [index + 1, ...poseNumbers(pose), collisions] : [];
      this.rows.push([atMs, ...place, ...(brick ? [...brick.raw, ...brick.values, ...brick.outputs] : unknown)]);
    }
  }
}
