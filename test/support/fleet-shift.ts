// A fleet's shift on the real code path, judged by where the robots truly are.
import { seededRandom } from "../../common/random.js";
import { distance } from "../../host/geometry/plane.js";
import { guideTrip } from "../../host/navigator/navigate.js";
import { disk } from "../../host/node/disk.js";
import { fewestRoads } from "../../host/planning/planners.js";
import { loadUnnumbered, numbered } from "../../host/programs/load-numbered.js";
import { FIRMWARE_TARGETS } from "../../host/protocol/frame.js";
import { setUpFleet } from "../../host/setup/simulated-fleet.js";
import { isRunning } from "../../host/sim/brick/outputs.js";
import { groundOf } from "../../host/sim/physics/ground.js";
import { crossingOf, HEADINGS, neighbour } from "../../host/world/grid.js";
import { findCrossing, parseLot } from "../../host/world/lot.js";
import { AGV_FILE, buildFile } from "./programs.js";
import { ARRIVAL_MM } from "./trip.js";

const FIRMWARES = ["0309", "0328", "0332"];
const builds = {};

async function agvsFor({ robots }) {
  if (robots.length === 1) return [buildFile(AGV_FILE)];
  const programs = [];
  for (const [index, { firmware = "0328" }] of robots.entries()) {
    const target = FIRMWARE_TARGETS[firmware];
    builds[target] ??= await loadUnnumbered(disk, AGV_FILE, { target });
    programs.push(numbered(builds[target], index + 1));
  }
  return programs;
}

/** Two to four robots of mixed speeds and firmwares, with cars that come and go. Every other lot has a camera. */
export function randomShift(seed) {
  const random = seededRandom(seed);
  const below = (count) => Math.floor(random() * count);
  const grid = { columns: 4 + below(5), rows: 3 + below(6) };
  const free = Array.from({ length: grid.columns * grid.rows }, (_, number) => crossingOf(grid, number));
  const robots = Array.from({ length: 2 + below(3) }, () => ({
    start: `${free.splice(below(free.length), 1)[0]},${"ENWS"[below(4)]}`,
    firmware: FIRMWARES[below(3)],
    wheels: { speed: 84 + below(97) },
  }));
  const cars = Math.ceil((grid.columns * grid.rows) / 3);
  return {
    grid,
    robots,
    randomRides: { count: 2 * robots.length, meanGap: 5, boarding: 2 },
    randomCars: { count: cars, meanGap: Math.round(120 / cars), stay: [10, 40] },
    cameras: seed % 2 === 0 ? [{ source: "sim" }] : [],
  };
}

/** `wrap` may put something between the navigator and the fleet. `onEvent` also gets the engine. */
export async function runShift(world, { seed = 1, faults = [], wrap = (fleet) => fleet, onEvent, ...options } = {}) {
  const given = parseLot(world);
  const { fleet, cameras, simulator } = setUpFleet(given, await agvsFor(given), { seed, faults });
  // A lone robot is polled through its variables, as `rcxc navigate` does it.
  const bricks = given.robots.length > 1 ? fleet : (await simulator.connect()).brick;
  if (bricks !== fleet) simulator.engine.start();
  const { engine, lot } = simulator;
  const ground = groundOf(lot, seed);
  const events = [];
  const falseReports = [];
  const isOn = (robot, crossing) => distance(engine.robots[robot].pose, ground.pointAt(crossing)) <= ARRIVAL_MM;
  const judge = (event) => {
    events.push(event);
    const place = { pickUp: event.from, dropOff: event.to }[event.kind];
    if (place && !isOn((event.robot ?? 1) - 1, findCrossing(place, lot))) falseReports.push(event);
    onEvent?.(event, engine);
  };
  const trip = await guideTrip(wrap(bricks, engine), lot, { cameras, ...options, onEvent: judge });
  engine.advanceTo(engine.nowMs + 500);
  const misplaced = trip.robots.filter(
    ({ end }, robot) => end && !isOn(robot, findCrossing(end.slice(0, -2), lot)),
  ).length;
  const isMoving = engine.bricks.some((brick) => [1, 2].some((output) => isRunning(brick.drive(output))));
  return { trip, events, engine, lot, falseReports, misplaced, isMoving, touch: engine.firstTouch };
}

/**
 * The rides that were not served although a robot had a way, round the road or crossing on which `dead` truly stands,
 * and round the crossings in `avoided`.
 */
export function neglectedRides({ trip, engine, lot }, dead, avoided = []) {
  const pointOf = ([column, row]) => ({ x: column * lot.spacing, y: row * lot.spacing });
  const isBlocked = (crossing) =>
    avoided.map(String).includes(`${crossing}`) ||
    distance(engine.robots[dead].pose, pointOf(crossing)) < lot.spacing - ARRIVAL_MM;
  const exits = lot.exits.map((ways, number) => {
    const open = HEADINGS.filter((heading) => !isBlocked(neighbour(crossingOf(lot.grid, number), heading)));
    return ways & open.reduce((bits, heading) => bits | (1 << heading), 0);
  });
  const hasWay = (from, to) => !isBlocked(from) && fewestRoads({ ...lot, exits }, from, to) !== undefined;
  const places = trip.robots.filter((_, robot) => robot !== dead).map(({ route }) => route.at(-1));
  return trip.rides.filter(({ from, to, robot, pickedUp, droppedOff }) => {
    if (droppedOff !== undefined || (robot === dead + 1 && pickedUp !== undefined)) return false;
    const [start, end] = [from, to].map((text) => findCrossing(text, lot));
    return hasWay(start, end) && places.some((place) => hasWay(place, start));
  });
}
