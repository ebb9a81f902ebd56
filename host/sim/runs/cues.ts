// What `--at` makes happen during a run.
import type { Engine } from "../engine.js";

export interface InputChange {
  readonly atMs: number;
  /** 1, 2 or 3. */
  readonly input: number;
  readonly raw: number;
}

/** Every brick hears it, however far away it is. */
export interface HeardMessage {
  readonly atMs: number;
  readonly message: number;
}

export type Cue = InputChange | HeardMessage;

/** Carries out each at its time. */
export function scheduleCues(engine: Engine, cues: readonly Cue[], onCue?: (cue: Cue) => void): void {
  const pending = cues.toSorted((a, b) => a.atMs - b.atMs);
  const carryOut = (): void => {
    while (pending.length > 0 && pending[0].atMs <= engine.nowMs) {
      const [cue] = pending.splice(0, 1);
      if ("input" in cue) engine.bricks[0].setInput(cue.input - 1, cue.raw);
      else for (const { machine } of engine.bricks) if (machine?.switchedOn) machine.receiveMessage(cue.message);
      onCue?.(cue);
    }
    if (pending.length === 0) engine.watchers.delete(carryOut);
  };
  engine.watchers.add(carryOut);
  carryOut();
}
