// When a run has finished, and why it has not.

import { counted } from "../../../common/counted.js";
import { distance, type Point } from "../../geometry/plane.js";
import { contains } from "../../geometry/shapes.js";
import type { Finish } from "../../world/finish.js";
import { Bout, type Wrestler } from "./bout.js";
import { Progress } from "./progress.js";

/** A robot that runs something. */
export interface Participant {
  /** Counted from 1. */
  readonly number: number;
  readonly robot: { readonly pose: Point };
  readonly runner: { readonly hasEnded: boolean; readonly shared: Readonly<Record<string, number | undefined>> };
}

/** All that moves, whether it runs something or not. */
interface Field {
  readonly robots: readonly Wrestler[];
  readonly things: readonly { readonly pose: Point }[];
}

/** It puts what is lacking into words. Most checks find something, and few are asked what. */
type Lack = () => string;

export class FinishCondition {
  /** When the condition began to hold. It is set once the condition has held for long enough. */
  metAtMs: number | undefined;
  /** Why it can no longer be met. */
  private loss: string | undefined;
  private sinceMs: number | undefined;
  private checkedMs: number = 0;
  private readonly progress: readonly Progress[];
  private readonly bout: Bout | undefined;

  /** With no finish, a run has finished when all its programs and controllers have ended. */
  constructor(
    private readonly finish: Finish | undefined,
    private readonly participants: readonly Participant[],
    private readonly field: Field,
  ) {
    this.progress = finish ? participants.map(({ robot }) => new Progress(finish, robot.pose)) : [];
    this.bout = finish?.inside && finish.pushOut === "robots" ? new Bout(finish.inside, field.robots) : undefined;
  }

  get isDecided(): boolean {
    return this.metAtMs !== undefined || this.loss !== undefined;
  }

  /** Of a bout, counted from 1. */
  get winner(): number | undefined {
    return this.bout?.winner;
  }

  /** Why the world's finish has not been met, as a sentence. */
  get reason(): string | undefined {
    const { finish, checkedMs, sinceMs = checkedMs } = this;
    if (!finish || this.metAtMs !== undefined) return undefined;
    if (this.participants.length === 0) return "No robot has anything to run.";
    const held = `The finish held for ${(checkedMs - sinceMs) / 1000} of ${finish.holdMs / 1000} s.`;
    return this.loss ?? this.lackOf(finish)?.() ?? held;
  }

  check(nowMs: number): void {
    const { finish, participants } = this;
    if (this.isDecided || participants.length === 0) return;
    this.checkedMs = nowMs;
    for (const [index, progress] of this.progress.entries()) progress.follow(participants[index].robot.pose);
    this.bout?.follow(nowMs);
    this.loss = this.bout?.loss ?? this.straying(nowMs);
    if (this.loss) return;
    const holds = finish ? !this.lackOf(finish) : participants.every(({ runner }) => runner.hasEnded);
    // A robot that has only to stay has done so since the start.
    this.sinceMs = holds ? (this.sinceMs ?? (finish?.isOnlyToStay ? 0 : nowMs)) : undefined;
    if (this.sinceMs === undefined || nowMs - this.sinceMs < (finish?.holdMs ?? 0)) return;
    this.metAtMs = finish?.isOnlyToStay ? nowMs : this.sinceMs;
  }

  private straying(nowMs: number): string | undefined {
    // A bout goes on without the first robot, to find its winner.
    if (this.bout && !this.bout.isDecided) return undefined;
    const inside = this.finish?.inside;
    const stray = inside && this.participants.find((it) => this.isJudged(it) && !contains(inside, it.robot.pose));
    return stray && `Robot ${stray.number} left the area that it has to stay inside, at ${nowMs / 1000} s.`;
  }

  /** In a bout, the rest of the finish is asked only of the first robot. */
  private isJudged({ number }: Participant): boolean {
    return !this.bout || number === 1;
  }

  private lackOf({ inside, pushOut, together, agree, within }: Finish): Lack | undefined {
    const { participants, progress, bout } = this;
    if (bout && !bout.isDecided) return () => bout.shortfall;
    const late = progress.findIndex(({ isDone }, index) => !isDone && this.isJudged(participants[index]));
    if (late >= 0) return () => `Robot ${participants[late].number} ${progress[late].shortfall}.`;
    if (inside && pushOut === "cans") {
      const { things } = this.field;
      const left = things.filter(({ pose }) => contains(inside, pose)).length;
      if (left > 0)
        return () => `${left} of ${counted(things.length, "can")} ${left > 1 ? "were" : "was"} still inside.`;
    }
    if (together !== undefined) {
      const radius = radiusOf(participants.map(({ robot }) => robot.pose));
      if (radius > together)
        return () => `A robot was ${Math.ceil(radius)} mm from the middle of them all, and ${together} would do.`;
    }
    if (agree === undefined) return undefined;
    const values = participants.map(({ runner }) => runner.shared[agree] ?? Number.NaN);
    const spread = Math.max(...values) - Math.min(...values);
    if (spread <= within) return undefined;
    if (Number.isNaN(spread)) return () => `Not every robot had set ${agree}.`;
    return () => `The robots' values of ${agree} differed by ${spread}, and ${within} would do.`;
  }
}

/** From the points' mean to the furthest of them. */
function radiusOf(points: readonly Point[]): number {
  const meanOf = (axis: keyof Point): number => points.reduce((sum, point) => sum + point[axis], 0) / points.length;
  const middle = { x: meanOf("x"), y: meanOf("y") };
  return Math.max(...points.map((point) => distance(point, middle)));
}
