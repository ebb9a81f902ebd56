// The air between towers and bricks: 2400 baud, half duplex, and no addresses.
import { BYTE_MS } from "../link/frame.js";

/** Times are sums of fractions, so two that should be equal may differ by this much. */
const ROUNDING_MS = 1e-6;

interface TimedByte {
  readonly byte: number;
  readonly endMs: number;
}

/** Puts bytes on the air one after another, at the wire's pace. */
export class Transmitter {
  busyUntilMs: number = 0;
  private readonly queue: TimedByte[] = [];
  private lastSent: TimedByte | undefined;

  send(bytes: Iterable<number>, nowMs: number): void {
    for (const byte of bytes) {
      this.busyUntilMs = Math.max(this.busyUntilMs, nowMs) + BYTE_MS;
      this.queue.push({ byte, endMs: this.busyUntilMs });
    }
  }

  takeFinished(nowMs: number): TimedByte | undefined {
    if (this.queue.length === 0 || this.queue[0].endMs > nowMs) return undefined;
    this.lastSent = this.queue.shift();
    return this.lastSent;
  }

  /** Whether this transmitter was shining during a byte that ended at `endMs`. */
  overlaps(endMs: number): boolean {
    const near = (own: TimedByte | undefined): boolean =>
      own !== undefined && Math.abs(own.endMs - endMs) < BYTE_MS - ROUNDING_MS;
    return near(this.lastSent) || near(this.queue[0]);
  }
}

export interface Station {
  readonly transmitter: Transmitter;
  /** A serial tower hears its own bytes. A brick is deaf while it sends. */
  readonly hearsItself: boolean;
  /** What becomes of one of its bytes on the way to the others. Nothing, if it is lost. */
  asOthersHear?(byte: number, atMs: number): number | undefined;
  receive(byte: number, atMs: number, isOwn: boolean): void;
}

/** Delivers the bytes that have ended by now. Light is a 0 bit, so bytes that overlap arrive as all light. */
export function propagate(stations: readonly Station[], nowMs: number): void {
  for (const sender of stations) {
    const sent = sender.transmitter.takeFinished(nowMs);
    if (!sent) continue;
    const others = stations.filter((station) => station !== sender && station.transmitter.overlaps(sent.endMs));
    const shone = others.length > 0 ? 0 : sent.byte;
    const arrived = sender.asOthersHear ? sender.asOthersHear(shone, sent.endMs) : shone;
    for (const station of stations) {
      const isOwn = station === sender;
      const byte = isOwn ? shone : arrived;
      const sending = isOwn || others.includes(station);
      if (byte !== undefined && (station.hearsItself || !sending)) station.receive(byte, sent.endMs, isOwn);
    }
  }
}
