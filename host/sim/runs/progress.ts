import { counted } from "../../../common/counted.js";
import { distance, type Point } from "../../geometry/plane.js";
import { contains } from "../../geometry/shapes.js";
import type { Finish } from "../../world/finish.js";
import { LapCounter } from "./lap-counter.js";

const placeOf = ({ x, y }: Point): string => `${Math.round(x) + 0}, ${Math.round(y) + 0}`;

/** How far one robot has come with what a finish asks of each: laps, checkpoints, travel, and at last the circle. */
export class Progress {
  private readonly laps: LapCounter | undefined;
  private checkpoints: number = 0;
  private travelMm: number = 0;
  private hasArrived: boolean = false;
  /** To the checkpoint or the circle that it has to reach next. */
  private nearestMm: number = Number.POSITIVE_INFINITY;

  constructor(
    private readonly finish: Finish,
    private place: Point,
  ) {
    this.laps = finish.laps && new LapCounter(finish.laps);
  }

  get isDone(): boolean {
    return this.hasGoneRound && (this.hasArrived || !this.finish.circle);
  }

  private get hasGoneRound(): boolean {
    const { checkpoints, travel = 0 } = this.finish;
    return (this.laps?.isDone ?? true) && this.checkpoints === checkpoints.length && this.travelMm >= travel;
  }

  follow(place: Point): void {
    const { checkpoints, circle, holdMs } = this.finish;
    this.travelMm += distance(this.place, place);
    this.place = place;
    this.laps?.follow(place);
    const next = checkpoints.at(this.checkpoints);
    if (next) this.nearestMm = Math.min(this.nearestMm, distance(place, next));
    if (next && contains(next, place)) {
      this.checkpoints++;
      this.nearestMm = Number.POSITIVE_INFINITY;
    }
    if (!circle || !this.hasGoneRound) return;
    this.nearestMm = Math.min(this.nearestMm, distance(place, circle));
    // With no time to hold it for, a robot may drive on once it has been there.
    this.hasArrived = contains(circle, place) || (this.hasArrived && holdMs === 0);
  }

  /** What it has left undone, to follow the robot's name. */
  get shortfall(): string {
    const { laps: wanted, checkpoints, circle, travel = 0 } = this.finish;
    const { laps } = this;
    if (laps && wanted && !laps.isDone) {
      if (!laps.hasBegun) return "never came to the tape";
      const done = `did ${Math.floor(100 * laps.laps) / 100} of ${counted(wanted.count, "lap")}`;
      return laps.leftAt ? `${done}, and left the tape at ${placeOf(laps.leftAt)}` : done;
    }
    const next = checkpoints.at(this.checkpoints);
    const nearest = (goal: Point): number => Math.ceil(Math.min(this.nearestMm, distance(this.place, goal)));
    const missed = (goal: Point & { readonly radius: number }): string =>
      `at ${placeOf(goal)}: it came within ${nearest(goal)} mm, and ${goal.radius} would do`;
    if (next) return `did not reach checkpoint ${this.checkpoints + 1} of ${checkpoints.length}, ${missed(next)}`;
    if (!circle || this.travelMm < travel) return `drove ${Math.floor(this.travelMm)} of ${travel} mm`;
    return this.nearestMm <= circle.radius
      ? "did not stay at the finish"
      : `did not reach the finish ${missed(circle)}`;
  }
}
