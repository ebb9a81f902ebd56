// The lot as it is being edited, and its way back into its file.

import type { Files } from "../../common/files.js";
import { UserError } from "../../common/user-error.js";
import { offset } from "../geometry/plane.js";
import type { Project } from "../programs/load-build.js";
import { floorPictureOf } from "../sim/physics/floor-picture.js";
import { sceneryOf } from "../sim/physics/picture.js";
import { tapeOf } from "../sim/physics/tape.js";
import { withArrivals } from "../world/arrivals.js";
import { type Change, changesBetween } from "../world/editing/changes.js";
import { placeKey, roadNumber } from "../world/grid.js";
import { type Lot, parseLot, withFirstProgram } from "../world/lot.js";
import { obstructedRoads } from "../world/obstructed-roads.js";
import { mayDrive, roadsWithin } from "../world/road-network.js";
import { checkWorld, type Ride, type World, type WorldRobot } from "../world/schema/world.js";
import { fleetKeyOf } from "./load-project.js";
import { type LotView, rounded } from "./protocol.js";
import { isSameRide } from "./ride-list.js";

/** A browser draws more too slowly. */
const MAX_SIDE = 200;

export interface LotStore {
  /** Where it is saved. */
  readonly file: string;
  /** What that file holds. */
  readonly world: World;
  /** Whether somebody else has changed the file since it was read. */
  hasChanged?(): boolean;
  save(changes: readonly Change[]): void;
}

export function freeLotName(files: Files): string {
  let free = "lot.yaml";
  for (let number = 2; files.statusIfThere(free); number++) free = `lot-${number}.yaml`;
  return free;
}

export class LotDraft {
  lot: Lot;
  view: LotView;
  private saved: World;

  constructor(
    public world: World,
    private readonly store: LotStore,
    /** Of the simulation, if there is one. */
    private readonly seed?: number,
  ) {
    this.saved = store.world;
    this.lot = checkedLot(world);
    this.view = this.describe();
  }

  get isSimulated(): boolean {
    return this.seed !== undefined;
  }

  /** The listed rides, and the random ones that the seed gives. */
  get seededRides(): Ride[] {
    return withArrivals(this.lot, this.seed).rides.map(({ ride }) => ride);
  }

  /** A notice for someone who has edited the file and may expect to see that. */
  get staleness(): string | undefined {
    return this.store.hasChanged?.() ? `${this.store.file} has changed. Start rcxc again to load it.` : undefined;
  }

  /** The lot in which a project is simulated. A lone program runs on the first robot, behind the tower. */
  simulatedLot({ file, isFleet }: Project): Lot {
    const lot = parseLot(withFirstProgram(this.world, file));
    return isFleet
      ? {
          ...lot,
          robots: lot.robots.map((it, robot) => ({ ...it, program: fleetKeyOf(robot), controller: undefined })),
        }
      : lot;
  }

  /** Throws, and changes nothing, if the result would not be a valid lot. */
  edit(keys: object): void {
    this.replace(checkWorld({ ...this.world, ...keys }));
  }

  replace(world: World): void {
    this.lot = checkedLot(world);
    this.world = world;
    this.view = this.describe();
  }

  editRobot(keys: WorldRobot, robot: number = 0): void {
    const robots = this.world.robots?.length ? this.world.robots : [{}];
    this.edit({ robots: robots.with(robot, { ...robots[robot], ...keys }) });
  }

  addRide(ride: Ride): void {
    this.edit({ rides: [...(this.world.rides ?? []), ride] });
  }

  /** The file's rides that --to or --ride has set aside are not among them, and stay. */
  removeRides(removed: readonly Ride[]): void {
    const rides = [...(this.world.rides ?? [])];
    for (const ride of removed) {
      const index = rides.findLastIndex((it) => isSameRide(it, ride));
      if (index >= 0) rides.splice(index, 1);
    }
    this.edit({ rides: rides.length > 0 ? rides : undefined });
  }

  /** An empty `old` adds a name, and an empty `name` removes one. Gives a function that renames references to it. */
  namePlace(crossing: string, old: string, name: string): (text: string) => string {
    const { places = {}, robots, rides, randomRides, crooked } = this.world;
    const namesake = this.lot.places.get(placeKey(name));
    if (namesake && namesake.name !== old)
      throw new UserError(`${namesake.crossing} is named "${namesake.name}" already. Use another name.`);
    const renamed = (text: string): string =>
      old !== "" && placeKey(text) === placeKey(old) ? name || crossing : text;
    const kept = Object.entries(places).filter(([it]) => it !== old);
    this.edit({
      places: Object.fromEntries(name ? [...kept, [name, places[old] ?? crossing]] : kept),
      robots: robots?.map((robot) => ({ ...robot, start: robot.start?.replace(/^[^,]*(?=,[^,]*$)/, renamed) })),
      rides: rides?.map((ride) => ({ ...ride, from: renamed(ride.from), to: renamed(ride.to) })),
      randomRides: randomRides && { ...randomRides, between: randomRides.between?.map(renamed) },
      crooked:
        typeof crooked === "object"
          ? Object.fromEntries(Object.entries(crooked).map(([it, shift]) => [renamed(it), shift]))
          : crooked,
    });
    return renamed;
  }

  editCamera(index: number, keys: object): void {
    const { cameras = [] } = this.world;
    if (index >= cameras.length) throw new UserError(`The lot has no camera ${index + 1}. Reload the page.`);
    this.edit({ cameras: cameras.with(index, { ...cameras[index], ...keys }) });
  }

  save(): void {
    this.store.save(this.changes());
    this.saved = this.world;
    this.view = this.describe();
  }

  private changes(): Change[] {
    return changesBetween(this.saved, { ...this.world, version: this.saved.version });
  }

  private describe(): LotView {
    const { lot, world } = this;
    const { grid, spacing } = lot;
    const roads = roadsWithin(lot, [0, 0], [grid.columns - 1, grid.rows - 1]);
    const strips = tapeOf(lot)({ x: 0, y: 0 }, { x: grid.columns * spacing, y: grid.rows * spacing });
    const { missing, oneWay, cars } = world;
    return {
      ...grid,
      spacing,
      tape: strips.map((strip) => {
        const pose = { ...strip, angle: Math.atan2(strip.sin, strip.cos) };
        return [rounded(offset(pose, -strip.halfLength, 0)), rounded(offset(pose, strip.halfLength, 0))];
      }),
      walls: [...lot.walls.keys()].filter((crossing) => lot.walls[crossing]),
      roads: roads.map((road) => roadNumber(grid, road)),
      oneWay: roads.flatMap(([a, b]): LotView["oneWay"] => {
        if (!mayDrive(lot, [a, b])) return [[b, a]];
        return mayDrive(lot, [b, a]) ? [] : [[a, b]];
      }),
      places: [...lot.places.values()],
      carRoads: [...new Set(lot.cars.map(({ road }) => roadNumber(grid, road)))],
      floor: this.seed === undefined ? undefined : floorPictureOf(lot, this.seed),
      obstructed: obstructedRoads(lot),
      scenery: sceneryOf(lot),
      keys: { grid: world.grid, missing, oneWay, cars },
      isFromMap: world.map !== undefined,
      file: this.store.file,
      isSaved: this.changes().length === 0,
    };
  }
}

function checkedLot(world: World): Lot {
  const lot = parseLot(world);
  if (Math.max(lot.grid.columns, lot.grid.rows) <= MAX_SIDE) return lot;
  throw new UserError(
    `The dashboard shows up to ${MAX_SIDE} crossings each way. Use a smaller lot, or run the command without --ui.`,
  );
}
