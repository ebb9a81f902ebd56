// What the robots of a fleet share: traffic control, and the part of the lot that is still open.
import { UserError } from "../../../common/user-error.js";
import { withoutEntries } from "../../planning/traffic/reach.js";
import { TrafficControl } from "../../planning/traffic/traffic-control.js";
import type { TrafficPlanner } from "../../planning/traffic/traffic-planner.js";
import type { Clearance } from "../../planning/traffic/vehicle-state.js";
import { type Crossing, crossingNumber } from "../../world/grid.js";
import type { Lot } from "../../world/lot.js";
import { ShiftError } from "../failures.js";
import type { TripContext } from "../guidance.js";
import type { AddressedLink } from "./addressed-link.js";
import { Vehicle } from "./vehicle.js";

/** After robots have been found to block each other, roads with old bumps stay open to all for this long. */
const JAM_MS = 60_000;

export class Traffic {
  readonly vehicles: readonly Vehicle[];
  readonly control: TrafficControl;
  /** The lot, with no way into the crossings of the robots that are out for good. */
  open: Lot;
  /** No robot is released any further. */
  isClosing: boolean = false;
  private jamMs: number = Number.NEGATIVE_INFINITY;

  constructor(
    lot: Lot,
    robots: readonly { readonly context: TripContext; readonly link: AddressedLink }[],
    planner: TrafficPlanner | undefined,
    nowMs: number,
  ) {
    this.open = lot;
    this.vehicles = robots.map(({ context, link }, number) => new Vehicle(this, number, context, link));
    const states = this.vehicles.map((vehicle) => vehicle.state(nowMs));
    this.control = new TrafficControl(lot, states, (number, atMs) => this.vehicles[number].closures(atMs), planner);
  }

  /** A plan that breaks the rules is no fault of the robot that happens to ask. */
  clearance(vehicle: number, nowMs: number): Clearance {
    try {
      return this.control.clearance(vehicle, nowMs);
    } catch (error) {
      throw error instanceof UserError ? new ShiftError(error.message) : error;
    }
  }

  noteJam(nowMs: number): void {
    this.jamMs = nowMs;
  }

  isJammed(nowMs: number): boolean {
    return nowMs - this.jamMs < JAM_MS;
  }

  close(crossings: readonly Crossing[]): void {
    const closed = crossings.map((crossing) => crossingNumber(this.open.grid, crossing));
    this.open = { ...this.open, ...withoutEntries(this.open, closed) };
  }
}
