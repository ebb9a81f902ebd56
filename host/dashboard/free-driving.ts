// Driving from the page. It must keep repeating its wish, so a tab that closes or hangs stops the robot.

import { MAX_POWER } from "../../compiler/bytecode/machine.js";
import type { ConnectedBrick } from "../link/connected-brick.js";
import { driveFreely, type Move } from "../link/remote-control.js";

export const FREE_DRIVING = "Driving by hand";
const WISH_MS = 500;
/** After so long with no wish, the brick is free for other jobs again. */
const LINGER_MS = 2000;

export class FreeDriving {
  /** The brick has stopped what it was doing, which can take a second or two, and heeds the wishes. */
  isInControl: boolean = false;
  private move: Move | undefined;
  private wishedMs: number = 0;

  constructor(private readonly now: () => number = () => performance.now()) {}

  wish(move: Move | undefined): void {
    this.move = move;
    if (move) this.wishedMs = this.now();
  }

  drive(brick: ConnectedBrick, wheels: readonly [string, string], signal: AbortSignal): Promise<void> {
    const wish = (): Move | "quit" | undefined => {
      const ageMs = this.now() - this.wishedMs;
      if (signal.aborted || ageMs > LINGER_MS) return "quit";
      return ageMs > WISH_MS ? undefined : this.move;
    };
    const onMove = (): void => {
      this.isInControl = true;
    };
    return driveFreely(brick, { wheels, power: MAX_POWER, wish, onMove }).finally(() => {
      this.isInControl = false;
    });
  }
}
