// The navigator's reasoning, free of time and of the link: reports go in, and orders come out.
import { Action, encodeOrder, nextStop, type Report, Status } from "../../robot/agv-protocol.js";
import { ALWAYS } from "../planning/closures.js";
import {
  type Crossing,
  headingOf,
  isSameCrossing,
  neighbour,
  type Place,
  parseRoad,
  placeName,
  type Road,
  roadName,
  roadNumber,
  turned,
} from "../planning/grid.js";
import type { Lot } from "../planning/lot.js";
import { costsOf } from "../planning/planners/costs.js";
import { PLANNERS } from "../planning/planners/index.js";

/** By the number of quarter turns to the left. */
const TURNS: readonly Action[] = [Action.Straight, Action.Left, Action.Back, Action.Right];
const TURN_NAMES = ["straight", "left", "back", "right"] as const;
/** On a shorter road, a robot that turns round at a car takes the tape of the crossing behind it for its own line. */
const MIN_SPACING_TO_TURN_BACK = 480;

export type GuideEvent =
  | { readonly kind: "plan"; readonly route: readonly Crossing[] }
  /** `at` is absent for the order to turn back from an obstacle. */
  | { readonly kind: "order"; readonly action: (typeof TURN_NAMES)[number] | "finish"; readonly at?: Crossing }
  | { readonly kind: "driving"; readonly to: Crossing }
  | { readonly kind: "waiting"; readonly at: Crossing }
  | { readonly kind: "bump"; readonly road: Road }
  | { readonly kind: "arrived"; readonly at: Crossing };

export type Outcome =
  { readonly arrived: true; readonly end: string } | { readonly arrived: false; readonly reason: string };

export class Guide {
  /** The crossings passed. Coming back to one from an obstacle does not list it again. */
  readonly route: Crossing[];
  bumps: number = 0;
  outcome: Outcome | undefined;
  private stop: number = 0;
  private status: Status | undefined;
  /** The crossing of the present stop, and the heading on getting there. After a bump, the one not reached. */
  private place: Place;
  private atObstacle: boolean = false;
  private ordered: Action = Action.None;
  /** The crossings after `place`. */
  private ahead: Crossing[] = [];
  private readonly blocked = new Set<string>();

  constructor(
    private readonly lot: Lot,
    private readonly goal: Crossing,
    private readonly tell: (event: GuideEvent) => void,
  ) {
    const [{ start }] = lot.robots;
    this.place = start;
    this.route = [start.crossing];
    this.ahead = this.plan(start)?.slice(1) ?? [];
  }

  /** Takes in a report, and gives the order to send in answer, if any. */
  hear(report: Report): number | undefined {
    const { status } = report;
    const isNews = report.stop !== this.stop || status !== this.status;
    this.status = status;
    this.track(report);
    if (this.outcome) return undefined;
    const at = this.place.crossing;
    if (status === Status.Lost)
      return this.fail(`The robot lost the line on its way to ${at}. Check the tape and the light.`);
    if (status === Status.Stuck)
      return this.fail(
        `The robot hit something on a crossing, on its way to ${at}. Clear the crossing where it stands.`,
      );
    if (status === Status.Arrived) return this.arrive();
    if (status === Status.Waiting && isNews) {
      this.pass(at);
      this.tell({ kind: "waiting", at });
    }
    if (this.ordered === Action.None) this.ordered = this.decide();
    // An order names its stop, so repeating it to a robot that still stands there is safe.
    else if (status === Status.Driving) return undefined;
    return encodeOrder(this.stop, this.ordered);
  }

  /** Since the last report, the robot may have obeyed its order, and may then have bumped into something. */
  private track({ stop, status, lastAction }: Report): void {
    const bumpedNow = (): boolean => status === Status.Bumped && stop === nextStop(this.stop);
    const turn = TURNS.indexOf(this.ordered);
    if (stop !== this.stop && !bumpedNow() && turn >= 0 && lastAction === this.ordered) this.obey(turn);
    if (bumpedNow()) this.bump();
    if (stop !== this.stop)
      this.fail(
        "The robot's reports no longer fit the trip. Was its program restarted, or the brick switched off and on? Start again.",
      );
  }

  private obey(quartersLeft: number): void {
    if (!this.atObstacle) this.pass(this.place.crossing);
    const heading = turned(this.place.heading, quartersLeft);
    this.place = { crossing: neighbour(this.place.crossing, heading), heading };
    this.ahead.shift();
    this.advance(false);
    this.tell({ kind: "driving", to: this.place.crossing });
  }

  private bump(): void {
    const heading = turned(this.place.heading, 2);
    const road: Road = [neighbour(this.place.crossing, heading), this.place.crossing];
    const boxedIn = this.blocked.has(roadName(road));
    this.blocked.add(roadName(road));
    this.bumps++;
    this.advance(true);
    this.tell({ kind: "bump", road });
    if (this.lot.spacing < MIN_SPACING_TO_TURN_BACK) {
      const remedy = `Clear ${roadName(road)}, or lay the crossings at least ${MIN_SPACING_TO_TURN_BACK} mm apart.`;
      this.fail(`The robot has no room to turn back on a road of ${this.lot.spacing} mm. ${remedy}`);
      return;
    }
    const route = boxedIn ? undefined : this.plan({ crossing: road[0], heading });
    if (route) this.ahead = route;
    else this.fail(`No way is left to ${this.goal}. Clear one of the blocked roads: ${[...this.blocked].join(" ")}`);
  }

  private advance(atObstacle: boolean): void {
    this.stop = nextStop(this.stop);
    this.atObstacle = atObstacle;
    this.ordered = Action.None;
  }

  private plan(from: Place): Crossing[] | undefined {
    const { lot, goal } = this;
    const closures = new Map(
      [...this.blocked].map((name) => [roadNumber(lot.grid, parseRoad(name, lot.grid)), [ALWAYS]]),
    );
    const route = PLANNERS.astar.plan({ network: lot, from, to: goal, costs: costsOf(lot), closures }).route?.crossings;
    if (route) this.tell({ kind: "plan", route });
    return route && [...route];
  }

  private decide(): Action {
    const { crossing, heading } = this.place;
    const wanted = this.ahead.length > 0 ? headingOf([crossing, this.ahead[0]]) : undefined;
    const turn = wanted === undefined ? undefined : turned(wanted, -heading);
    const at = this.atObstacle ? undefined : crossing;
    this.tell({ kind: "order", action: turn === undefined ? "finish" : TURN_NAMES[turn], at });
    return turn === undefined ? Action.Finish : TURNS[turn];
  }

  private pass(crossing: Crossing): void {
    if (!isSameCrossing(crossing, this.route[this.route.length - 1])) this.route.push(crossing);
  }

  private arrive(): undefined {
    const at = this.place.crossing;
    if (this.ordered !== Action.Finish)
      return this.fail(`The robot ended its trip at ${at} untold. Check its program.`);
    this.pass(at);
    this.tell({ kind: "arrived", at });
    this.outcome = { arrived: true, end: placeName(this.place) };
    return undefined;
  }

  private fail(reason: string): undefined {
    this.outcome ??= { arrived: false, reason };
    return undefined;
  }
}
