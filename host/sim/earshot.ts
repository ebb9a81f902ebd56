import type { Earshot, Station } from "./infrared.js";
import { distance, type Point } from "./world/geometry.js";
import { SpatialIndex } from "./world/spatial-index.js";

/** The index of the robots is made again this often. */
const FRESH_MS = 100;
/** Two robots close in by less than this meanwhile. */
const DRIFT_MM = 120;

interface Placed {
  readonly number: number;
  readonly robot: { readonly pose: Point };
}

/** Robots hear each other within a range, all round and through walls. The tower has no place, and reaches them all. */
export class LimitedEarshot implements Earshot {
  private readonly placed = new Map<Station, Placed>();
  private index: SpatialIndex<Station> | undefined;
  private indexedMs: number = 0;

  constructor(
    private readonly range: number,
    private readonly unplaced: readonly Station[],
    private readonly clock: { readonly nowMs: number },
  ) {}

  /** The stations are the robots', in their order. */
  place(stations: readonly Station[], robots: readonly Placed["robot"][]): void {
    this.placed.clear();
    for (const [number, station] of stations.entries()) this.placed.set(station, { number, robot: robots[number] });
    this.index = undefined;
  }

  around(station: Station): readonly Station[] {
    const pose = this.placed.get(station)?.robot.pose;
    return [...this.unplaced, ...(pose ? this.within(2 * this.range, pose) : this.placed.keys())];
  }

  connects(a: Station, b: Station): boolean {
    const [from, to] = [this.placed.get(a), this.placed.get(b)];
    return !from || !to || distance(from.robot.pose, to.robot.pose) <= this.range;
  }

  /** The numbers of the robots that hear each other. */
  pairs(): [number, number][] {
    return [...this.placed].flatMap(([station, { number, robot }]) =>
      this.within(this.range, robot.pose).flatMap((other): [number, number][] => {
        const otherNumber = this.placed.get(other)?.number ?? 0;
        return otherNumber > number && this.connects(station, other) ? [[number, otherNumber]] : [];
      }),
    );
  }

  /** And some that are further. */
  private within(radius: number, { x, y }: Point): Station[] {
    const index = this.freshIndex();
    return index.all(index.spanOf({ x, y, radius }, DRIFT_MM));
  }

  private freshIndex(): SpatialIndex<Station> {
    if (this.index && this.clock.nowMs < this.indexedMs + FRESH_MS) return this.index;
    const index = new SpatialIndex<Station>(this.range + DRIFT_MM);
    for (const [station, { robot }] of this.placed) index.add(station, index.spanOf({ ...robot.pose, radius: 0 }));
    [this.index, this.indexedMs] = [index, this.clock.nowMs];
    return index;
  }
}
