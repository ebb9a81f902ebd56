// What every planner is asked, and what it answers.
import type { Closures } from "../world/closures.js";
import type { Crossing, Origin } from "../world/grid.js";
import type { RoadNetwork } from "../world/road-network.js";

/** In milliseconds, or in any other unit if no closure ever begins or ends. */
export interface Costs {
  readonly road: number;
  /** A quarter turn. Turning back takes two. */
  readonly turn: number;
  /** The first part of `road`, until the robot is past the place of a car. With its turn, it needs the road open so long. */
  readonly exposed: number;
}

/** By the difference of two headings. */
export const QUARTER_TURNS: readonly number[] = [0, 1, 2, 1];

export interface Query {
  readonly network: RoadNetwork;
  readonly from: Origin;
  readonly to: Crossing;
  readonly costs: Costs;
  /** A planner that knows no time takes those in force at `startMs` to last for ever, and the others not to exist. */
  readonly closures?: Closures;
  /** By default 0. */
  readonly startMs?: number;
  /** It is called with the crossing's number for each node that is expanded. */
  readonly onExpand?: (crossing: number) => void;
}

export interface Route {
  /** From the start to the goal, both included. */
  readonly crossings: readonly Crossing[];
  /** How long to stand at each crossing but the last. */
  readonly waits: readonly number[];
  /** Driving, turning and waiting. */
  readonly cost: number;
}

export interface PlanResult {
  /** None if there is no way. */
  readonly route?: Route;
  /** The nodes whose neighbours were looked at. A node is a crossing, with a heading if turns cost anything. */
  readonly expanded: number;
  /** Where a planner that follows a field came nearest to the goal, if it found no way on. */
  readonly stuckAt?: Crossing;
}

export interface Planner {
  /** Whether it can make use of when closures begin and end. */
  readonly knowsTime: boolean;
  plan(query: Query): PlanResult;
}
