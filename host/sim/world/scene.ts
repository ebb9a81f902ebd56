// From a lot, which is crossings and roads, to a scene, which is millimetres.
import { REFERENCE_SPEED } from "../../../robot/agv-protocol.js";
import type { Place } from "../../planning/grid.js";
import type { Lot } from "../../planning/lot.js";
import { type Box, boxAt, type Pose } from "./geometry.js";
import { type Body, referenceBody } from "./robot.js";

const TAPE_WIDTH_MM = 19;
/** Tape runs on past the outer crossings, so that each is a full cross. */
const OVERHANG_MM = 100;
const CAR_SIDE_MM = 60;

export interface Scene {
  readonly tape: readonly Box[];
  readonly obstacles: readonly Box[];
  readonly robots: readonly { readonly body: Body; readonly pose: Pose }[];
}

export function poseOf({ crossing: [column, row], heading }: Place, spacing: number): Pose {
  return { x: column * spacing, y: row * spacing, angle: (heading * Math.PI) / 2 };
}

export function sceneOf({ grid, spacing, robots, cars }: Lot): Scene {
  const [width, height] = [(grid.columns - 1) * spacing, (grid.rows - 1) * spacing];
  const strip = (centre: Pose, span: number): Box => boxAt(centre, span + 2 * OVERHANG_MM, TAPE_WIDTH_MM);
  return {
    tape: [
      ...Array.from({ length: grid.rows }, (_, row) => strip({ x: width / 2, y: row * spacing, angle: 0 }, width)),
      ...Array.from({ length: grid.columns }, (_, column) =>
        strip({ x: column * spacing, y: height / 2, angle: Math.PI / 2 }, height),
      ),
    ],
    obstacles: cars.map(([a, b]) =>
      boxAt({ x: ((a[0] + b[0]) * spacing) / 2, y: ((a[1] + b[1]) * spacing) / 2, angle: 0 }, CAR_SIDE_MM, CAR_SIDE_MM),
    ),
    robots: robots.map(({ start, track, calibration }) => {
      const speed = (calibration.speed ?? REFERENCE_SPEED) / REFERENCE_SPEED;
      return { body: { ...referenceBody(speed, undefined, calibration), track }, pose: poseOf(start, spacing) };
    }),
  };
}
