// Turns a lot, which is in crossings and roads, into a scene, which is in millimetres.
import { memoised } from "../../../common/memoise.js";
import { diceFor } from "../../../common/random.js";
import { boxAt, type Pose } from "../../geometry/plane.js";
import { withArrivals } from "../../world/arrivals.js";
import type { Stay } from "../../world/cars.js";
import type { Layout } from "../../world/layout.js";
import type { Lot } from "../../world/lot.js";
import type { LotRobot, RobotFlaws } from "../../world/robots.js";
import { type Body, bodyOf } from "./body.js";
import { type Ground, groundOf } from "./ground.js";
import { ORDINARY, ordinaryRobot, pick } from "./ordinary-floor.js";
import type { ScheduledCar } from "./traffic.js";

export const CAR_SIDE_MM = 60;

export interface SceneRobot extends Pick<LotRobot, "pose" | "scatter" | "firmware"> {
  readonly body: Body;
  readonly wear?: RobotFlaws;
}

export interface Scene {
  readonly ground: Ground;
  readonly layout: Layout;
  readonly cars: readonly ScheduledCar[];
  readonly robots: readonly SceneRobot[];
}

/** The seed places the flaws and the cars that the lot leaves to it. */
export function sceneOf(lot: Lot, seed: number = 1): Scene {
  const { spacing, layout, robots, cars, flaws } = withArrivals(lot, seed);
  const ground = groundOf(lot, seed);
  const random = diceFor(seed, "ordinary");

  const carOf = (stay: Stay): ScheduledCar => {
    const [from, to] = stay.road.map(ground.pointAt);
    const share = (stay.along ?? (flaws.isOrdinary ? pick(random, ORDINARY.carPercent) : 50)) / 100;
    const middle = { x: from.x + share * (to.x - from.x), y: from.y + share * (to.y - from.y), angle: 0 };
    return { ...boxAt(middle, CAR_SIDE_MM, CAR_SIDE_MM), stay };
  };

  /** A robot that starts on a crossing is put where that really lies. */
  const poseOf = ({ pose, start: { crossing }, isPlacedFreely }: LotRobot): Pose => {
    if (isPlacedFreely) return pose;
    const { x, y } = ground.pointAt(crossing);
    return { ...pose, x: pose.x + (x - crossing[0] * spacing), y: pose.y + (y - crossing[1] * spacing) };
  };

  // The robots of one `count` share their parts. One body for all of them keeps a crowd in the processor's cache.
  const bodyWith = memoised((_: LotRobot["sensors"], robot: LotRobot) => bodyOf(robot));
  return {
    ground,
    layout,
    cars: cars.map(carOf),
    robots: robots.map((robot) => ({
      body: bodyWith(robot.sensors, robot),
      pose: poseOf(robot),
      scatter: robot.scatter,
      firmware: robot.firmware,
      wear: flaws.isOrdinary ? { ...ordinaryRobot(random), ...robot.wear } : robot.wear,
    })),
  };
}
