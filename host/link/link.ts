// One request and its reply at a time, with retries that the brick will not execute twice.
import { viewOf } from "../../common/bytes.js";
import { UserError } from "../../common/user-error.js";
import { encode } from "../../compiler/bytecode/encoding.js";
import { type Instruction, instruction, OPS, replyLengthsOf, specOf } from "../../compiler/bytecode/opcodes.js";
import { NO_FIRMWARE, ROM_KEY, TOGGLE_BIT, versionsOf } from "../protocol/frame.js";
import { diagnose, hasBrickMessage } from "./diagnosis.js";
import { Mailbox } from "./mailbox.js";
import { mendedReply } from "./mend.js";
import { noFirmware, unplugged } from "./problems.js";
import type { Transport } from "./transport.js";
import { Wire } from "./wire.js";

/** Outlasts a tower that is deaf for 2 s after opening. */
const TIMEOUT_MS = 3000;
/** A brick that has answered is worth more attempts than one that may not be there. */
const ATTEMPTS_AFTER_CONTACT = 12;
const KEPT_ATTEMPTS = 20;
const VERSIONS: Instruction = instruction("versions", ...ROM_KEY);

export interface Cancellable {
  /** It is checked only between attempts, since the wire has to fall silent before it can carry anything else. */
  readonly signal?: AbortSignal;
}

export interface RequestOptions extends Cancellable {
  /** Bytes that follow the instruction's own fields. */
  readonly data?: readonly number[];
  /** No attempt begins after this long, so with 0 there is one. */
  readonly timeoutMs?: number;
  /** How long to wait for a brick that has much to do before it answers. */
  readonly processingMs?: number;
  /** Uses the last request's very opcode byte, to find out whether the brick still has its reply cached. */
  readonly asRepeat?: boolean;
  /** Pieces a long reply together from damaged copies. */
  readonly mends?: boolean;
}

/** A request as the bytes of its message, with what the opcode table would tell of an instruction. */
export interface RawRequest {
  readonly message: readonly number[];
  /** The lengths that the reply's payload may have. Empty if no reply comes. */
  readonly replyLengths: readonly number[];
  /** It fails rather than be retried when the brick may no longer know it for a repeat. */
  readonly atMostOnce?: boolean;
}

export type Request = Instruction | RawRequest;

/** What a job may do while it has the link to itself. */
export type Channel = Pick<Link, "request" | "send">;

/** A link is unsynchronised at first and after an unanswered request, when the brick's last opcode byte is not known. */
type ToggleState =
  { readonly kind: "unsynchronised" } | { readonly kind: "synchronised"; readonly lastOpcodeByte: number };

const UNSYNCHRONISED: ToggleState = { kind: "unsynchronised" };

export class Link {
  transport: Transport;
  wire: Wire;
  isClosed: boolean = false;
  readonly mailbox: Mailbox = new Mailbox(() => this.wire.echo);
  /** Whether each of the last attempts was answered, oldest first. */
  readonly recentAttempts: boolean[] = [];
  private toggle: ToggleState = UNSYNCHRONISED;
  private queue: Promise<unknown> = Promise.resolve();

  constructor(transport: Transport) {
    this.transport = this.mailbox.tap(transport);
    this.wire = new Wire(this.transport);
  }

  /** Whether the last request was answered. */
  get isSynchronised(): boolean {
    return this.toggle.kind === "synchronised";
  }

  /** Sends a request, and gives its reply's payload. */
  request(request: Request, options?: RequestOptions): Promise<number[]> {
    return this.exclusively((channel) => channel.request(request, options));
  }

  /** Sends a request that gets no reply, once, and waits only until it has left the tower. */
  send(request: Request): Promise<void> {
    return this.exclusively((channel) => channel.send(request));
  }

  /** No other request comes between those of `job`. */
  exclusively<Result>(job: (channel: Channel) => Promise<Result>): Promise<Result> {
    const result = this.queue.then(() => job({ request: this.requestNow.bind(this), send: this.sendNow.bind(this) }));
    this.queue = result.catch(() => undefined);
    return result;
  }

  versions({ signal, timeoutMs }: RequestOptions = {}): Promise<ReturnType<typeof versionsOf>> {
    return this.exclusively(async (channel) => {
      if (this.isSynchronised) return versionsOf(await channel.request(VERSIONS, { signal, timeoutMs }));
      signal?.throwIfAborted();
      // A cached reply is as good as a new one, so this can stand in for the ping. But a ping gets through more often.
      const startMs = this.transport.now();
      const attempt = await this.wire.attempt(this.wire.begin(encode(VERSIONS), replyLengthsOf(VERSIONS)));
      if (attempt.kind === "accepted") {
        this.toggle = { kind: "synchronised", lastOpcodeByte: OPS.versions.code };
        return versionsOf(attempt.payload);
      }
      const leftMs = (timeoutMs ?? TIMEOUT_MS) - (this.transport.now() - startMs);
      await this.exchange(instruction("ping"), { signal, timeoutMs: Math.max(0, leftMs) });
      return versionsOf(await channel.request(VERSIONS, { signal, timeoutMs }));
    });
  }

  async poll(source: number, argument: number, options?: RequestOptions): Promise<number> {
    return viewOf(await this.request(instruction("poll", source, argument), options)).getInt16(0, true);
  }

  /** Changes to the transport that `open` gives. If that fails, the link is unplugged until another try succeeds. */
  reopen(open: () => Promise<Transport>): Promise<void> {
    return this.exclusively(async () => {
      const old = this.transport;
      this.reset(unpluggedTransport(old));
      // The system gives a tower its old name again only once that has been closed.
      await old.close().catch(() => undefined);
      this.reset(await open());
    });
  }

  /** Lets what has been asked for finish first. */
  close(): Promise<void> {
    return this.exclusively(() => {
      this.isClosed = true;
      return this.transport.close();
    });
  }

  private reset(transport: Transport): void {
    this.transport = this.mailbox.tap(transport);
    this.wire = new Wire(this.transport);
    this.toggle = UNSYNCHRONISED;
    this.recentAttempts.length = 0;
  }

  private async requestNow(request: Request, options: RequestOptions = {}): Promise<number[]> {
    const { signal, timeoutMs } = options;
    // A ping does no harm if the brick takes it for a repeat, and after it the brick's last opcode byte is known.
    if (this.toggle.kind === "unsynchronised") await this.exchange(instruction("ping"), { signal, timeoutMs });
    return this.exchange(request, options);
  }

  private async sendNow(request: Request): Promise<void> {
    // After a message or a remote's button, whether received or not, any other byte than the last still counts as new.
    if (!("op" in request && specOf(request.op).uncached)) this.toggle = UNSYNCHRONISED;
    await this.wire.send(rawOf(request).message);
  }

  private async exchange(request: Request, options: RequestOptions): Promise<number[]> {
    const { data = [], signal, timeoutMs, processingMs, asRepeat, mends } = options;
    const { message, replyLengths, atMostOnce } = rawOf(request);
    const opcodeByte = toggled(message[0], this.toggle, asRepeat);
    const exchange = this.wire.begin([opcodeByte, ...message.slice(1), ...data], replyLengths, processingMs);
    const endMs = this.transport.now() + (timeoutMs ?? TIMEOUT_MS);
    let minAttempts = timeoutMs === undefined && this.isSynchronised ? ATTEMPTS_AFTER_CONTACT : 1;
    while (exchange.received.length < minAttempts || this.transport.now() < endMs) {
      signal?.throwIfAborted();
      if (atMostOnce && exchange.received.some(hasBrickMessage)) throw outcomeUnknown();
      this.toggle = UNSYNCHRONISED;
      const attempt = await this.wire.attempt(exchange);
      if (this.recentAttempts.push(attempt.kind === "accepted") > KEPT_ATTEMPTS) this.recentAttempts.shift();
      const payload = attempt.kind === "accepted" ? attempt.payload : mends && mendedReply(exchange);
      if (payload) {
        this.toggle = { kind: "synchronised", lastOpcodeByte: opcodeByte };
        return payload;
      }
      // Even an unconfirmed reply shows that a brick is there.
      if (attempt.kind === "unconfirmed") minAttempts = ATTEMPTS_AFTER_CONTACT;
    }
    signal?.throwIfAborted();
    const problem = await diagnose(this.transport, exchange, this.wire.echo);
    const needsFirmware = !("op" in request && specOf(request.op).rom);
    throw needsFirmware && (await this.hasLostFirmware()) ? noFirmware() : problem;
  }

  private async hasLostFirmware(): Promise<boolean> {
    const attempt = await this.wire.attempt(this.wire.begin(encode(VERSIONS), replyLengthsOf(VERSIONS)));
    return attempt.kind !== "timeout" && versionsOf(attempt.payload).firmware === NO_FIRMWARE;
  }
}

/** The brick answers its last opcode byte from its reply cache, so a new request with that opcode flips the toggle bit. */
function toggled(code: number, state: ToggleState, asRepeat: boolean | undefined): number {
  if (state.kind === "unsynchronised") return code;
  if (asRepeat) return state.lastOpcodeByte;
  return code === state.lastOpcodeByte ? code ^ TOGGLE_BIT : code;
}

/** It takes the place of a transport that is closed, so that nothing uses that or closes it twice. */
function unpluggedTransport(closed: Transport): Transport {
  const { name, kind } = closed;
  const fail = (): Promise<never> => Promise.reject(unplugged(name));
  return { name, kind, now: closed.now.bind(closed), write: fail, read: fail, close: () => Promise.resolve() };
}

function rawOf(request: Request): RawRequest {
  return "op" in request ? { message: encode(request), replyLengths: replyLengthsOf(request) } : request;
}

function outcomeUnknown(): UserError {
  return new UserError(
    "The reply was lost while a brick was sending messages, so the request may or may not have been done, and a retry could do it twice. Stop that brick's program, check, and send it again.",
  );
}
