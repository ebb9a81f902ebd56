// Where the guided robots stand between trips. That is the lot's start for each, until it has driven.
import { UserError } from "../../common/user-error.js";
import { type Crossing, type Heading, isSameCrossing, type Place, parsePlace, placeName } from "../world/grid.js";
import type { Lot } from "../world/lot.js";
import type { BrickController } from "./brick/brick-controller.js";
import type { LotDraft } from "./lot-draft.js";
import type { StandingView } from "./protocol.js";

export interface Standing {
  readonly start: Place;
  /** Whether the robot is known to stand on `start`. */
  readonly isOnStart: boolean;
  /** The robot has driven, so `start` is where it has got to, and no longer the lot's. */
  readonly hasDriven: boolean;
  /** The crossings between which a robot of a fleet has been stopped. */
  readonly between?: readonly Crossing[];
}

export class Standings {
  all: Standing[];

  /** Outside a fleet, only the first robot has one. */
  constructor(
    private readonly draft: LotDraft,
    private readonly bricks: Pick<BrickController, "place">,
    isFleet: boolean,
  ) {
    this.all = draft.lot.robots.slice(0, isFleet ? undefined : 1).map((_, robot) => this.onLotStart(robot, true));
  }

  get areOnStarts(): boolean {
    return this.all.every(({ isOnStart }) => isOnStart);
  }

  get hasAnyLeftStart(): boolean {
    return !this.areOnStarts || this.all.some(({ hasDriven }) => hasDriven);
  }

  /** Where a camera must not take a robot for a car. */
  get paths(): (readonly Crossing[])[] {
    return this.all.flatMap(({ start, isOnStart, between }) =>
      isOnStart ? [[start.crossing]] : between ? [between] : [],
    );
  }

  /** The lot, with each start where its robot is. */
  get lot(): Lot {
    const { lot } = this.draft;
    return { ...lot, robots: this.all.map(({ start }, it) => ({ ...lot.robots[it], start, isPlacedFreely: false })) };
  }

  view(robot: number): StandingView {
    const { start, isOnStart, hasDriven } = this.all[robot];
    return { start, isOnStart, lotStart: hasDriven ? this.draft.lot.robots[robot].start : undefined };
  }

  setOnStarts(isOnStart: boolean): void {
    this.all = this.all.map((standing) => ({ ...standing, isOnStart }));
  }

  /** Puts the simulated robots that are off their starts back on them. */
  placeStrays(): void {
    for (const [robot, { start, isOnStart }] of this.all.entries()) if (!isOnStart) this.bricks.place(start, robot);
  }

  /** A robot goes back to the lot's start, unless it `staysPut` where the lot still has a crossing. Gives whether any has. */
  reset(staysPut: boolean, isInLot: (crossing: Crossing) => boolean): boolean {
    const before = this.all;
    this.all = before.map((it, robot) =>
      staysPut && isInLot(it.start.crossing) ? it : this.onLotStart(robot, !staysPut),
    );
    return this.all.some((it, robot) => it !== before[robot]);
  }

  setStart(robot: number, text: string): void {
    const { grid, places, robots } = this.draft.lot;
    const start = parsePlace(text, grid, places);
    for (const [other, standing] of this.all.entries()) {
      const isTaken = [standing, robots[other]].some((it) => isSameCrossing(it.start.crossing, start.crossing));
      if (other !== robot && isTaken)
        throw new UserError(
          `Robot ${other + 1} has its start on ${start.crossing}. Choose another crossing, or move that robot first.`,
        );
    }
    this.draft.editRobot({ start: placeName(start), at: undefined }, robot);
    this.takeLotStart(robot, true);
  }

  /** The next trip begins where the lot has its start. `isThere` is whether the robot is known to stand there. */
  takeLotStart(robot: number, isThere: boolean): void {
    this.stand(robot, this.onLotStart(robot, isThere));
  }

  /** A robot that has driven is turned where it is, and the lot keeps its start. */
  setFacing(robot: number, heading: Heading): void {
    const standing = this.all[robot];
    const start = { ...standing.start, heading };
    if (standing.hasDriven) this.stand(robot, { ...standing, start });
    else this.setStart(robot, placeName(start));
  }

  private stand(robot: number, standing: Standing): void {
    this.all[robot] = standing;
    this.bricks.place(standing.start, robot);
  }

  private onLotStart(robot: number, isOnStart: boolean): Standing {
    return { start: this.draft.lot.robots[robot].start, isOnStart, hasDriven: false };
  }
}
