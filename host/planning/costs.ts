import { REFERENCE_SPEED } from "../../robot/agv-protocol.js";
import { type Lot, REFERENCE_GRID } from "../world/lot.js";
import { REFERENCE_TRACK } from "../world/measures.js";
import type { Costs } from "./planner.js";

/** As measured on the reference robot, in simulation. */
const ROAD_MS = 4200;
const TURN_MS = 800;
/** By then its axle is past the middle. */
const EXPOSED_SHARE = 0.6;

/** Each road counts 1, and turns are free. */
export const ROADS_ONLY: Costs = { road: 1, turn: 0, exposed: 1 };

/** The times of the lot's first robot. */
export function costsOf({ spacing, robots: [{ track, calibration }] }: Pick<Lot, "spacing" | "robots">): Costs {
  const pace = REFERENCE_SPEED / (calibration.speed ?? REFERENCE_SPEED);
  const road = Math.round((ROAD_MS * pace * spacing) / REFERENCE_GRID.spacing);
  return {
    road,
    turn: Math.round((TURN_MS * pace * track) / REFERENCE_TRACK),
    exposed: Math.round(EXPOSED_SHARE * road),
  };
}
