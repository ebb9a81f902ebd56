// What a link learns about how long replies take.

/** The wait beyond the time on the wire, for the brick's processing and the latency of adapters and operating systems. */
const SLACK_MS = { min: 80, usual: 450, max: 2000 } as const;
/** On a link that loses bytes, only one attempt in this many waits for longer than replies have been seen to take. */
const LONG_WAIT_EVERY = 5;
/** How much of the worst lateness so far is still expected after each reply. */
const DECAY = 0.9;

export class ReplyTiming {
  private worstLatenessMs: number = 0;

  /** `attempt` counts from 1. */
  slackMs(attempt: number, isLossy: boolean): number {
    const backOff = attempt % LONG_WAIT_EVERY === 0 ? attempt / LONG_WAIT_EVERY : Number(!isLossy);
    return Math.min(Math.max(SLACK_MS.min + 2 * this.worstLatenessMs, backOff * SLACK_MS.usual), SLACK_MS.max);
  }

  noteLateness(ms: number): void {
    this.worstLatenessMs = Math.max(this.worstLatenessMs * DECAY, ms);
  }
}
