// What pointing at a crossing or a road does, with each tool.
import {
  type Crossing,
  crossingNumber,
  HEADING_NAMES,
  headingOf,
  isSameCrossing,
  parseRoad,
  placeName,
  type Road,
  roadName,
  roadNumber,
  turned,
} from "../../../world/grid.js";
import type { Command } from "../../commands.js";
import type { LotView, State } from "../../protocol.js";
import { type GridSpot, roadAt } from "./geometry.js";

export type Tool = "goal" | "start" | "ride" | "road" | "car" | "place";

export const HINTS: Readonly<Record<Tool, string>> = {
  goal: "Click a crossing to make it the goal, or a road to block or free it.",
  start: "Click a crossing to start there, and then a road beside it to face that way.",
  ride: "Click the crossing of the pick-up, and then that of the drop-off.",
  road: "Click a road to make it one-way, to take its tape away, or to put it back.",
  car: "Click a road to park a simulated car on it, or to take the car away.",
  place: "Click a crossing, and give it a name.",
};

export const FLEET_HINTS: Readonly<Partial<Record<Tool, string>>> = {
  goal: "Click a crossing to send #1 there after the rides, or a road to block or free it.",
  start: "Click a robot to choose it, a crossing to start it there, and then a road beside that to face that way.",
};

export interface ToolAction {
  readonly text: string;
  readonly command?: Command;
  /** The crossing that is chosen afterwards, for a ride's second click or a place's name. */
  readonly chosen?: Crossing;
}

export function actionAt(
  tool: Tool,
  spot: GridSpot,
  state: State,
  lot: LotView,
  chosen?: Crossing,
): ToolAction | undefined {
  const road = roadAt(spot);
  if (road) return roadAction(tool, road, state, lot);
  if (lot.walls.includes(crossingNumber(lot, spot)) || !state.trip) return undefined;
  const { start, isUnderWay, fleet } = state.trip;
  if (tool === "place") return { text: `Name ${spot}`, chosen: spot };
  if (tool === "ride") {
    if (!chosen) return { text: `Pick up at ${spot}`, chosen: spot };
    const from = nameOf(lot, chosen);
    const to = nameOf(lot, spot);
    return { text: `Add a ride from ${from} to ${to}`, command: { kind: "addRide", from, to } };
  }
  if (isUnderWay) return undefined;
  if (tool === "goal")
    return { text: `Make ${spot} the goal${fleet ? " of #1" : ""}`, command: { kind: "setGoal", goal: `${spot}` } };
  if (tool !== "start") return undefined;
  const robot = fleet?.robots.findIndex((it) => isSameCrossing(it.start.crossing, spot)) ?? -1;
  if (robot >= 0 && robot !== fleet?.focus) return { text: `Choose #${robot + 1}`, command: { kind: "lookAt", robot } };
  return startAction(spot, turned(start.heading, Number(isSameCrossing(start.crossing, spot))));
}

export function nameOf({ places }: LotView, crossing: Crossing): string {
  return places.find((place) => isSameCrossing(place.crossing, crossing))?.name ?? `${crossing}`;
}

function startAction(crossing: Crossing, heading: 0 | 1 | 2 | 3): ToolAction {
  const start = placeName({ crossing, heading });
  return { text: `Start at ${crossing}, facing ${HEADING_NAMES[heading]}`, command: { kind: "setStart", start } };
}

function roadAction(tool: Tool, road: Road, { trip, roads }: State, lot: LotView): ToolAction | undefined {
  const name = roadName(road);
  const number = roadNumber(lot, road);
  const isOther = (text: string): boolean => roadNumber(lot, parseRoad(text, lot)) !== number;
  if (tool === "road") return layingAction(road, lot, isOther);
  if (!lot.roads.includes(number) || tool === "place" || !trip) return undefined;
  if (tool === "car") {
    const { cars = [] } = lot.keys;
    const others = cars.filter((car) => [car, ...(car.moves ?? [])].every((stop) => isOther(stop.road)));
    if (others.length < cars.length)
      return { text: `Take the car off ${name}`, command: { kind: "editLot", keys: { cars: others } } };
    return { text: `Park a car on ${name}`, command: { kind: "editLot", keys: { cars: [...cars, { road: name }] } } };
  }
  if (tool === "start" && !trip.isUnderWay) {
    const way: Road = isSameCrossing(road[1], trip.start.crossing) ? [road[1], road[0]] : road;
    const heading = headingOf(way) ?? 0;
    if (trip.lotStart && isSameCrossing(way[0], trip.start.crossing))
      return { text: `Face ${HEADING_NAMES[heading]}`, command: { kind: "setFacing", heading } };
    return startAction(way[0], heading);
  }
  if (roads?.blocked.includes(number))
    return { text: `Free ${name}`, command: { kind: "mark", road: name, state: "free" } };
  return { text: `Block ${name}`, command: { kind: "mark", road: name, state: "blocked" } };
}

/** In turn: two-way, one way, the other way, and missing. */
function layingAction(road: Road, lot: LotView, isOther: (text: string) => boolean): ToolAction | undefined {
  if (road.some((end) => lot.walls.includes(crossingNumber(lot, end)))) return undefined;
  const [a, b] = road;
  const missing = lot.keys.missing?.filter(isOther) ?? [];
  const oneWay = lot.keys.oneWay?.filter(isOther) ?? [];
  const edit = (text: string, keys: object): ToolAction => ({
    text,
    command: { kind: "editLot", keys: { missing, oneWay, ...keys } },
  });
  const way = lot.oneWay.find((it) => roadName(it) === roadName(road));
  if (!lot.roads.includes(roadNumber(lot, road))) return edit(`Lay tape on ${a}:${b}`, {});
  if (!way) return edit(`Make it one-way, from ${a} to ${b}`, { oneWay: [...oneWay, `${a}:${b}`] });
  if (isSameCrossing(way[0], a))
    return edit(`Make it one-way, from ${b} to ${a}`, { oneWay: [...oneWay, `${b}:${a}`] });
  return edit(`Take the tape off ${a}:${b}`, { missing: [...missing, `${a}:${b}`] });
}
