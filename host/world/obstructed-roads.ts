// The roads that a world's walls and still obstacles leave too little room for.
import { boxAt, type Point } from "../geometry/plane.js";
import { type Chassis, type Shape, turningRadiusOf, widthOf } from "../geometry/shapes.js";
import { Solids } from "../geometry/solids.js";
import {
  type Crossing,
  crossingNumber,
  crossingOf,
  HEADINGS,
  halfwayAlong,
  headingOf,
  neighbour,
  type Road,
  roadNumber,
  roadOf,
} from "./grid.js";
import { boxesAlong } from "./layout.js";
import type { Lot } from "./lot.js";
import { BUMPER_TRAVEL_MM } from "./measures.js";
import { hasRoad, type RoadNetwork, roadsWithin } from "./road-network.js";

/**
 * The numbers, in order, of the roads along which the first robot's body cannot pass, or at whose ends it cannot stand.
 * Where it has no room to turn a corner, enough roads are among them that no route turns there.
 */
export function obstructedRoads(lot: Lot): number[] {
  const { grid, spacing, layout } = lot;
  if (layout.walls.length === 0 && layout.stillObstacles.length === 0) return [];
  const solids = new Solids(layout.walls.flatMap(boxesAlong), layout.stillObstacles);
  const isTaken = (shape: Shape): boolean => solids.touching(shape) !== undefined;
  const { chassis } = lot.robots[0];
  const roads = roadsWithin(lot, [0, 0], [grid.columns - 1, grid.rows - 1]);
  const impassable = roads.filter((road) => sweptAlong(road, spacing, chassis).some(isTaken));
  const obstructed = new Set(impassable.map((road) => roadNumber(grid, road)));
  const isOpen = (road: Road): boolean => hasRoad(lot, road) && !obstructed.has(roadNumber(grid, road));

  const radius = turningRadiusOf(chassis);
  for (let number = 0; number < lot.roads.length; number++) {
    const crossing = crossingOf(grid, number);
    const middle = pointOf(crossing, spacing);
    if (!isTaken({ ...middle, radius })) continue;
    const open = HEADINGS.map((heading): Road => [crossing, neighbour(crossing, heading)]).filter(isOpen);
    if (new Set(open.map(angleOf)).size < 2) continue;
    // The robot may still drive straight past what is beside it, so the roads that point at it are the ones to go.
    const facing = open.filter((road) =>
      isTaken(boxAt({ ...middle, angle: angleOf(road) }, 2 * radius, widthOf(chassis))),
    );
    for (const road of facing.length > 0 ? facing : open) obstructed.add(roadNumber(grid, road));
  }
  return [...obstructed].sort((a, b) => a - b);
}

/** The network as if the roads with these numbers, which it has, were missing. */
export function withoutRoads(network: RoadNetwork, numbers: readonly number[]): RoadNetwork {
  const { grid, walls } = network;
  const roads = network.roads.slice();
  const exits = network.exits.slice();
  for (const [a, b] of numbers.map((number) => roadOf(grid, number))) {
    for (const way of [[a, b] as const, [b, a] as const]) {
      const others = ~(1 << (headingOf(way) ?? HEADINGS.length));
      roads[crossingNumber(grid, way[0])] &= others;
      exits[crossingNumber(grid, way[0])] &= others;
    }
  }
  return { grid, walls, roads, exits, roadCount: network.roadCount - numbers.length };
}

/** The floor that the body covers, from standing on one end to standing on the other, whichever way it faces. */
function sweptAlong(road: Road, spacing: number, chassis: Chassis): Shape[] {
  const middle = { ...halfwayAlong(road, spacing), angle: angleOf(road) };
  if ("radius" in chassis) {
    const ends = road.map((crossing) => ({ ...pointOf(crossing, spacing), radius: chassis.radius }));
    return [boxAt(middle, spacing, widthOf(chassis)), ...ends];
  }
  const overhang = Math.max(chassis.ahead + BUMPER_TRAVEL_MM, chassis.behind);
  return [boxAt(middle, spacing + 2 * overhang, chassis.width)];
}

const pointOf = ([column, row]: Crossing, spacing: number): Point => ({ x: column * spacing, y: row * spacing });
/** The same in either direction. */
const angleOf = ([from, to]: Road): number => (from[0] === to[0] ? Math.PI / 2 : 0);
