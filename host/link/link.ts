// One request and its reply at a time, with retries that the brick will not execute twice.
import { encode } from "../../compiler/bytecode/encoding.js";
import { type Instruction, instruction, specOf } from "../../compiler/bytecode/opcodes.js";
import { UserError } from "../../compiler/user-error.js";
import { BYTE_MS, frame, frameLength, TOGGLE_BIT, unframe } from "./frame.js";
import type { Transport } from "./transport.js";

const ATTEMPTS = 5;
/** Beyond the time on the wire: for the brick to think, and for adapters and operating systems that dawdle. */
const SLACK_MS = 400;
/** A brick is said to be deaf for this long after its reply. That is unverified, so it is heeded only after a retry. */
const QUIET_MS = 30;

/** The tower works, as far as can be told, but no valid reply came. Trying later may succeed. */
export class NoReplyError extends UserError {}

export interface RequestOptions {
  /** Bytes that follow the instruction's own fields. */
  readonly data?: readonly number[];
  /** Heeded between attempts, since the wire has to fall silent before it can carry anything else. */
  readonly signal?: AbortSignal;
}

export class Link {
  /** The opcode byte that the brick has last seen. Unknown at first, and after a request that got no reply. */
  private lastOpcodeByte: number | undefined;
  private echoes: boolean = false;
  private pauses: boolean = false;
  private queue: Promise<unknown> = Promise.resolve();

  constructor(readonly transport: Transport) {}

  /** Sends a request that has a reply of fixed length, and gives the reply's payload. */
  request(request: Instruction, options: RequestOptions = {}): Promise<number[]> {
    const result = this.queue.then(async () => {
      // A ping does no harm if the brick takes it for a repeat, and after it the brick's memory is known.
      if (this.lastOpcodeByte === undefined) await this.exchange(instruction("ping"), { signal: options.signal });
      return this.exchange(request, options);
    });
    this.queue = result.catch(() => undefined);
    return result;
  }

  private async exchange(request: Instruction, { data = [], signal }: RequestOptions): Promise<number[]> {
    const { reply: replyLength = 0 } = specOf(request.op);
    if (typeof replyLength !== "number") throw new Error(`${request.op} has no reply of fixed length`);
    const message = [...encode(request), ...data];
    if (message[0] === this.lastOpcodeByte) message[0] ^= TOGGLE_BIT;
    const sent = Buffer.from(frame(message));

    let heard: Buffer = Buffer.alloc(0);
    for (let attempt = 0; attempt < ATTEMPTS; attempt++) {
      signal?.throwIfAborted();
      this.lastOpcodeByte = undefined;
      this.pauses ||= attempt > 0;
      await this.discardInput(this.pauses ? QUIET_MS : 0);
      await this.transport.write(sent);
      const deadline = this.transport.now() + (sent.length + frameLength(1 + replyLength)) * BYTE_MS + SLACK_MS;
      heard = Buffer.alloc(0);
      while (this.transport.now() < deadline) {
        heard = Buffer.concat([heard, await this.transport.read(deadline - this.transport.now())]);
        const reply = this.findReply(heard, sent, message[0] ^ 0xff, replyLength);
        if (!reply) continue;
        this.lastOpcodeByte = message[0];
        return reply;
      }
    }
    throw new NoReplyError(explainSilence(this.transport.name, heard, sent));
  }

  private async discardInput(forMs: number): Promise<void> {
    const deadline = this.transport.now() + forMs;
    do await this.transport.read(Math.max(0, deadline - this.transport.now()));
    while (this.transport.now() < deadline);
  }

  /** Looks past the echo and any noise. Some towers clip the header, so only its last byte is required. */
  private findReply(heard: Buffer, sent: Buffer, opcodeByte: number, payloadLength: number): number[] | undefined {
    this.echoes ||= heard.includes(sent);
    const start = Buffer.from([0x00, opcodeByte, opcodeByte ^ 0xff]);
    for (let at = heard.indexOf(start); at >= 0; at = heard.indexOf(start, at + 1)) {
      const reply = unframe(heard, at + 1, 1 + payloadLength);
      const end = at + 1 + 2 * (payloadLength + 2);
      // A block of bytecode can spell its own acknowledgement.
      const isEcho = this.echoes && end <= sent.length && sent.includes(heard.subarray(at, end));
      if (reply && !isEcho) return reply.slice(1);
    }
    return undefined;
  }
}

function explainSilence(port: string, heard: Buffer, sent: Buffer): string {
  if (heard.length === 0) {
    return `Nothing came back from ${port}, not even the tower's echo. Check the port, the cable and the tower's battery, and that the brick is on.`;
  }
  if (heard.equals(sent))
    return "The tower works, but no brick answers. Switch the brick on and point it at the tower.";
  return "The brick's replies are garbled. Shade it from sunlight and lamps, and keep other bricks out of view.";
}
