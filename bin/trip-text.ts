// What `rcxc navigate` prints before and after a trip.
import { counted } from "../common/counted.js";
import { drawRoute, legendOf } from "../host/navigator/route-map.js";
import { describeArrival, type Trip } from "../host/navigator/trip.js";
import { type Crossing, HEADING_NAMES, type Place, type Road } from "../host/world/grid.js";
import type { Lot } from "../host/world/lot.js";

const facing = ({ crossing, heading }: Place): string => `${crossing} facing ${HEADING_NAMES[heading]}`;

export function describeTrip({ grid, robots, rides }: Lot, goal: Crossing | undefined): string {
  const load = rides.length > 0 ? ` with ${counted(rides.length, "ride")}` : "";
  const where = `in a ${grid.columns}x${grid.rows} lot.`;
  if (robots.length === 1) return `From ${facing(robots[0].start)}${goal ? ` to ${goal}` : ""}${load}, ${where}`;
  const starts = robots.map(
    ({ start }, index) => `  robot ${index + 1} from ${facing(start)}${goal && index === 0 ? ` to ${goal}` : ""}`,
  );
  return [`${robots.length} robots${load}, ${where}`, ...starts].join("\n");
}

/** A map for each robot, or nothing if the lot is too large. */
export function drawRoutes(
  lot: Lot,
  { robots }: Trip,
  goal: Crossing | undefined,
  blocked: readonly Road[],
): string | undefined {
  const maps = robots.flatMap(({ route }, index) => {
    const map = drawRoute(lot, route, (index === 0 && goal) || route[route.length - 1], blocked);
    return map ? [robots.length > 1 ? `Robot ${index + 1}:\n${map}` : map] : [];
  });
  return maps.length > 0 ? `\n${maps.join("\n\n")}\n\n${legendOf(lot)}\n` : undefined;
}

export function describeRides(rides: NonNullable<Trip["rides"]>, isFleet: boolean): string {
  const left = rides.filter(({ droppedOff }) => droppedOff === undefined);
  const names = left.map(({ from, to, pickedUp, robot, reason }) => {
    const aboard = pickedUp === undefined ? "" : isFleet ? ` (picked up by robot ${robot})` : " (on board)";
    return `\n  ${from}:${to}${aboard}${isFleet && reason ? `. ${reason}` : ""}`;
  });
  return `Served ${rides.length - left.length} of ${counted(rides.length, "ride")}.${left.length > 0 ? " Left:" : ""}${names.join("")}`;
}

/** For a trip that has arrived. */
export function describeSuccess(trip: Trip): string {
  const { robots, seconds, bumps } = trip;
  if (robots.length === 1) return describeArrival(trip);
  return `The shift ended after ${seconds.toFixed(1)} s, with ${counted(bumps, "bump")}.`;
}

/** Where each of a fleet stands, however the shift has ended. */
export function describeEnds({ robots, rides = [] }: Trip): string {
  const lines = robots.map(({ route, end, bumps }, index) => {
    const served = rides.filter(({ robot, droppedOff }) => robot === index + 1 && droppedOff !== undefined);
    const place = end ? `stands at ${end}` : `was last known at ${route.at(-1)}`;
    return `Robot ${index + 1} ${place}, after ${counted(served.length, "ride")} and ${counted(bumps, "bump")}.`;
  });
  const next = robots.every(({ end }) => end)
    ? `A next shift starts with ${robots.map(({ end }) => `--from ${end}`).join(" ")}`
    : "Before a next shift, put each robot on a crossing, and give each its --from.";
  return [...lines, next].join("\n");
}
