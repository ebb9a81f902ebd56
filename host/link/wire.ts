// Single attempts: putting a frame on the wire, and picking its reply out of echoes, noise and replies to other requests.
//
// A reply names only its request's opcode byte, which every second request may share. So a reply that could belong to an
// earlier request is accepted only once a repeat, which the brick answers from its reply cache, has brought the same.
import { concatBytes, equalBytes, indexOfBytes } from "../../common/bytes.js";
import { BYTE_MS, findMessage, frame, frameLength } from "../protocol/frame.js";
import { ReplyTiming } from "./timing.js";
import { listen, type Transport } from "./transport.js";

/** A brick is said to be deaf for 30 ms after its reply. That is unverified, so a request waits only after a failure. */
const TURNAROUND_MS = 35;
/** An overdue attempt goes on while bytes come within `gapMs` of each other, for up to `times` its expected length. */
const OVERTIME = { gapMs: 80, times: 6 } as const;
/** A failure caps `cleanBytes` at this before it halves it. */
const MAX_CLEAN_BYTES = 800;
/** A reply is early if it is in before this share of its request can have left the tower. */
const EARLY_SHARE = 0.75;
/** Stale replies to this many earlier exchanges are recognised. */
const REMEMBERED_EXCHANGES = 3;
/** After each stale reply, this many exchanges need their replies confirmed. */
const CONFIRMED_AFTER_STALE = 20;

/** Whether the tower receives its own bytes. That is `unknown` until a brick has answered. */
export type Echo = "unknown" | "present" | "absent";

/** A request, and how its attempts have gone. */
export interface Exchange {
  readonly sent: Uint8Array;
  readonly replyOpcodeByte: number;
  readonly replyLengths: readonly number[];
  /** The time of the request and its reply on the wire, and of the brick's processing. */
  readonly expectedMs: number;
  /** For each attempt that did not end the exchange, all that it received. */
  readonly received: Uint8Array[];
  lastSentMs?: number;
  /** A payload that a repeat has yet to confirm. */
  unconfirmed?: readonly number[];
}

export type Attempt =
  { readonly kind: "accepted" | "unconfirmed"; readonly payload: number[] } | { readonly kind: "timeout" };

/** All that an attempt received, and the payloads in it of a reply that came on time and of one that came early. */
interface Reception {
  readonly bytes: Uint8Array;
  readonly onTime?: number[];
  readonly early?: number[];
}

export class Wire {
  echo: Echo = "unknown";
  /** The attempts that have brought no reply, since a brick first answered. */
  failures: number = 0;
  /** An estimate of the bytes between failures. Each success adds its bytes, and each failure halves it. */
  cleanBytes: number = Number.POSITIVE_INFINITY;
  /**
   * At `baudRate`, an early reply may be stale and needs confirming. An emulator is `instant`, which is assumed until the
   * first reply comes on time or a stale one is seen, and again once an exchange's first two replies agree and are early.
   */
  private pace: "instant" | "baudRate" = "instant";
  /** While this is above 0, every reply needs confirming. */
  private exchangesToConfirm: number = 0;
  /** The present one is the last. */
  private exchanges: readonly Exchange[] = [];
  private lastReplyMs: number = Number.NEGATIVE_INFINITY;
  private readonly timing = new ReplyTiming();

  constructor(private readonly transport: Transport) {}

  begin(message: readonly number[], replyLengths: readonly number[], processingMs: number = 0): Exchange {
    const sent = frame(message);
    const expectedMs = (sent.length + frameLength(1 + Math.max(...replyLengths))) * BYTE_MS + processingMs;
    const exchange = { sent, replyOpcodeByte: message[0] ^ 0xff, replyLengths, expectedMs, received: [] };
    this.exchanges = [...this.exchanges.slice(-REMEMBERED_EXCHANGES), exchange];
    this.exchangesToConfirm = Math.max(0, this.exchangesToConfirm - 1);
    return exchange;
  }

  /** For a message that gets no reply. Returns when the frame has left, and a brick has had time to act on it. */
  async send(message: readonly number[]): Promise<void> {
    const { transport } = this;
    const sent = frame(message);
    await listen(transport, this.lastReplyMs + TURNAROUND_MS - transport.now());
    const endMs = transport.now() + sent.length * BYTE_MS + TURNAROUND_MS;
    await transport.write(sent);
    await listen(transport, endMs - transport.now());
  }

  async attempt(exchange: Exchange): Promise<Attempt> {
    const quietMs = this.failures > 0 ? this.lastReplyMs + TURNAROUND_MS - this.transport.now() : 0;
    const before = await listen(this.transport, quietMs);
    const reception = await this.transceive(exchange);
    if (this.hasStaleReply(exchange, before, reception)) {
      this.exchangesToConfirm += CONFIRMED_AFTER_STALE;
      this.pace = "baudRate";
    }

    const payload = reception.onTime ?? reception.early;
    if (payload && this.isAcceptable(exchange, payload, reception)) {
      this.noteSuccess(exchange, payload, reception);
      return { kind: "accepted", payload };
    }
    exchange.received.push(reception.bytes);
    if (payload) {
      exchange.unconfirmed = payload;
      return { kind: "unconfirmed", payload };
    }
    if (this.echo !== "unknown") {
      this.failures++;
      this.cleanBytes = Math.min(this.cleanBytes, MAX_CLEAN_BYTES) / 2;
    }
    return { kind: "timeout" };
  }

  /** Sends the request, and receives until its reply is in or overdue. */
  private async transceive(exchange: Exchange): Promise<Reception> {
    const { transport, timing } = this;
    const { sent, replyOpcodeByte, replyLengths, expectedMs, received, lastSentMs } = exchange;
    const sentMs = transport.now();
    exchange.lastSentMs = sentMs;
    await transport.write(sent);
    const dueMs = (): number => sentMs + expectedMs + timing.slackMs(received.length + 1, this.failures > 0);
    let bytes: Uint8Array = new Uint8Array();
    let searchFrom = 0;
    let lastByteMs = 0;
    let early: number[] | undefined;
    const deadline = (): number =>
      Math.max(dueMs(), Math.min(lastByteMs + OVERTIME.gapMs, dueMs() + OVERTIME.times * expectedMs));

    do {
      const more = await transport.read(Math.max(0, deadline() - transport.now()));
      if (more.length === 0) continue;
      bytes = concatBytes([bytes, more]);
      lastByteMs = transport.now();
      const reply = findMessage(bytes.subarray(searchFrom), replyOpcodeByte, replyLengths);
      if (!reply) continue;
      searchFrom += reply.end;
      const replyBytes = bytes.subarray(searchFrom - 2 * (reply.payload.length + 2), searchFrom);
      // A request can spell its own reply, which then comes back in its echo.
      if (this.echo === "present" && searchFrom <= sent.length && indexOfBytes(sent, replyBytes) >= 0) continue;
      this.lastReplyMs = lastByteMs;
      if (lastByteMs - sentMs >= EARLY_SHARE * sent.length * BYTE_MS) {
        timing.noteLateness(lastByteMs - sentMs - expectedMs);
        return { bytes, onTime: reply.payload, early };
      }
      early = reply.payload;
      if (this.pace === "instant") break;
      // It may be the reply to the last attempt, on a link that is slower than was thought.
      if (lastSentMs !== undefined && !exchange.unconfirmed) timing.noteLateness(lastByteMs - lastSentMs - expectedMs);
    } while (transport.now() < deadline());
    return { bytes, early };
  }

  /** A reply is stale if it has an earlier exchange's opcode byte, or is early and comes with another or after a timeout. */
  private hasStaleReply(present: Exchange, before: Uint8Array, { bytes, onTime, early }: Reception): boolean {
    const followsTimeout = present.received.length > 0 && !present.unconfirmed && this.pace === "baudRate";
    if (early && (onTime || followsTimeout)) return true;
    const all = concatBytes([before, bytes]);
    return this.exchanges.some(
      ({ replyOpcodeByte, replyLengths }) =>
        replyOpcodeByte !== present.replyOpcodeByte && findMessage(all, replyOpcodeByte, replyLengths),
    );
  }

  private isAcceptable({ unconfirmed }: Exchange, payload: readonly number[], { onTime }: Reception): boolean {
    if (unconfirmed && equalBytes(payload, unconfirmed)) return true;
    return this.exchangesToConfirm === 0 && (onTime !== undefined || this.pace === "instant");
  }

  private noteSuccess({ sent, received }: Exchange, payload: readonly number[], { bytes, onTime }: Reception): void {
    if (onTime && this.echo === "unknown") this.pace = "baudRate";
    if (!onTime && received.length === 1) this.pace = "instant";
    if (this.echo !== "present") this.echo = indexOfBytes(bytes, sent) >= 0 ? "present" : "absent";
    this.cleanBytes += sent.length + frameLength(1 + payload.length);
  }
}
