// Firmware 2.0's sixteen events. Bands, presses and messages were measured; clicks and calibration follow the documents.
import { MAX_INT, MIN_INT, TICK_MS, wrap16 } from "../../../compiler/bytecode/machine.js";
import { EventType } from "../../../compiler/bytecode/settings.js";
import type { Input } from "./inputs.js";
import type { Machine } from "./machine.js";

const Band = { low: 0, normal: 1, high: 2, unknown: 3 } as const;

export class EventSlot {
  upper: number = MAX_INT;
  lower: number = MIN_INT;
  hysteresis: number = 0;
  clickTicks: number = 0;
  clicks: number = 0;
  band: number = Band.unknown;
  input: number = 0;
  private type: number = EventType.none;
  private last: number | undefined;
  private leftLowMs: number | undefined;
  private reachedHigh: boolean = false;
  private lastClickMs: number | undefined;

  get active(): boolean {
    return this.type !== EventType.none;
  }

  configure(input: number, type: number): void {
    this.input = input;
    this.type = type;
    this.band = Band.unknown;
    this.last = this.leftLowMs = this.lastClickMs = undefined;
  }

  remove(): void {
    this.configure(0, EventType.none);
  }

  /** Sets the thresholds as percentages around the present reading. */
  calibrate(value: number, upper: number, lower: number, hysteresis: number): void {
    const share = (percent: number): number => Math.trunc((value * percent) / 100);
    this.upper = wrap16(value + share(upper));
    this.lower = wrap16(value - share(lower));
    this.hysteresis = wrap16(share(hysteresis));
  }

  /** True if the event fires. */
  check({ inputs, messageArrived, nowMs }: Machine, valueAt: (input: number) => number): boolean {
    const sensor: Input | undefined = inputs[this.input];
    switch (this.type) {
      case EventType.pressed:
      case EventType.released:
        return this.changed(sensor?.boolean) && this.last === (this.type === EventType.pressed ? 1 : 0);
      case EventType.pulse:
        return this.changed(sensor?.totals.pulses);
      case EventType.edge:
        return this.changed(sensor?.totals.edges);
      case EventType.fastChange:
        return this.changed(sensor?.totals.fastMoves);
      case EventType.message:
        return messageArrived;
      default:
        return this.checkBands(valueAt(this.input), nowMs);
    }
  }

  private changed(value: number | undefined): boolean {
    const { last } = this;
    this.last = value;
    return last !== undefined && last !== value;
  }

  private checkBands(value: number, nowMs: number): boolean {
    const before = this.band;
    this.band = this.bandOf(value);
    if (this.band === before) return false;
    if (this.type === EventType.click || this.type === EventType.doubleClick) return this.checkClick(before, nowMs);
    return this.type === EventType.low + this.band;
  }

  private bandOf(value: number): number {
    if (this.band === Band.high && value > this.upper - this.hysteresis) return Band.high;
    if (this.band === Band.low && value < this.lower + this.hysteresis) return Band.low;
    if (value > this.upper) return Band.high;
    return value < this.lower ? Band.low : Band.normal;
  }

  /** A click is low, high and low again within the click time. */
  private checkClick(before: number, nowMs: number): boolean {
    if (before === Band.low) {
      this.leftLowMs = nowMs;
      this.reachedHigh = false;
    }
    if (this.band === Band.high) this.reachedHigh = true;
    const { leftLowMs, lastClickMs } = this;
    const limitMs = this.clickTicks * TICK_MS;
    if (this.band !== Band.low || !this.reachedHigh || leftLowMs === undefined) return false;
    if (nowMs - leftLowMs > limitMs) return false;
    this.clicks = wrap16(this.clicks + 1);
    const double = lastClickMs !== undefined && leftLowMs - lastClickMs <= limitMs;
    this.lastClickMs = double ? undefined : nowMs;
    return this.type === EventType.click || double;
  }
}
