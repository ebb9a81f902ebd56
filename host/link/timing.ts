// What a link learns about when replies come.

/** Beyond the time on the wire: for the brick to think, and for adapters and operating systems that dawdle. */
const SLACK_MS = { least: 80, usual: 450, most: 2000 } as const;
/** On a link that loses bytes, only one attempt in this many waits for longer than replies have been seen to take. */
const PATIENT_EVERY = 3;
/** So many replies in a row that come too soon show a tower with no pace of its own, such as an emulator. */
const PACE_VOTES = 4;
/** How much of the worst lateness so far is still expected after each reply. */
const MEMORY = 0.9;

export class ReplyTiming {
  private worstLatenessMs: number = 0;
  private paceVotes: number = 0;

  /** Whether bytes take their time, so that a reply that comes too soon must be to an earlier request. */
  get isPaced(): boolean {
    return this.paceVotes > 0;
  }

  /** `attempt` counts from 0. */
  slackMs(attempt: number, isLossy: boolean): number {
    const learnt = Math.min(SLACK_MS.least + 2 * this.worstLatenessMs, SLACK_MS.most);
    return isLossy && (attempt + 1) % PATIENT_EVERY !== 0 ? learnt : Math.max(learnt, SLACK_MS.usual);
  }

  noteLateness(ms: number): void {
    this.worstLatenessMs = Math.max(this.worstLatenessMs * MEMORY, ms);
  }

  notePace(tookItsTime: boolean): void {
    this.paceVotes = Math.max(0, Math.min(this.paceVotes + (tookItsTime ? 1 : -1), PACE_VOTES));
  }
}
