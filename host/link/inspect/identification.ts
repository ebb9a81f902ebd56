// Keeps up with which build a brick holds, since it may be given another, or be swapped, while it is watched.
import type { ConnectedBrick } from "../connected-brick.js";
import { hasStarted, type Identified } from "./identify.js";

/** Looking again takes at most this share of the time. */
const LOOKING_SHARE = 0.1;
/** So many unanswered attempts are more than a poor link gives between two looks. */
const SILENT_ATTEMPTS = 10;

interface Look<Found> {
  readonly found: Found | undefined;
  readonly slot: number;
  readonly failures: number;
  readonly nextMs: number;
}

export class Identification<Found extends Identified = Identified> {
  private last: Look<Found> | undefined;

  constructor(
    private readonly brick: ConnectedBrick,
    private readonly identify: (signal?: AbortSignal) => Promise<Found | undefined>,
  ) {}

  /** Whether the last look found nothing. */
  get isMissing(): boolean {
    return this.last !== undefined && !this.last.found;
  }

  forget(): void {
    this.last = undefined;
  }

  /** `slot` is the selected one. */
  async current(slot: number, signal?: AbortSignal): Promise<Found | undefined> {
    const { brick, last } = this;
    const startMs = brick.now();
    const wasSilent = last !== undefined && brick.link.wire.failures - last.failures >= SILENT_ATTEMPTS;
    if (last?.slot === slot && startMs < last.nextMs && !wasSilent) {
      this.last = { ...last, failures: brick.link.wire.failures };
      return last.found;
    }
    // No name is shown until the program starts, and a stamp's answer could overwrite the fingerprint as it does.
    if (last?.slot === slot && last.found && !(await hasStarted(brick, last.found.program, { signal })))
      return last.found;
    const found = await this.identify(signal);
    const nextMs = startMs + (brick.now() - startMs) / LOOKING_SHARE;
    this.last = { found, slot, failures: brick.link.wire.failures, nextMs };
    return found;
  }
}
