// Single attempts: putting a frame on the wire, and picking its reply out of echoes, noise and replies to other requests.
import { BYTE_MS, findMessage, frame, frameLength } from "./frame.js";
import { ReplyTiming } from "./timing.js";
import { listen, type Transport } from "./transport.js";

/** A brick is said to be deaf for this long after its reply. That is unverified, so it is heeded only after a retry. */
const QUIET_MS = 30;
/** An attempt goes on while bytes keep coming with shorter gaps, for up to so many times its length on the wire. */
const TRICKLE = { gapMs: 80, times: 6 } as const;
/** However long the link has been good, it counts for no more than this after a failure. */
const MOST_CLEAN_BYTES = 800;

/** A request, and how its attempts have gone. */
export interface Exchange {
  readonly sent: Buffer;
  readonly replyOpcodeByte: number;
  readonly replyLengths: readonly number[];
  readonly thinkingMs: number;
  /** All that came in during each attempt that failed. */
  readonly hearings: Buffer[];
  lastSentMs?: number;
}

export class Wire {
  /** Whether the tower hears itself. Unknown until a brick has answered. */
  echoes: boolean | undefined;
  /** The attempts that have failed since a brick first answered. */
  failures: number = 0;
  /** Grows by the bytes of each exchange that succeeds, and is halved by each failure. */
  cleanBytes: number = Number.POSITIVE_INFINITY;
  private readonly timing = new ReplyTiming();

  constructor(private readonly transport: Transport) {}

  begin(message: readonly number[], replyLengths: readonly number[], thinkingMs: number = 0): Exchange {
    const sent = Buffer.from(frame(message));
    return { sent, replyOpcodeByte: message[0] ^ 0xff, replyLengths, thinkingMs, hearings: [] };
  }

  /** Returns when the frame has left, and a brick has had time to act on it. */
  async send(message: readonly number[]): Promise<void> {
    const sent = frame(message);
    const sentMs = await this.write(sent, 0);
    await listen(this.transport, sentMs + sent.length * BYTE_MS + QUIET_MS - this.transport.now());
  }

  /** Gives the reply's payload as soon as it is in, or nothing. */
  async attempt(exchange: Exchange): Promise<number[] | undefined> {
    const { transport, timing } = this;
    const { isPaced } = timing;
    const { sent, replyOpcodeByte, replyLengths, thinkingMs, hearings, lastSentMs } = exchange;
    const sentMs = await this.write(sent, this.failures > 0 ? QUIET_MS : 0);
    exchange.lastSentMs = sentMs;
    const wireMs = (sent.length + frameLength(1 + Math.max(...replyLengths))) * BYTE_MS;
    let [heard, searchFrom, lastByteMs] = [Buffer.alloc(0), 0, 0];
    const deadline = (): number => {
      const dueMs = sentMs + wireMs + thinkingMs + timing.slackMs(hearings.length, this.failures > 0);
      return Math.max(dueMs, Math.min(lastByteMs + TRICKLE.gapMs, dueMs + TRICKLE.times * wireMs));
    };

    do {
      const bytes = await transport.read(Math.max(0, deadline() - transport.now()));
      if (bytes.length === 0) continue;
      [heard, lastByteMs] = [Buffer.concat([heard, bytes]), transport.now()];
      const reply = findMessage(heard.subarray(searchFrom), replyOpcodeByte, replyLengths);
      if (!reply) continue;
      const isTooSoon = lastByteMs - sentMs < (sent.length + reply.payload.length) * BYTE_MS;
      if (searchFrom === 0 || !isTooSoon) timing.notePace(!isTooSoon);
      if (isTooSoon && isPaced) {
        if (lastSentMs !== undefined) timing.noteLateness(lastByteMs - lastSentMs - wireMs);
        searchFrom += reply.end;
        continue;
      }
      timing.noteLateness(lastByteMs - sentMs - wireMs - thinkingMs);
      this.echoes ||= heard.includes(sent);
      this.cleanBytes += sent.length + frameLength(1 + reply.payload.length);
      return reply.payload;
    } while (transport.now() < deadline());

    hearings.push(heard);
    if (this.echoes !== undefined)
      [this.failures, this.cleanBytes] = [this.failures + 1, Math.min(this.cleanBytes, MOST_CLEAN_BYTES) / 2];
    return undefined;
  }

  /** Drops what has come in so far, and gives the time at which the bytes began to leave. */
  private async write(bytes: Uint8Array, afterQuietMs: number): Promise<number> {
    await listen(this.transport, afterQuietMs);
    const sentMs = this.transport.now();
    await this.transport.write(bytes);
    return sentMs;
  }
}
