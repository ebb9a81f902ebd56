import type { Crossing } from "../../world/grid.js";
import type { Move, Stride } from "./moves.js";

/** Chooses each step of one run, from where the robot is and the stride that each mover was last seen to take. */
export type Pilot = (here: Crossing, seen: readonly Stride[]) => Move | "stuck";
