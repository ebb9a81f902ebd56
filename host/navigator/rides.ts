import { UserError } from "../../common/user-error.js";
import { fewestRoads } from "../planning/planners.js";
import { type Lot, type LotRide, parseRide } from "../world/lot.js";
import { checkRide, type Ride } from "../world/schema/world.js";
import { noWay } from "./router.js";

export interface RideQueueOptions {
  /** For a simulation, whose time would otherwise race on: while no ride is waiting, the navigator does nothing. */
  readonly pausesWhenEmpty?: boolean;
}

export function checkDrivable({ from, to }: LotRide, lot: Lot): void {
  if (fewestRoads(lot, from, to) === undefined) throw noWay(from, to);
  const starts = lot.robots.map(({ start }) => start.crossing);
  if (starts.every((start) => fewestRoads(lot, start, from) === undefined)) throw noWay(starts[0], from);
}

/** Rides that can be added to during a trip. The trip ends once the queue is closed and empty. */
export class RideQueue {
  private readonly waiting: Ride[] = [];
  private isClosed: boolean = false;
  /** Each ends the pause of one robot. */
  private readonly sleepers = new Set<() => void>();

  constructor(
    private readonly lot: Lot,
    private readonly options: RideQueueOptions = {},
  ) {}

  /** Throws if the lot has no such places, or no way to them from the robot's start. */
  add(ride: Ride): void {
    if (this.isClosed) throw new UserError("The queue of rides is closed. Add rides before closing it.");
    const checked = checkRide(ride);
    checkDrivable(parseRide(checked, this.lot), this.lot);
    this.waiting.push(checked);
    this.wake();
  }

  close(): void {
    this.isClosed = true;
    this.wake();
  }

  /** @internal */
  get isDone(): boolean {
    return this.isClosed && this.waiting.length === 0;
  }

  /** @internal */
  takeAll(): Ride[] {
    return this.waiting.splice(0);
  }

  /** @internal */
  async pause(signal: AbortSignal | undefined): Promise<void> {
    if (!this.options.pausesWhenEmpty || this.isClosed || this.waiting.length > 0 || signal?.aborted) return;
    const wake = (): void => this.wake();
    signal?.addEventListener("abort", wake);
    await new Promise<void>((resolve) => this.sleepers.add(resolve));
    signal?.removeEventListener("abort", wake);
  }

  private wake(): void {
    for (const sleeper of this.sleepers) sleeper();
    this.sleepers.clear();
  }
}
