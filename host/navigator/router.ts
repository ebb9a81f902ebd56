// Chooses the route to one goal from what is believed of the lot, and says how long each road of it will hold the robot up.
import { ROADS_ONLY } from "../planning/costs.js";
import type { Planner } from "../planning/planner.js";
import { PLANNERS } from "../planning/planners.js";
import { ALWAYS, type Closure, type Closures, firstGap } from "../world/closures.js";
import { type Crossing, headingOf, type Place, type Road, roadNumber, roadsAlong, turned } from "../world/grid.js";
import type { Lot } from "../world/lot.js";
import type { Hold } from "./events.js";
import { NoWayError } from "./failures.js";
import type { LotState } from "./lot-state.js";
import { type Tracker, turnMs } from "./tracker.js";

const SHUT: readonly Closure[] = [ALWAYS];

/** Where and when the robot is next free to choose. */
export interface Departure {
  readonly place: Place;
  readonly readyMs: number;
  readonly nowMs: number;
}

export interface RouteChoice {
  readonly crossings?: readonly Crossing[];
  /** Every way leads over a road that is, or may be, blocked now. */
  readonly isWalledOff: boolean;
  /** The nodes that all of its searches expanded. */
  readonly expandedNodes: number;
}

export function noWay(from: Crossing, to: Crossing): NoWayError {
  return new NoWayError(`The lot has no way from ${from} to ${to}. Check its missing and one-way roads.`);
}

export class Router {
  /** The roads that the route may take in spite of an obstruction, to let the bumper decide. */
  private trials: ReadonlySet<number> = new Set();
  private expandedNodes: number = 0;

  constructor(
    private readonly network: Lot,
    private readonly state: LotState,
    private readonly planner: Planner,
    private readonly robot: Pick<Tracker, "costs" | "canTurnBack">,
    private readonly goal: Crossing,
  ) {}

  /** Whether the lot has a way at all, cars aside. */
  connects(from: Crossing, shut: readonly number[] = []): boolean {
    const closures: Closures = new Map(shut.map((road) => [road, SHUT]));
    const query = { network: this.network, from: { crossing: from }, to: this.goal, costs: ROADS_ONLY, closures };
    const { route, expanded } = PLANNERS.astar.plan(query);
    this.expandedNodes += expanded;
    return route !== undefined;
  }

  /** With `distrustsCameras`, a road that only a camera calls blocked may be tried too. */
  choose({ place, readyMs, nowMs }: Departure, distrustsCameras: boolean): RouteChoice {
    const { network, robot, goal } = this;
    this.expandedNodes = 0;
    const isWalledOff = this.openWay(place.crossing, nowMs, distrustsCameras);
    const closures = this.closures(nowMs);
    const query = { network, from: place, to: goal, costs: robot.costs, closures, startMs: readyMs };
    const { route, expanded } = this.planner.plan(query);
    const crossings = route && withoutLoops(route.crossings);
    return { crossings, isWalledOff, expandedNodes: this.expandedNodes + expanded };
  }

  /** Gives whether obstructions wall off the goal. If so, it picks the roads that the bumper may try. */
  openWay(from: Crossing, nowMs: number, distrustsCameras: boolean): boolean {
    const obstructed = this.state.obstructed(nowMs);
    const isWalledOff = !this.connects(from, obstructed);
    this.trials = new Set(isWalledOff ? this.fewestTrials(from, obstructed, nowMs, distrustsCameras) : []);
    return isWalledOff;
  }

  /** Lets the bumper try every road whose car may have gone as well. */
  tryAllStale(nowMs: number): void {
    const isStale = (road: number): boolean => this.state.obstruction(road, nowMs)?.kind === "stale";
    this.trials = new Set([...this.trials, ...this.state.obstructed(nowMs).filter(isStale)]);
  }

  closures(nowMs: number): Closures {
    const byRoad = [...this.state.everObstructed()].map((road) => [road, this.closuresOn(road, nowMs)] as const);
    return new Map(byRoad.filter(([, times]) => times.length > 0));
  }

  /** Why the robot must keep off this road for now, if it must. */
  holdOn(road: Road, departure: Departure): Hold | undefined {
    const number = roadNumber(this.network.grid, road);
    if (!this.trials.has(number) && this.state.obstruction(number, departure.nowMs)) return { reason: "blocked", road };
    return this.waitsAlong(road, departure)[0] > 0 ? { reason: "forecast", road } : undefined;
  }

  /** How long the robot will stand at each crossing of a route but the last. */
  waitsAlong(crossings: readonly Crossing[], { place, readyMs, nowMs }: Departure): number[] {
    const { costs } = this.robot;
    let heading = place.heading;
    let atMs = readyMs;
    return roadsAlong(crossings).map((road) => {
      const onward = headingOf(road) ?? heading;
      const turningMs = turnMs(costs, turned(onward, -heading));
      const closures = this.closuresOn(roadNumber(this.network.grid, road), nowMs);
      const waitMs = firstGap(closures, atMs, turningMs + costs.exposed) - atMs;
      heading = onward;
      atMs = atMs + (Number.isFinite(waitMs) ? waitMs : 0) + turningMs + costs.road;
      return waitMs;
    });
  }

  private closuresOn(road: number, nowMs: number): readonly Closure[] {
    if (this.trials.has(road)) return [];
    const forecast = this.planner.knowsTime ? this.state.forecast(road, nowMs) : undefined;
    return forecast ?? (this.state.obstruction(road, nowMs) ? SHUT : []);
  }

  /** The fewest obstructed roads that would open a way, longest untried first. It gives none if even all would not. */
  private fewestTrials(
    from: Crossing,
    obstructed: readonly number[],
    nowMs: number,
    distrustsCameras: boolean,
  ): number[] {
    const ofKind = (kind: "stale" | "seen"): number[] =>
      obstructed
        .flatMap((road) => {
          const obstruction = this.state.obstruction(road, nowMs);
          return obstruction?.kind === kind ? [{ road, sinceMs: obstruction.sinceMs }] : [];
        })
        .sort((a, b) => a.sinceMs - b.sinceMs)
        .map(({ road }) => road);
    // Where a bump ends the trip, it is the last resort.
    if (!this.robot.canTurnBack && !distrustsCameras) return [];
    const candidates = [...ofKind("stale"), ...(distrustsCameras ? ofKind("seen") : [])];
    const suffice = (count: number): boolean => {
      const tried = new Set(candidates.slice(0, count));
      const shut = obstructed.filter((road) => !tried.has(road));
      return this.connects(from, shut);
    };
    let tooFew = 0;
    let enough = candidates.length;
    if (enough === 0 || !suffice(enough)) return [];
    while (enough - tooFew > 1) {
      const count = (tooFew + enough) >> 1;
      if (suffice(count)) enough = count;
      else tooFew = count;
    }
    return candidates.slice(0, enough);
  }
}

/** A timed planner may fill a wait with a loop, which costs it no more than standing. The robot stands instead. */
function withoutLoops(crossings: readonly Crossing[]): Crossing[] {
  const lastVisits = new Map(crossings.map((crossing, index) => [`${crossing}`, index]));
  const direct: Crossing[] = [];
  for (let index = 0; index < crossings.length; index = (lastVisits.get(`${crossings[index]}`) ?? index) + 1)
    direct.push(crossings[index]);
  return direct;
}
