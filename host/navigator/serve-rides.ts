// One robot's share of the rides: it fetches each passenger, waits for boarding, and takes them on.
import type { AgvClient } from "./agv-client.js";
import type { EmitEvent } from "./events.js";
import { NoWayError } from "./failures.js";
import type { Vehicle } from "./fleet/vehicle.js";
import { type PooledRide, type RidePool, secondsOf } from "./ride-pool.js";

export interface Service {
  readonly pool: RidePool;
  /** From 0. */
  readonly robot: number;
  readonly agv: AgvClient;
  readonly emit: EmitEvent;
  /** Given in a fleet, where a ride that has no way is given up, and the shift goes on. */
  readonly vehicle: Vehicle | undefined;
  /** The robot has somewhere to go after the rides. */
  readonly goesOn: boolean;
  elapsedMs(): number;
  /** Called while no ride is under way. It may wait for one to be added. */
  onIdle(): Promise<void>;
}

export async function serveRides(service: Service): Promise<void> {
  const { pool, robot, agv } = service;
  while (!pool.isDone) {
    const ride = pool.rideOf(robot);
    if (ride) {
      await serve(service, ride).catch((error: unknown) => giveUp(service, ride, error));
      continue;
    }
    const { isAnyUnderWay, begunCount } = pool;
    if (!isAnyUnderWay) await service.onIdle();
    const hasChanged = (): boolean => pool.isAnyUnderWay !== isAnyUnderWay || pool.begunCount !== begunCount;
    await agv.standBy(() => pool.isDone || pool.rideOf(robot) !== undefined || hasChanged());
  }
}

async function serve({ pool, robot, agv, emit, elapsedMs, vehicle, goesOn }: Service, ride: PooledRide): Promise<void> {
  const names = { from: ride.record.from, to: ride.record.to };
  const standMs = ride.boardingMs;
  if (ride.record.pickedUp === undefined) {
    emit({ kind: "ride", ...names });
    await agv.driveTo({ crossing: ride.from, standMs, next: ride.to });
    ride.record = { ...ride.record, pickedUp: secondsOf(elapsedMs()) };
    emit({ kind: "pickUp", ...names });
    await agv.stand(standMs);
  }
  await agv.driveTo({ crossing: ride.to, standMs });
  ride.record = { ...ride.record, droppedOff: secondsOf(elapsedMs()) };
  emit({ kind: "dropOff", ...names });
  if (vehicle || goesOn || !pool.isExhausted) await agv.stand(standMs);
  pool.finish(robot);
}

async function giveUp({ pool, robot, agv, emit, vehicle }: Service, ride: PooledRide, error: unknown): Promise<void> {
  if (!vehicle || !(error instanceof NoWayError)) throw error;
  const { from, to, pickedUp } = ride.record;
  let reason = error.message;
  if (pickedUp !== undefined) {
    const crossing = vehicle.lastReleased();
    await agv.driveTo({ crossing, standMs: ride.boardingMs });
    reason += ` The passenger has been set down at ${crossing}.`;
    await agv.stand(ride.boardingMs);
  }
  emit({ kind: "giveUp", from, to, reason });
  pool.giveUp(robot, reason);
}
