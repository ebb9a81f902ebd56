// The air between towers and bricks: 2400 baud, half duplex, and no addresses.
import { BYTE_MS } from "../protocol/frame.js";
import type { LimitedRange } from "./infrared-range.js";

/** Times are sums of fractions, so two that should be equal may differ by this much. */
const ROUNDING_MS = 1e-6;

interface TimedByte {
  readonly byte: number;
  readonly endMs: number;
}

/** Puts bytes on the air one after another, at the wire's pace. */
export class Transmitter {
  busyUntilMs: number = 0;
  /** Called when it is given bytes. */
  onSend: (() => void) | undefined;
  private readonly queue: TimedByte[] = [];
  private lastSent: TimedByte | undefined;

  send(bytes: Iterable<number>, nowMs: number): void {
    for (const byte of bytes) {
      this.busyUntilMs = Math.max(this.busyUntilMs, nowMs) + BYTE_MS;
      this.queue.push({ byte, endMs: this.busyUntilMs });
    }
    this.onSend?.();
  }

  get isIdle(): boolean {
    return this.queue.length === 0;
  }

  takeFinished(nowMs: number): TimedByte | undefined {
    if (this.queue.length === 0 || this.queue[0].endMs > nowMs) return undefined;
    this.lastSent = this.queue.shift();
    return this.lastSent;
  }

  /** Whether this transmitter was shining during a byte that ended at `endMs`. */
  overlaps(endMs: number): boolean {
    if (this.busyUntilMs <= endMs - BYTE_MS) return false;
    const near = (own: TimedByte | undefined): boolean =>
      own !== undefined && Math.abs(own.endMs - endMs) < BYTE_MS - ROUNDING_MS;
    return near(this.lastSent) || near(this.queue[0]);
  }
}

export interface Transceiver {
  readonly transmitter: Transmitter;
  /** A serial tower hears its own bytes. A brick is deaf while it sends. */
  readonly receivesOwnBytes: boolean;
  /** What becomes of one of its bytes on the way to the others. Nothing, if it is lost. */
  applyFaults?(byte: number, atMs: number): number | undefined;
  receive(byte: number, atMs: number, isOwn: boolean): void;
}

/** Carries bytes between stations. It looks only at those that are sending, so a silent crowd costs nothing. */
export class InfraredMedium {
  /** The numbers of the stations that have bytes to send, in order. */
  private readonly senders: number[] = [];

  constructor(
    private readonly stations: readonly Transceiver[],
    private readonly range?: LimitedRange,
  ) {
    for (const [number, { transmitter }] of stations.entries()) {
      transmitter.onSend = (): void => {
        const after = this.senders.findLastIndex((other) => other <= number);
        if (after < 0 || this.senders[after] !== number) this.senders.splice(after + 1, 0, number);
      };
      if (!transmitter.isIdle) transmitter.onSend();
    }
  }

  /** Delivers the bytes that have ended by now. */
  propagate(nowMs: number): void {
    const { senders, stations } = this;
    for (let index = 0; index < senders.length; index++) {
      const sender = stations[senders[index]];
      const sent = sender.transmitter.takeFinished(nowMs);
      if (sent) this.deliver(sender, sent);
      if (sender.transmitter.isIdle) senders.splice(index--, 1);
    }
  }

  /** Light is a 0 bit, so bytes that overlap arrive as all light. */
  private deliver(sender: Transceiver, { byte, endMs }: TimedByte): void {
    const { stations, range } = this;
    const around = range?.around(sender) ?? stations;
    const isColliding = (station: Transceiver): boolean => station !== sender && station.transmitter.overlaps(endMs);
    const colliders = around.filter(isColliding);
    const carried = sender.applyFaults?.(colliders.length > 0 ? 0 : byte, endMs);
    for (const station of around) {
      const isOwn = station === sender;
      if (!station.receivesOwnBytes && (isOwn || isColliding(station))) continue;
      if (range && !range.connects(sender, station)) continue;
      const isJammed = colliders.some((collider) => !range || range.connects(collider, station));
      const arrived = sender.applyFaults && !isOwn ? carried : isJammed ? 0 : byte;
      if (arrived !== undefined) station.receive(arrived, endMs, isOwn);
    }
  }
}
