// Driving from the page. It must keep repeating its request, so a tab that closes or hangs stops the robot.

import { MAX_POWER } from "../../compiler/bytecode/machine.js";
import type { ConnectedBrick } from "../link/connected-brick.js";
import { driveFreely, type Move } from "../link/remote-control.js";

const REQUEST_MS = 500;
/** After so long with no request, the brick is free for other jobs again. */
const LINGER_MS = 2000;

export class FreeDriving {
  /** The brick has stopped what it was doing, which can take a second or two, and follows the requests. */
  isInControl: boolean = false;
  private move: Move | undefined;
  private requestedMs: number = 0;

  constructor(private readonly now: () => number = () => performance.now()) {}

  request(move: Move | undefined): void {
    this.move = move;
    if (move) this.requestedMs = this.now();
  }

  drive(brick: ConnectedBrick, wheels: readonly [string, string], signal: AbortSignal): Promise<void> {
    const requestedMove = (): Move | "quit" | undefined => {
      const ageMs = this.now() - this.requestedMs;
      if (signal.aborted || ageMs > LINGER_MS) return "quit";
      return ageMs > REQUEST_MS ? undefined : this.move;
    };
    const onMove = (): void => {
      this.isInControl = true;
    };
    return driveFreely(brick, { wheels, power: MAX_POWER, nextMove: requestedMove, onMove }).finally(() => {
      this.isInControl = false;
    });
  }
}
