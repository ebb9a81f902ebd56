import { task } from "rcxc/robot";

/** One thing that a robot does, and when it wants to. */
export interface Behaviour {
  /** Whether it wants control. This is asked over and over, so it must not wait. Without it, it always does. */
  readonly when?: () => boolean;
  /** What it does. It runs to its end, unless a behaviour earlier in the list wants control. */
  readonly run: () => void;
}

/**
 * Gives control to the first behaviour in the list that wants it, for ever. One that is overridden is abandoned wherever
 * it is. `wheels`, a drive base or a motor, is braked whenever control changes hands. Call it from the main program.
 */
export function behaviours(wheels: { brake(): void }, list: readonly Behaviour[]): void {
  const nobody = list.length;
  let active = nobody;
  let isRunning = false;

  const runner = task(() => {
    const chosen = active;
    for (const [rank, behaviour] of list.entries()) {
      if (rank === chosen) behaviour.run();
    }
    isRunning = false;
  });

  function firstThatWants(): number {
    for (const [rank, { when }] of list.entries()) {
      if (when === undefined || when()) return rank;
    }
    return nobody;
  }

  while (true) {
    // This is read first, so that a behaviour that has ended never starts again on an answer from before its end.
    const wasRunning = isRunning;
    const wanted = firstThatWants();
    if (wasRunning && wanted >= active) continue;
    runner.stop();
    if (wanted !== active) wheels.brake();
    active = wanted;
    isRunning = wanted !== nobody;
    if (wanted !== nobody) runner.start();
  }
}
