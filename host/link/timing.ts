// What a link learns about how long replies take.

/** Beyond the time on the wire: for the brick to think, and for adapters and operating systems that dawdle. */
const SLACK_MS = { least: 80, usual: 450, most: 2000 } as const;
/** On a link that loses bytes, only one attempt in this many waits for longer than replies have been seen to take. */
const PATIENT_EVERY = 3;
/** How much of the worst lateness so far is still expected after each reply. */
const MEMORY = 0.9;

export class ReplyTiming {
  private worstLatenessMs: number = 0;

  /** `attempt` counts from 1. */
  slackMs(attempt: number, isLossy: boolean): number {
    const patience = attempt % PATIENT_EVERY === 0 ? attempt / PATIENT_EVERY : Number(!isLossy);
    return Math.min(Math.max(SLACK_MS.least + 2 * this.worstLatenessMs, patience * SLACK_MS.usual), SLACK_MS.most);
  }

  noteLateness(ms: number): void {
    this.worstLatenessMs = Math.max(this.worstLatenessMs * MEMORY, ms);
  }
}
