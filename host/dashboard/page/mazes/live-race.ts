// A race of walkers that starts slowly enough to follow, and speeds up so that the longest takes under a minute.
import { DEFAULT_CAP, MazeRace, type Standing } from "../../../lab/mazes/race.js";

export const FRAME_MS = 40;
/** Each frame adds this share of the steps so far. */
const SHARE_A_FRAME = 0.015;
/** The steps of all walkers in a frame, so that the page stays responsive. */
const MOST_WORK = 3_000_000;

export class LiveRace extends MazeRace {
  readonly history: { readonly steps: number; readonly standings: readonly Standing[] }[] = [];

  get isOver(): boolean {
    return this.steps >= DEFAULT_CAP || this.standings.every(({ left }) => left === 0);
  }

  nextFrame(): void {
    // Walkers that make no random choice cost next to nothing, once their cycle is found.
    const busy = this.standings.find(({ kind }) => kind === "random-left")?.left ?? 0;
    const steps = Math.min(Math.ceil(this.steps * SHARE_A_FRAME) || 1, Math.ceil(MOST_WORK / (busy + 1)));
    this.advance(Math.min(steps, DEFAULT_CAP - this.steps));
    this.history.push({ steps: this.steps, standings: this.standings });
  }
}
