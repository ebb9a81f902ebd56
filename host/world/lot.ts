import { UserError } from "../../common/user-error.js";
import { type Arrivals, arrivalsOf } from "./arrival-plan.js";
import { type Stay, staysOf } from "./cars.js";
import { checkRing } from "./finish.js";
import { type Flaws, flawsOf } from "./flaws.js";
import {
  type Crossing,
  checkGrid,
  crossingOf,
  type Grid,
  type Place,
  type Places,
  parseCrossing,
  parsePlace,
  placeKey,
} from "./grid.js";
import { type Layout, layoutOf } from "./layout.js";
import { gridOfMap, isWall, networkOf, type RoadNetwork } from "./road-network.js";
import { type LotRobot, robotsOf } from "./robots.js";
import { type LotCamera, parseCamera } from "./schema/camera.js";
import { at, shown, WorldError } from "./schema/parts.js";
import { checkWorld, type Ride, type World, type WorldRobot } from "./schema/world.js";

export interface LotRide {
  /** As it was given. */
  readonly ride: Ride;
  readonly from: Crossing;
  readonly to: Crossing;
  readonly atMs: number;
  readonly boardingMs: number;
}

export type RobotEntry = Pick<WorldRobot, "program" | "controller" | "shared" | "firmware">;

/** A world, parsed and with its defaults filled in. It is plain data, so a worker thread can be handed it. */
export interface Lot extends RoadNetwork {
  readonly spacing: number;
  readonly places: Places;
  readonly layout: Layout;
  readonly flaws: Flaws;
  /** At least one. */
  readonly robots: readonly LotRobot[];
  /** What each entry of the world's `robots` runs. One with a `count` stands for several robots. */
  readonly robotEntries: readonly RobotEntry[];
  readonly seconds?: number;
  readonly cars: readonly Stay[];
  readonly cameras: readonly LotCamera[];
  readonly rides: readonly LotRide[];
  /** The rides and cars that are left to a seed, until `withArrivals` adds them to those above. */
  readonly arrivals?: Arrivals;
}

type Named = RoadNetwork & Pick<Lot, "places">;

export const REFERENCE_GRID = { columns: 4, rows: 3, spacing: 500 } as const;
const BOARDING_SECONDS = 5;
/** Commas and colons are for crossings and rides. */
const PLACE_NAME = /^[^,:\p{Cc}]{1,40}$/u;

export function parseLot(given: World): Lot {
  const world = checkWorld(given);
  const { robots = [], cars = [], cameras = [], rides = [] } = world;
  const network = networkOf(gridOf(world), world);
  const spacing = world.grid?.spacing ?? REFERENCE_GRID.spacing;
  const lot = { ...network, spacing, places: placesOf(world, network), layout: layoutOf(world) };
  const startOf = (text: string | undefined): Place => {
    if (text === undefined) return { crossing: crossingOf(lot.grid, lot.walls.indexOf(0)), heading: 0 };
    const start = parsePlace(text, lot.grid, lot.places);
    checkNoWall(lot, start.crossing);
    return start;
  };
  const parsed: Lot = {
    ...lot,
    seconds: world.seconds,
    robotEntries: robots.map(({ program, controller, shared, firmware }) => ({
      program,
      controller,
      shared,
      firmware,
    })),
    flaws: flawsOf(world, lot),
    robots: robotsOf(robots.length > 0 ? robots : [{}], startOf, lot),
    cars: cars.flatMap((car, index) => at(["cars", index], () => staysOf(car, lot), `The car on ${car.road}: `)),
    cameras: cameras.map((camera, index) => at(["cameras", index], () => parseCamera(camera, lot))),
    rides: rides.map((ride, index) => at(["rides", index], () => parseRide(ride, lot))),
  };
  checkRing(
    lot.layout.finish,
    parsed.robots,
    lot.layout.cans.map(({ shape }) => shape),
  );
  return { ...parsed, arrivals: arrivalsOf(world, parsed) };
}

export function withFirstRobot(world: World, keys: WorldRobot): World {
  const [first, ...others] = world.robots ?? [];
  return { ...world, robots: [{ ...first, ...keys }, ...others] };
}

export const withFirstProgram = (world: World, program: string | undefined): World =>
  program === undefined ? world : withFirstRobot(world, { program, controller: undefined });

function gridOf({ grid: { columns, rows } = {}, map }: World): Grid {
  if (!map)
    return at(["grid"], () =>
      checkGrid({ columns: columns ?? REFERENCE_GRID.columns, rows: rows ?? REFERENCE_GRID.rows }),
    );
  const grid = at(["map"], () => gridOfMap(map));
  if (!map.some((line) => /[.GS]/i.test(line)))
    throw new WorldError(["map"], "The map is all walls. Use . for a crossing.");
  if ((columns ?? grid.columns) === grid.columns && (rows ?? grid.rows) === grid.rows) return grid;
  throw new WorldError(["grid"], `The map is ${grid.columns}x${grid.rows}. Leave out the grid's columns and rows.`);
}

function placesOf({ places = {} }: World, network: RoadNetwork): Places {
  const found = new Map<string, { readonly name: string; readonly crossing: Crossing }>();
  for (const [name, text] of Object.entries(places)) {
    const refuse = (message: string): WorldError => new WorldError(["places", name], message);
    const key = placeKey(name);
    const namesake = found.get(key);
    if (key === "" || !PLACE_NAME.test(name))
      throw refuse(`A place cannot be named ${shown(name)}. Use up to 40 characters, with no comma or colon.`);
    if (namesake) throw refuse(`${shown(name)} and ${shown(namesake.name)} are the same name. Change one.`);
    const crossing = at(["places", name], () => checkNoWall(network, parseCrossing(text, network.grid)), `${name}: `);
    found.set(key, { name, crossing });
  }
  return found;
}

export function checkNoWall(network: RoadNetwork, crossing: Crossing): Crossing {
  if (!isWall(network, crossing)) return crossing;
  const line = network.grid.rows - crossing[1];
  throw new UserError(
    `${crossing} is a wall, in row ${line} from the top of the map. Rows count from 0 at the bottom.`,
  );
}

/** Reads `column,row` or the name of a place, and refuses a wall. */
export function findCrossing(text: string, lot: Named): Crossing {
  return checkNoWall(lot, parseCrossing(text, lot.grid, lot.places));
}

/** Gives the first robot's start. One that is placed by `at` is refused, since it would seem to stand on 0,0. */
export function checkOnCrossing({ robots: [{ start, isPlacedFreely }] }: Lot): Place {
  if (!isPlacedFreely) return start;
  throw new UserError('This needs the robot on a crossing. Give it a start, such as "0,0,E", in place of at.');
}

/** The north-east corner, or on a map the last crossing before it. */
export function lastCrossing({ grid, walls }: RoadNetwork): Crossing {
  return crossingOf(grid, walls.lastIndexOf(0));
}

export function parseRide(ride: Ride, lot: Named): LotRide {
  return {
    ride,
    from: at(["from"], () => findCrossing(ride.from, lot), "A ride's from: "),
    to: at(["to"], () => findCrossing(ride.to, lot), "A ride's to: "),
    atMs: 1000 * (ride.at ?? 0),
    boardingMs: 1000 * (ride.boarding ?? BOARDING_SECONDS),
  };
}
