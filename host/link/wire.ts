// Single attempts: putting a frame on the wire, and picking its reply out of echoes, noise and replies to other requests.
//
// A reply tells only its request's opcode byte, which every second request may share. So where one could be to an earlier
// request, it counts only when a repeat, which the brick answers from memory, has brought the same.
import { BYTE_MS, findMessage, frame, frameLength } from "../protocol/frame.js";
import { ReplyTiming } from "./timing.js";
import { listen, type Transport } from "./transport.js";

/** A brick is said to be deaf for 30 ms after its reply. That is unverified, so a request heeds it only after a failure. */
const QUIET_MS = 35;
/** An attempt goes on while bytes keep coming with shorter gaps, for up to so many times its length on the wire. */
const TRICKLE = { gapMs: 80, times: 6 } as const;
/** However long the link has been good, it counts for no more than this after a failure. */
const MOST_CLEAN_BYTES = 800;
/** A reply that is in before this share of its request can have left is too soon. */
const SOONEST_SHARE = 0.75;
/** Replies to this many earlier exchanges are recognised. Each one that turns up makes so many later ones doubtful. */
const STALE = { remembered: 3, doubted: 20 } as const;

/** A request, and how its attempts have gone. */
export interface Exchange {
  readonly sent: Buffer;
  readonly replyOpcodeByte: number;
  readonly replyLengths: readonly number[];
  /** Of the request and its reply, and what the brick may need in between. */
  readonly expectedMs: number;
  /** All that came in during each attempt that did not end the exchange. */
  readonly hearings: Buffer[];
  sentMs?: number;
  /** A payload that a repeat has yet to confirm. */
  doubtful?: readonly number[];
}

interface Hearing {
  readonly bytes: Buffer;
  /** The payloads of a reply that took its time, and of one that did not. */
  readonly timely?: number[];
  readonly tooSoon?: number[];
}

export class Wire {
  /** Whether the tower hears itself. Unknown until a brick has answered. */
  echoes: boolean | undefined;
  /** The attempts that have brought no reply, since a brick first answered. */
  failures: number = 0;
  /** Grows by the bytes of each exchange that succeeds, and is halved by each failure. */
  cleanBytes: number = Number.POSITIVE_INFINITY;
  private readonly timing = new ReplyTiming();
  /** The present one is the last. */
  private exchanges: readonly Exchange[] = [];
  private doubtedExchanges: number = 0;
  /** An emulator may answer sooner than any wire could. The first reply shows that, or two in a row that agree. */
  private isUnpaced: boolean = true;
  private repliedMs: number = Number.NEGATIVE_INFINITY;

  constructor(private readonly transport: Transport) {}

  begin(message: readonly number[], replyLengths: readonly number[], thinkingMs: number = 0): Exchange {
    const sent = Buffer.from(frame(message));
    const expectedMs = (sent.length + frameLength(1 + Math.max(...replyLengths))) * BYTE_MS + thinkingMs;
    const exchange = { sent, replyOpcodeByte: message[0] ^ 0xff, replyLengths, expectedMs, hearings: [] };
    this.exchanges = [...this.exchanges.slice(-STALE.remembered), exchange];
    this.doubtedExchanges = Math.max(0, this.doubtedExchanges - 1);
    return exchange;
  }

  /** Returns when the frame has left, and a brick has had time to act on it and to give any reply, which is ignored. */
  async send(message: readonly number[], replyLength?: number): Promise<void> {
    const { transport } = this;
    const sent = frame(message);
    await listen(transport, this.repliedMs + QUIET_MS - transport.now());
    const bytes = sent.length + (replyLength === undefined ? 0 : frameLength(1 + replyLength));
    const endMs = transport.now() + bytes * BYTE_MS + QUIET_MS;
    await transport.write(sent);
    await listen(transport, endMs - transport.now());
  }

  /** Gives the reply's payload, if it has come and is beyond doubt. */
  async attempt(exchange: Exchange): Promise<number[] | undefined> {
    const before = await listen(this.transport, this.failures > 0 ? QUIET_MS : 0);
    const { bytes, timely, tooSoon } = await this.hear(exchange);
    const followsSilence = exchange.hearings.length > 0 && !exchange.doubtful && !this.isUnpaced;
    if ((tooSoon && (timely || followsSilence)) || this.hasStaleReply(Buffer.concat([before, bytes]), exchange)) {
      this.doubtedExchanges += STALE.doubted;
      this.isUnpaced = false;
    }

    const payload = timely ?? tooSoon;
    if (!payload) {
      if (this.echoes !== undefined)
        [this.failures, this.cleanBytes] = [this.failures + 1, Math.min(this.cleanBytes, MOST_CLEAN_BYTES) / 2];
    } else if (
      `${payload}` === exchange.doubtful?.join() ||
      (this.doubtedExchanges === 0 && (timely || this.isUnpaced))
    ) {
      if (!timely || this.echoes === undefined)
        this.isUnpaced = !timely && (this.isUnpaced || exchange.hearings.length === 1);
      this.echoes ||= bytes.includes(exchange.sent);
      this.cleanBytes += exchange.sent.length + frameLength(1 + payload.length);
      return payload;
    }
    exchange.doubtful = payload ?? exchange.doubtful;
    exchange.hearings.push(bytes);
    return undefined;
  }

  /** Sends the request, and listens until its reply is in or overdue. */
  private async hear(exchange: Exchange): Promise<Hearing> {
    const { transport, timing } = this;
    const { sent, replyOpcodeByte, replyLengths, expectedMs, hearings, sentMs: lastSentMs } = exchange;
    const sentMs = transport.now();
    exchange.sentMs = sentMs;
    await transport.write(sent);
    let [bytes, searchFrom, lastByteMs] = [Buffer.alloc(0), 0, 0];
    let tooSoon: number[] | undefined;
    const deadline = (): number => {
      const dueMs = sentMs + expectedMs + timing.slackMs(hearings.length + 1, this.failures > 0);
      return Math.max(dueMs, Math.min(lastByteMs + TRICKLE.gapMs, dueMs + TRICKLE.times * expectedMs));
    };

    do {
      const more = await transport.read(Math.max(0, deadline() - transport.now()));
      if (more.length === 0) continue;
      [bytes, lastByteMs] = [Buffer.concat([bytes, more]), transport.now()];
      const reply = findMessage(bytes.subarray(searchFrom), replyOpcodeByte, replyLengths);
      if (!reply) continue;
      const end = searchFrom + reply.end;
      const replyBytes = bytes.subarray(end - 2 * (reply.payload.length + 2), end);
      if (this.echoes && end <= sent.length && sent.includes(replyBytes)) {
        // A request can spell its own reply, and this is its echo.
        searchFrom = end;
        continue;
      }
      this.repliedMs = lastByteMs;
      if (lastByteMs - sentMs >= SOONEST_SHARE * sent.length * BYTE_MS) {
        timing.noteLateness(lastByteMs - sentMs - expectedMs);
        return { bytes, timely: reply.payload, tooSoon };
      }
      [tooSoon, searchFrom] = [reply.payload, end];
      if (this.isUnpaced) break;
      // It may be the reply to the last attempt, on a link that is slower than was thought.
      if (lastSentMs !== undefined && !exchange.doubtful) timing.noteLateness(lastByteMs - lastSentMs - expectedMs);
    } while (transport.now() < deadline());
    return { bytes, tooSoon };
  }

  private hasStaleReply(heard: Buffer, present: Exchange): boolean {
    return this.exchanges.some(
      ({ replyOpcodeByte, replyLengths }) =>
        replyOpcodeByte !== present.replyOpcodeByte && findMessage(heard, replyOpcodeByte, replyLengths),
    );
  }
}
