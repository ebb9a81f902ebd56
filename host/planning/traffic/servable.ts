// Refuses a lot in which a fleet would get stuck, before anything moves.
import { UserError } from "../../../common/user-error.js";
import { type Crossing, crossingNumber } from "../../world/grid.js";
import type { RoadNetwork } from "../../world/road-network.js";
import { Branches } from "./branches.js";
import { stepsAmong } from "./passing.js";
import { NONE, roadsFrom, roadsTo, zonesOf } from "./reach.js";

const CHECK_ONE_WAY = "Check the lot's one-way roads.";

/**
 * `stops` are the crossings where rides begin or end. Any vehicle may be sent to any stop in its part of the lot,
 * time and again, so each must be able to get to all of those past the others.
 */
export function checkServable(network: RoadNetwork, starts: readonly Crossing[], stops: readonly Crossing[]): void {
  const { grid } = network;
  const numberOf = (crossing: Crossing): number => crossingNumber(grid, crossing);
  const shared = starts.find((start, index) => starts.findIndex((it) => numberOf(it) === numberOf(start)) < index);
  if (shared) throw new UserError(`Two robots start at ${shared}. Give each a crossing of its own.`);
  const parts = zonesOf({ grid, exits: network.roads }).zoneOf;
  const partOf = (crossing: Crossing): number => parts[numberOf(crossing)];
  const served = new Set(starts.map(partOf));
  const cutOff = stops.find((stop) => !served.has(partOf(stop)));
  if (cutOff)
    throw new UserError(`No road leads from any robot to ${cutOff}. Check the lot's walls and missing roads.`);
  for (const part of new Set(stops.map(partOf))) {
    const isInPart = (crossing: Crossing): boolean => partOf(crossing) === part;
    checkPart(network, starts.filter(isInPart), stops.filter(isInPart));
  }
}

function checkPart(network: RoadNetwork, starts: readonly Crossing[], stops: readonly Crossing[]): void {
  const { grid } = network;
  const numberOf = (crossing: Crossing): number => crossingNumber(grid, crossing);
  const [first] = stops;
  const toFirst = roadsTo(network, [numberOf(first)]);
  const fromFirst = roadsFrom(network, numberOf(first));
  for (const stop of stops) {
    if (toFirst[numberOf(stop)] !== NONE && fromFirst[numberOf(stop)] !== NONE) continue;
    const [from, to] = toFirst[numberOf(stop)] === NONE ? [stop, first] : [first, stop];
    throw new UserError(`A robot that has gone to ${from} would have no way from there to ${to}. ${CHECK_ONE_WAY}`);
  }
  const trapped = starts.find((start) => toFirst[numberOf(start)] === NONE);
  if (trapped)
    throw new UserError(
      `The robot at ${trapped} has no way to ${first}. Start it elsewhere, or check the one-way roads.`,
    );
  if (starts.length === 1) return;

  // All end up in the zone of the stops. There, a move can be undone by going round, so directions do not matter.
  const isInZone = (crossing: number): boolean => toFirst[crossing] !== NONE && fromFirst[crossing] !== NONE;
  const size = toFirst.reduce((count, _, crossing) => count + Number(isInZone(crossing)), 0);
  const nextStep = "Use fewer robots, or add a side road or a loop where they can pass.";
  if (starts.length > size)
    throw new UserError(
      `${starts.length} robots have no room to pass on the ${size} crossings round ${first}. ${nextStep}`,
    );
  const taken = starts.map(numberOf).filter(isInZone);
  const entries = starts.map(numberOf).map((start) => {
    if (isInZone(start)) return start;
    const roads = roadsFrom(network, start);
    const isFree = (it: number): boolean => isInZone(it) && !taken.includes(it);
    const isNearer = (it: number, best: number): boolean => isFree(it) && (best === NONE || roads[it] < roads[best]);
    taken.push(roads.reduce((best, _, it) => (isNearer(it, best) ? it : best), NONE));
    return taken[taken.length - 1];
  });
  const branches = new Branches(network, isInZone, entries[0]);
  for (const [vehicle, start] of starts.entries()) {
    const left = new Map(stops.map((stop) => [numberOf(stop), stop]));
    left.delete(entries[vehicle]);
    for (const { to } of stepsAmong(branches, entries[vehicle], entries.toSpliced(vehicle, 1)))
      if (left.delete(to) && left.size === 0) break;
    const [stop] = left.values();
    if (stop)
      throw new UserError(`The robot at ${start} has no room to pass the others on its way to ${stop}. ${nextStep}`);
  }
}
