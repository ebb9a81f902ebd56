// The robots of a trip, started and ready for orders: a lone one on its own brick, or a fleet behind one tower.
import { causeOf } from "../../common/user-error.js";
import type { StartOptions } from "../link/brick.js";
import type { Fleet } from "../link/fleet/fleet.js";
import { NoReplyError } from "../link/problems.js";
import type { TrafficPlanner } from "../planning/traffic/traffic-planner.js";
import type { Lot } from "../world/lot.js";
import { AddressedLink } from "./fleet/addressed-link.js";
import { Traffic } from "./fleet/traffic.js";
import type { Guidance, TripContext } from "./guidance.js";
import { type AgvBrick, polledLink, type RobotLink } from "./robot-link.js";
import { RouteFollower } from "./route-follower.js";
import { encodedSettings } from "./settings.js";

export interface Crew {
  readonly robots: readonly { readonly context: TripContext; readonly link: RobotLink; readonly guidance: Guidance }[];
  /** A lone robot meets none. */
  readonly traffic?: Traffic;
  /** Gives why a robot may still be moving, if one may. */
  stop(): Promise<string | undefined>;
}

type CrewOptions = StartOptions & { readonly signal: AbortSignal };

export async function startAlone(brick: AgvBrick, context: TripContext, options: CrewOptions): Promise<Crew> {
  try {
    await brick.start({ ...options, signal: undefined });
  } catch (error) {
    // The start may have got through although its reply did not.
    if (error instanceof NoReplyError) await brick.stop().catch(() => undefined);
    throw error;
  }
  const guidance: Guidance = { driveTo: ({ crossing }, nowMs) => new RouteFollower(context, crossing, nowMs) };
  return {
    robots: [{ context, link: polledLink(brick, context.lot, options), guidance }],
    stop: () => brick.stop().then(() => undefined, causeOf),
  };
}

export async function startFleet(
  fleet: Fleet,
  lot: Lot,
  contexts: readonly TripContext[],
  { planner, ...options }: CrewOptions & { readonly planner: TrafficPlanner | undefined },
): Promise<Crew> {
  await fleet.muster(
    contexts.map((context) => encodedSettings(context.lot)),
    options,
  );
  const robots = contexts.map((context, robot) => ({ context, link: new AddressedLink(fleet, robot, options.signal) }));
  const traffic = new Traffic(lot, robots, planner, fleet.now());
  return {
    robots: robots.map((robot, number) => ({ ...robot, guidance: traffic.vehicles[number] })),
    traffic,
    stop: () => fleet.stopAll([...contexts.keys()]).then(describeUnconfirmed, causeOf),
  };
}

function describeUnconfirmed(robots: readonly number[]): string | undefined {
  const lines = robots.map(
    (robot) => `Robot ${robot + 1} has not confirmed the stop. If it still moves, switch it off.`,
  );
  return lines.length > 0 ? lines.join("\n") : undefined;
}
