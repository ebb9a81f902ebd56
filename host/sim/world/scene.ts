// From a lot, which is crossings and roads, to a scene, which is millimetres.
import { REFERENCE_SPEED } from "../../../robot/agv-protocol.js";
import type { Place, Road } from "../../planning/grid.js";
import type { Lot } from "../../planning/lot.js";
import { boxAt, type Pose } from "./geometry.js";
import { type Body, referenceBody } from "./robot.js";
import { type Tape, tapeOf } from "./tape.js";
import type { ScheduledCar } from "./traffic.js";

const CAR_SIDE_MM = 60;

export interface Scene {
  readonly tape: Tape;
  readonly cars: readonly ScheduledCar[];
  readonly robots: readonly { readonly body: Body; readonly pose: Pose }[];
}

export function poseOf({ crossing: [column, row], heading }: Place, spacing: number): Pose {
  return { x: column * spacing, y: row * spacing, angle: (heading * Math.PI) / 2 };
}

export function sceneOf(lot: Lot): Scene {
  const { spacing, robots, cars } = lot;
  const middleOf = ([a, b]: Road): Pose => ({
    x: ((a[0] + b[0]) * spacing) / 2,
    y: ((a[1] + b[1]) * spacing) / 2,
    angle: 0,
  });
  return {
    tape: tapeOf(lot),
    cars: cars.map((stay) => ({ ...boxAt(middleOf(stay.road), CAR_SIDE_MM, CAR_SIDE_MM), stay })),
    robots: robots.map(({ start, track, calibration }) => {
      const speed = (calibration.speed ?? REFERENCE_SPEED) / REFERENCE_SPEED;
      return { body: { ...referenceBody(speed, undefined, calibration), track }, pose: poseOf(start, spacing) };
    }),
  };
}
