// A shift in simulation, of one robot or several. One seed gives the same shift, alone or among many runs.
import { UserError } from "../../common/user-error.js";
import type { Program } from "../../compiler/bytecode/program.js";
import type { DownloadOptions } from "../link/brick.js";
import type { ConnectedBrick } from "../link/connected-brick.js";
import type { Fleet } from "../link/fleet/fleet.js";
import { guideTrip, type TripOptions } from "../navigator/navigate.js";
import { secondsOf } from "../navigator/ride-pool.js";
import { reportOf, type Trip } from "../navigator/trip.js";
import type { Firmware } from "../protocol/frame.js";
import { describeTouch, type Engine } from "../sim/engine.js";
import type { FrameSource } from "../vision/frame.js";
import { withArrivals } from "../world/arrivals.js";
import type { Lot } from "../world/lot.js";
import { figuresOf, type ShiftOutcome } from "./shift-figures.js";
import { setUpFleet } from "./simulated-fleet.js";
import { Simulator } from "./simulator.js";

/** It is plain data, and serves for any number of seeds on any thread. */
export interface ShiftPlan extends Pick<TripOptions, "to" | "planner" | "patience" | "slot"> {
  readonly lot: Lot;
  /** From `loadAgvs`. */
  readonly programs: readonly Program[];
  readonly firmware: Firmware;
}

export interface SimulatedShift {
  readonly robots: ConnectedBrick | Fleet;
  readonly cameras: readonly FrameSource[];
  readonly simulator: Simulator;
}

export interface JudgedTrip extends Trip {
  /** The first time that simulated robots touched, and which, from 1. */
  readonly touched?: { readonly seconds: number; readonly robots: readonly number[] };
}

/** A lone robot gets its program through the tower. */
export async function setUpShift(
  { lot, programs, firmware, slot }: ShiftPlan,
  seed: number,
  download: Omit<DownloadOptions, "slot"> = {},
): Promise<SimulatedShift> {
  if (lot.robots.length > 1) {
    const { fleet, ...rest } = setUpFleet(lot, programs, { seed, firmware, slot });
    return { robots: fleet, ...rest };
  }
  const simulator = new Simulator({ lot, seed, firmware });
  const { brick, cameras } = await simulator.connect();
  await brick.download(programs[0], { ...download, slot });
  return { robots: brick, cameras, simulator };
}

/** A trip on which robots have touched has failed, whatever the navigator believes. */
export function judgeTrip(trip: Trip, { firstTouch }: Pick<Engine, "firstTouch">): JudgedTrip {
  if (!firstTouch) return trip;
  const touched = { seconds: secondsOf(firstTouch.atMs), robots: firstTouch.robots.map((robot) => robot + 1) };
  const touch = describeTouch(firstTouch);
  return { ...trip, arrived: false, reason: trip.reason ? `${touch}\n${trip.reason}` : touch, touched };
}

/** A shift that cannot begin is one that has failed. */
export async function runShift(plan: ShiftPlan, seed: number): Promise<ShiftOutcome> {
  const { to, planner, patience, slot, programs } = plan;
  try {
    const { robots, cameras, simulator } = await setUpShift(plan, seed);
    const options = { to, planner, patience, slot, cameras, program: programs[0] };
    const trip = reportOf(await guideTrip(robots, withArrivals(plan.lot, seed), options));
    return { seed, ...figuresOf(judgeTrip(trip, simulator.engine)) };
  } catch (error) {
    if (!(error instanceof UserError)) throw error;
    return { seed, arrived: false, reason: error.message, seconds: 0, bumps: 0, served: 0 };
  }
}
