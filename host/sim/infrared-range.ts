import { distance, type Point } from "../geometry/plane.js";
import { SpatialIndex } from "../geometry/spatial-index.js";
import type { Transceiver } from "./infrared.js";

/** Who is near whom is worked out again this often. */
const CACHE_MS = 100;
/** Two of the fastest robots close in by less than this in that time. */
const DRIFT_MM = 120;

interface Placed {
  readonly number: number;
  readonly station: Transceiver;
  readonly robot: { readonly pose: Point };
}

interface NeighbourCache {
  readonly untilMs: number;
  readonly index: SpatialIndex<Placed>;
  /** The neighbours of each station that has sent since the cache was made. */
  readonly around: Map<Transceiver, readonly Transceiver[]>;
}

/** Robots hear each other within a range, all round and through walls. The tower has no place, and reaches them all. */
export class LimitedRange {
  private placed = new Map<Transceiver, Placed>();
  private cache: NeighbourCache | undefined;

  constructor(
    private readonly range: number,
    private readonly unplaced: readonly Transceiver[],
    private readonly clock: { readonly nowMs: number },
  ) {}

  /** The stations are the robots', in their order. */
  place(stations: readonly Transceiver[], robots: readonly Placed["robot"][]): void {
    this.placed = new Map(stations.map((station, number) => [station, { number, station, robot: robots[number] }]));
    this.cache = undefined;
  }

  /** At least those that hear this station, and those that they hear. */
  around(sender: Transceiver): readonly Transceiver[] {
    const { around, index } = this.freshCache();
    const known = around.get(sender);
    if (known) return known;
    const pose = this.placed.get(sender)?.robot.pose;
    const near = pose ? within(index, pose, 2 * this.range + DRIFT_MM) : [...this.placed.values()];
    const found = [...this.unplaced, ...near.map(({ station }) => station)];
    around.set(sender, found);
    return found;
  }

  connects(a: Transceiver, b: Transceiver): boolean {
    const from = this.placed.get(a);
    const to = this.placed.get(b);
    return !from || !to || distance(from.robot.pose, to.robot.pose) <= this.range;
  }

  /** The numbers of the robots that hear each other now. */
  pairs(): [number, number][] {
    const index = this.newIndex();
    return [...this.placed.values()].flatMap(({ number, robot }) =>
      within(index, robot.pose, this.range)
        .filter((other) => other.number > number)
        .map((other): [number, number] => [number, other.number]),
    );
  }

  private freshCache(): NeighbourCache {
    const { nowMs } = this.clock;
    if (!this.cache || nowMs >= this.cache.untilMs)
      this.cache = { untilMs: nowMs + CACHE_MS, index: this.newIndex(), around: new Map() };
    return this.cache;
  }

  private newIndex(): SpatialIndex<Placed> {
    const index = new SpatialIndex<Placed>(this.range + DRIFT_MM);
    for (const placed of this.placed.values()) {
      const { x, y } = placed.robot.pose;
      index.add(placed, index.cellRangeOf({ x, y, radius: 0 }));
    }
    return index;
  }
}

function within(index: SpatialIndex<Placed>, { x, y }: Point, radius: number): Placed[] {
  const middle = { x, y, radius };
  return index.all(index.cellRangeOf(middle, DRIFT_MM)).filter(({ robot }) => distance(robot.pose, middle) <= radius);
}
