// From a lot, which is crossings and roads, to a scene, which is millimetres.
import { remembered } from "../../../compiler/remembered.js";
import { halfwayAlong, type Road } from "../../planning/grid.js";
import type { Layout } from "../../planning/layout.js";
import type { Lot } from "../../planning/lot.js";
import type { LotRobot } from "../../planning/lot-robots.js";
import { type Body, bodyOf } from "./body.js";
import { boxAt, type Pose } from "./geometry.js";
import { type Tape, tapeOf } from "./tape.js";
import type { ScheduledCar } from "./traffic.js";

const CAR_SIDE_MM = 60;

export interface SceneRobot extends Pick<LotRobot, "pose" | "scatter"> {
  readonly body: Body;
}

export interface Scene {
  readonly tape: Tape;
  readonly layout: Layout;
  readonly cars: readonly ScheduledCar[];
  readonly robots: readonly SceneRobot[];
}

export function sceneOf(lot: Lot): Scene {
  const { spacing, layout, robots, cars } = lot;
  const middleOf = (road: Road): Pose => ({ ...halfwayAlong(road, spacing), angle: 0 });
  // The robots of one `count` share their parts. One body for all of them keeps a crowd in the processor's cache.
  const bodyWith = remembered((_: LotRobot["sensors"], robot: LotRobot) => bodyOf(robot));
  return {
    tape: tapeOf(lot),
    layout,
    cars: cars.map((stay) => ({ ...boxAt(middleOf(stay.road), CAR_SIDE_MM, CAR_SIDE_MM), stay })),
    robots: robots.map((robot) => ({ body: bodyWith(robot.sensors, robot), pose: robot.pose, scatter: robot.scatter })),
  };
}
