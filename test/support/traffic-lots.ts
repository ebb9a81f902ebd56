// Random lots for a fleet, and slow but sure answers about them.
import { seededRandom } from "../../common/random.js";
import { checkServable } from "../../host/planning/traffic/servable.js";
import { crossingOf, HEADINGS, neighbour, isSameCrossing as same } from "../../host/world/grid.js";
import { mayDrive, networkOf, roadsWithin } from "../../host/world/road-network.js";

export const pick = (random, items) => items[Math.floor(random() * items.length)];
export const allRoads = (network) => roadsWithin(network, [0, 0], [network.grid.columns - 1, network.grid.rows - 1]);
export const crossingsOf = ({ grid, walls }) =>
  [...walls.keys()].filter((it) => !walls[it]).map((it) => crossingOf(grid, it));

export function pickDistinct(random, items, count) {
  const left = [...items];
  return Array.from({ length: count }, () => left.splice(Math.floor(random() * left.length), 1)[0]);
}

export function randomNetwork(random, grid, missingShare, oneWayShare) {
  const missing = [];
  const oneWay = [];
  for (const road of allRoads(networkOf(grid))) {
    if (random() < missingShare) missing.push(road.join(":"));
    else if (random() < oneWayShare) oneWay.push((random() < 0.5 ? road : road.toReversed()).join(":"));
  }
  return networkOf(grid, { missing, oneWay });
}

const waysOn = (network, from, avoided) =>
  HEADINGS.map((heading) => neighbour(from, heading)).filter(
    (to) => mayDrive(network, [from, to]) && !avoided.some((it) => same(it, to)),
  );

/** The crossings that can be driven to, by a search that shares no code with the planner. */
export function reachable(network, from, avoided = []) {
  const found = new Map([[`${from}`, from]]);
  for (const here of found.values()) for (const to of waysOn(network, here, avoided)) found.set(`${to}`, to);
  return found;
}

/** A lot that `checkServable` accepts, with its starts and rides. */
export function randomLot(seed, { maxVehicles = 4, missingShare = 0, oneWayShare = 0, maxSide = 8, rides = 8 } = {}) {
  const random = seededRandom(seed);
  for (;;) {
    const grid = { columns: 4 + Math.floor(random() * (maxSide - 3)), rows: 3 + Math.floor(random() * (maxSide - 2)) };
    const network = randomNetwork(random, grid, missingShare, oneWayShare);
    const hub = pick(random, crossingsOf(network));
    const zone = [...reachable(network, hub).values()].filter((it) => reachable(network, it).has(`${hub}`));
    const count = 2 + Math.floor(random() * (maxVehicles - 1));
    if (zone.length <= count) continue;
    const starts = pickDistinct(random, zone, count);
    const pairs = Array.from({ length: rides }, () => pickDistinct(random, zone, 2));
    try {
      checkServable(network, starts, pairs.flat());
      return { network, starts, rides: pairs };
    } catch (error) {
      if (!/no room/.test(error.message)) throw error;
    }
  }
}

/** Whether any moves at all take the first vehicle to `goal`, by trying every layout. */
export function canGetThrough(network, starts, goal, avoided = []) {
  const keyOf = ([first, ...others]) => `${first} ${others.map(String).sort()}`;
  const layouts = new Map([[keyOf(starts), starts]]);
  for (const layout of layouts.values()) {
    if (same(layout[0], goal)) return true;
    for (const [vehicle, from] of layout.entries()) {
      for (const to of waysOn(network, from, [...layout, ...avoided])) {
        const next = layout.with(vehicle, to);
        if (!layouts.has(keyOf(next))) layouts.set(keyOf(next), next);
      }
    }
  }
  return false;
}
