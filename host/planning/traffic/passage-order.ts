// A plan as an action dependency graph: who passes each crossing before whom, and how far each vehicle has come.
import type { Crossing, Road } from "../../world/grid.js";
import { wrongPlan } from "./check-routes.js";
import type { TimedRoute } from "./traffic-planner.js";

/** A vehicle's stay at the crossing with this index in its route. */
interface Passage {
  readonly vehicle: number;
  readonly index: number;
}

export interface DueMove {
  readonly vehicle: number;
  readonly road: Road;
}

/** As the time of setting off for a crossing, it gives the vehicle its turn there before any other. */
export const HELD_ALREADY: number = -Number.MAX_VALUE;

export class PassageOrder {
  /** By vehicle, the index of its place in its route. */
  private readonly reached: number[];
  /** By vehicle and index, the passage just before it at the same crossing. */
  private readonly before: (Passage | undefined)[][];

  /** The routes are by vehicle. One that is out has an empty route. It throws if the order would deadlock. */
  constructor(readonly routes: readonly TimedRoute[]) {
    this.reached = routes.map(() => 0);
    this.before = routes.map(() => []);
    const passages = routes.flatMap(({ crossings, departuresMs }, vehicle) =>
      crossings.map((_, index) => ({ vehicle, index, fromMs: departuresMs[index - 1] ?? HELD_ALREADY })),
    );
    const latest = new Map<string, Passage>();
    for (const passage of passages.sort((a, b) => a.fromMs - b.fromMs)) {
      const { vehicle, index } = passage;
      const key = `${routes[vehicle].crossings[index]}`;
      if (passage.fromMs > HELD_ALREADY) this.before[vehicle][index] = latest.get(key);
      latest.set(key, passage);
    }
    this.rehearse();
  }

  indexOf(vehicle: number): number {
    return this.reached[vehicle];
  }

  /** From its place on. */
  ahead(vehicle: number): readonly Crossing[] {
    return this.routes[vehicle].crossings.slice(this.reached[vehicle]);
  }

  advance(vehicle: number): void {
    this.reached[vehicle]++;
  }

  /** The vehicle that has yet to pass this one's next crossing first, if any. */
  turnBefore(vehicle: number): number | undefined {
    const passage = this.before[vehicle][this.reached[vehicle] + 1];
    return passage && this.reached[passage.vehicle] <= passage.index ? passage.vehicle : undefined;
  }

  /** Every move, of any vehicle, that has yet to be made for this one to come to an index of its route. */
  movesUntil(vehicle: number, index: number): DueMove[] {
    const counted = [...this.reached];
    const moves: DueMove[] = [];
    const due: Passage[] = [{ vehicle, index }];
    for (const passage of due) {
      const mover = passage.vehicle;
      const { crossings } = this.routes[mover];
      while (counted[mover] < passage.index) {
        const next = ++counted[mover];
        moves.push({ vehicle: mover, road: [crossings[next - 1], crossings[next]] });
        const earlier = this.before[mover][next];
        if (earlier) due.push({ vehicle: earlier.vehicle, index: earlier.index + 1 });
      }
    }
    return moves;
  }

  private rehearse(): void {
    const { routes, reached } = this;
    const isUnderWay = (vehicle: number): boolean => reached[vehicle] < routes[vehicle].crossings.length - 1;
    for (let hasMoved = true; hasMoved; ) {
      hasMoved = false;
      for (const vehicle of routes.keys()) {
        for (; isUnderWay(vehicle) && this.turnBefore(vehicle) === undefined; hasMoved = true) this.advance(vehicle);
      }
    }
    const stuck = [...routes.keys()].find(isUnderWay);
    if (stuck !== undefined) {
      const [from, to] = this.ahead(stuck);
      const [other] = this.ahead(this.turnBefore(stuck) ?? stuck);
      throw wrongPlan(
        `a vehicle would wait for ever at ${from} to enter ${to}, for one that gets no further than ${other}`,
        "Let a vehicle set off for a crossing only once the one before it there has come to its next.",
      );
    }
    reached.fill(0);
  }
}
