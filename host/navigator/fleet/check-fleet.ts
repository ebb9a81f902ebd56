// Refuses a lot in which several robots could not work safely.
import { UserError } from "../../../common/user-error.js";
import { MAX_FLEET } from "../../../robot/agv-protocol.js";
import { turningRadiusOf } from "../../geometry/shapes.js";
import { checkServable } from "../../planning/traffic/servable.js";
import type { Crossing } from "../../world/grid.js";
import type { Lot } from "../../world/lot.js";

/** A robot that doubts its goal may drive this far beyond it, towards one that turns on the next crossing. */
const OVERRUN_MM = 130;

/** `goal` is where the first robot ends. */
export function checkFleet(lot: Lot, goal: Crossing | undefined): void {
  const { robots, spacing, rides } = lot;
  if (robots.length > MAX_FLEET)
    throw new UserError(
      `The lot has ${robots.length} robots, and one tower guides at most ${MAX_FLEET}. Leave some out.`,
    );
  const unplaced = robots.findIndex(({ isPlacedFreely }) => isPlacedFreely);
  if (unplaced >= 0)
    throw new UserError(`Robot ${unplaced + 1} is on no crossing. Give each robot its own start, such as "0,0,E".`);
  const [widest, second = 0] = robots.map(({ chassis }) => turningRadiusOf(chassis)).sort((a, b) => b - a);
  const least = 10 * Math.ceil((widest + second + OVERRUN_MM) / 10);
  if (spacing < least)
    throw new UserError(
      `On crossings ${spacing} mm apart, these robots could touch as they turn. Lay them at least ${least} mm apart.`,
    );
  const starts = robots.map(({ start }) => start.crossing);
  checkServable(lot, starts, [...rides.flatMap(({ from, to }) => [from, to]), ...(goal ? [goal] : [])]);
}
