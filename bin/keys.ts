// What the keys ask of a robot. A terminal never says that a key is up, but it repeats one that is held.
import type { Key } from "node:readline";
import type { Move } from "../host/link/remote-control.js";

/** Systems wait up to about half a second before the first repeat, and under a tenth between the later ones. */
const HOLD_MS = { first: 550, repeated: 200 } as const;

const MOVES: ReadonlyMap<string | undefined, Move> = new Map([
  ["up", "forward"],
  ["w", "forward"],
  ["down", "back"],
  ["s", "back"],
  ["left", "left"],
  ["a", "left"],
  ["right", "right"],
  ["d", "right"],
]);

export class Keys {
  private move: Move | undefined;
  private untilMs: number = 0;
  private isQuitting: boolean = false;
  private hasEnded: boolean = false;

  constructor(private readonly now: () => number) {}

  /** Any other key stops the robot. */
  press({ name, ctrl }: Key): void {
    this.isQuitting ||= name === "q" || name === "escape" || (ctrl === true && ["c", "d", "z"].includes(name ?? ""));
    const move = MOVES.get(name);
    this.untilMs = this.now() + (move === this.requestedMove() ? HOLD_MS.repeated : HOLD_MS.first);
    this.move = move;
  }

  /** No more keys will come. */
  end(): void {
    this.hasEnded = true;
  }

  requestedMove(): Move | "quit" | undefined {
    const move = this.now() < this.untilMs ? this.move : undefined;
    return this.isQuitting || (this.hasEnded && !move) ? "quit" : move;
  }
}
