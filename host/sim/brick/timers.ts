import { MAX_INT, TICK_MS, TIMER_COUNT, wrap16 } from "../../../compiler/bytecode/machine.js";

const TENTH_MS = 100;
const MINUTE_MS = 60_000;
const DAY_MINUTES = 24 * 60;

/** The four timers and the watch. All count ticks of one free-running clock, which setting them does not restart. */
export class Timers {
  private readonly zeroTicks: number[] = new Array<number>(TIMER_COUNT).fill(0);
  private watchZeroMs: number = 0;

  constructor(private readonly now: () => number) {}

  tenths(timer: number): number {
    return (Math.floor(this.now() / TENTH_MS) - this.zeroTicks[timer]) & MAX_INT;
  }

  hundredths(timer: number): number {
    return wrap16(this.tenths(timer) * 10 + (Math.floor(this.now() / TICK_MS) % 10));
  }

  set(timer: number, tenths: number): void {
    if (timer < TIMER_COUNT) this.zeroTicks[timer] = Math.floor(this.now() / TENTH_MS) - tenths;
  }

  watchMinutes(): number {
    return Math.floor((this.now() - this.watchZeroMs) / MINUTE_MS) % DAY_MINUTES;
  }

  setWatch(minutes: number): void {
    this.watchZeroMs = this.now() - (minutes & MAX_INT) * MINUTE_MS;
  }

  /** When a wait of `ticks` ends: after between `ticks` - 1 and `ticks` periods. */
  endOfWait(ticks: number): number {
    return (Math.floor(this.now() / TICK_MS) + ticks) * TICK_MS;
  }
}
