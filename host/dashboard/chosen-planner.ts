// The planner that the page has chosen, which may change in mid-trip, and what its last search has looked at.
import type { Planner, PlanResult, Query } from "../planning/planner.js";
import { PLANNERS, type PlannerName } from "../planning/planners.js";
import type { SearchView } from "./protocol.js";

export class ChosenPlanner implements Planner {
  search: SearchView | null = null;

  constructor(public name: PlannerName) {}

  get knowsTime(): boolean {
    return PLANNERS[this.name].knowsTime;
  }

  plan(query: Query): PlanResult {
    const crossings = new Set<number>();
    const answer = PLANNERS[this.name].plan({ ...query, onExpand: (crossing) => crossings.add(crossing) });
    this.search = { crossings: [...crossings], nodes: answer.expanded };
    return answer;
  }
}
