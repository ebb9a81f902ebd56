// Refuses routes that no vehicle could drive, as a user's own planner may give anything.
import { UserError } from "../../../common/user-error.js";
import { type Crossing, isSameCrossing, roadsAlong } from "../../world/grid.js";
import { mayDrive } from "../../world/road-network.js";
import type { TimedRoute, TrafficQuery, TrafficVehicle } from "./traffic-planner.js";

export function wrongPlan(cause: string, nextStep: string): UserError {
  return new UserError(`The traffic planner's plan cannot be used: ${cause}. ${nextStep}`);
}

export function checkRoutes(query: TrafficQuery, routes: readonly TimedRoute[]): void {
  const { vehicles } = query;
  if (!Array.isArray(routes) || routes.length !== vehicles.length) {
    const cause = Array.isArray(routes) ? `its routes number ${routes.length}` : "it is no array";
    throw wrongPlan(cause, `Return an array with one route for each of the query's vehicles, here ${vehicles.length}.`);
  }
  for (const [index, vehicle] of vehicles.entries()) checkRoute(query, vehicle, routes[index]);
}

const isCrossing = (it: Crossing): boolean => Array.isArray(it) && it.length === 2 && it.every(Number.isInteger);

function checkRoute({ network, closed }: TrafficQuery, { start, goal }: TrafficVehicle, route: TimedRoute): void {
  const refuse = (cause: string, nextStep: string): UserError =>
    wrongPlan(`the route of the vehicle at ${start.crossing} ${cause}`, nextStep);
  if (!Array.isArray(route?.crossings) || !Array.isArray(route.departuresMs) || ![...route.crossings].every(isCrossing))
    throw refuse("is not a route", "Give { crossings, departuresMs }, with each crossing as [column, row].");
  const { crossings, departuresMs, goalIndex }: TimedRoute = route;
  if (crossings.length === 0 || !isSameCrossing(crossings[0], start.crossing))
    throw refuse("does not begin there", "Begin each route with its vehicle's start, and keep the query's order.");
  for (const [from, to] of roadsAlong(crossings)) {
    if (!mayDrive(network, [from, to]))
      throw refuse(
        `goes from ${from} to ${to}, where no road leads`,
        "Keep to the network's exits. To wait, set off later.",
      );
    if (closed.some((it) => isSameCrossing(it, to)))
      throw refuse(`enters ${to}, which is closed`, "Keep off the query's closed crossings.");
  }
  const isInOrder = [...departuresMs].every((ms, index) => Number.isFinite(ms) && !(ms <= departuresMs[index - 1]));
  if (departuresMs.length !== crossings.length - 1 || !isInOrder)
    throw refuse(
      "has wrong departuresMs",
      "Give a time for each crossing but the last, each later than the one before.",
    );
  if (goalIndex !== undefined && !(goal && Number.isInteger(goalIndex) && `${crossings[goalIndex]}` === `${goal}`))
    throw refuse(`is not at its goal at goalIndex ${goalIndex}`, "Give the goal's index in crossings, or none.");
}
