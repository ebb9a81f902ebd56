// One request and its reply at a time, with retries that the brick will not execute twice.

import { UserError } from "../../common/user-error.js";
import { encode } from "../../compiler/bytecode/encoding.js";
import { type Instruction, instruction, specOf } from "../../compiler/bytecode/opcodes.js";
import { NO_FIRMWARE, ROM_KEY, TOGGLE_BIT, versionsOf } from "../protocol/frame.js";
import { diagnose, hasBrickMessage } from "./diagnosis.js";
import { noFirmware, unplugged } from "./problems.js";
import type { Transport } from "./transport.js";
import { Wire } from "./wire.js";

/** Outlasts a tower that is deaf for 2 s after opening. */
const PATIENCE_MS = 3000;
/** A brick that has answered is worth more tries than one that may not be there. */
const ATTEMPTS_AFTER_CONTACT = 12;
const KEPT_ATTEMPTS = 20;
const VERSIONS: Instruction = instruction("versions", ...ROM_KEY);

export interface Cancellable {
  /** Heeded between attempts, since the wire has to fall silent before it can carry anything else. */
  readonly signal?: AbortSignal;
}

export interface RequestOptions extends Cancellable {
  /** Bytes that follow the instruction's own fields. */
  readonly data?: readonly number[];
  /** What the reply's payload may measure, where the opcode does not tell. */
  readonly replyLengths?: readonly number[];
  /** No attempt begins after this long, so with 0 there is one. */
  readonly patienceMs?: number;
  /** How long to wait for a brick that has much to do before it answers. */
  readonly thinkingMs?: number;
  /** Gives up sooner than retry a request that the brick may no longer know for a repeat. */
  readonly isHarmfulTwice?: boolean;
  /** Uses the last request's very opcode byte, to find out whether the brick still remembers it. */
  readonly asRepeat?: boolean;
}

/** A request as an instruction, or as the bytes of its message. */
export type Request = Instruction | readonly number[];

/** What a link does, for whoever has its turn. */
export interface Channel {
  /** Sends a request, and gives its reply's payload. */
  request(request: Request, options?: RequestOptions): Promise<number[]>;
  /** Sends a request once, and waits only until it has left the tower. */
  send(request: Request): Promise<void>;
}

export class Link implements Channel {
  wire: Wire;
  /** Whether each of the last attempts was answered, oldest first. */
  readonly recentAttempts: boolean[] = [];
  /** The opcode byte that the brick has last seen. Unknown at first, and after a request that got no reply. */
  private lastOpcodeByte: number | undefined;
  private queue: Promise<unknown> = Promise.resolve();

  constructor(public transport: Transport) {
    this.wire = new Wire(transport);
  }

  /** Whether the last request was answered. */
  get isInTouch(): boolean {
    return this.lastOpcodeByte !== undefined;
  }

  request(request: Request, options?: RequestOptions): Promise<number[]> {
    return this.inTurn((channel) => channel.request(request, options));
  }

  send(request: Request): Promise<void> {
    return this.inTurn((channel) => channel.send(request));
  }

  /** No other request comes between those of `job`. */
  inTurn<Result>(job: (channel: Channel) => Promise<Result>): Promise<Result> {
    const result = this.queue.then(() => job({ request: this.requestNow.bind(this), send: this.sendNow.bind(this) }));
    this.queue = result.catch(() => undefined);
    return result;
  }

  async versions(options?: RequestOptions): Promise<ReturnType<typeof versionsOf>> {
    return versionsOf(await this.request(VERSIONS, options));
  }

  async poll(source: number, argument: number, options?: RequestOptions): Promise<number> {
    return Buffer.from(await this.request(instruction("poll", source, argument), options)).readInt16LE();
  }

  /** Changes to the transport that `open` gives. If that fails, the link is unplugged until another try succeeds. */
  reopen(open: () => Promise<Transport>): Promise<void> {
    return this.inTurn(async () => {
      const old = this.transport;
      this.use(standInFor(old));
      // The system gives a tower its old name again only once that has been let go of.
      await old.close().catch(() => undefined);
      this.use(await open());
    });
  }

  /** Lets what has been asked for finish first. */
  close(): Promise<void> {
    return this.inTurn(() => this.transport.close());
  }

  private use(transport: Transport): void {
    this.transport = transport;
    this.wire = new Wire(transport);
    this.lastOpcodeByte = undefined;
    this.recentAttempts.length = 0;
  }

  private async requestNow(request: Request, options: RequestOptions = {}): Promise<number[]> {
    const { signal, patienceMs } = options;
    // A ping does no harm if the brick takes it for a repeat, and after it the brick's memory is known.
    if (this.lastOpcodeByte === undefined) await this.exchange(instruction("ping"), { signal, patienceMs });
    return this.exchange(request, options);
  }

  private async sendNow(request: Request): Promise<void> {
    const isAnswered = "op" in request && specOf(request.op).reply !== "silent";
    // After a message or a remote's button, whether heard or not, any other byte than the last still counts as new.
    if (isAnswered || !("op" in request)) this.lastOpcodeByte = undefined;
    await this.wire.send(bytesOf(request), isAnswered ? replyLengthOf(request) : undefined);
  }

  private async exchange(request: Request, options: RequestOptions): Promise<number[]> {
    const { data = [], replyLengths = [replyLengthOf(request)], signal, patienceMs, thinkingMs } = options;
    const message = [...bytesOf(request), ...data];
    if (options.asRepeat) message[0] = this.lastOpcodeByte ?? message[0];
    else if (message[0] === this.lastOpcodeByte) message[0] ^= TOGGLE_BIT;

    const exchange = this.wire.begin(message, replyLengths, thinkingMs);
    const endMs = this.transport.now() + (patienceMs ?? PATIENCE_MS);
    let leastAttempts = patienceMs === undefined && this.lastOpcodeByte !== undefined ? ATTEMPTS_AFTER_CONTACT : 1;
    while (exchange.hearings.length < leastAttempts || this.transport.now() < endMs) {
      signal?.throwIfAborted();
      if (options.isHarmfulTwice && exchange.hearings.some(hasBrickMessage)) throw mayBeDone();
      this.lastOpcodeByte = undefined;
      const reply = await this.wire.attempt(exchange);
      if (this.recentAttempts.push(reply !== undefined) > KEPT_ATTEMPTS) this.recentAttempts.shift();
      // A reply that only wants confirming is worth as many tries as any.
      if (exchange.doubtful) leastAttempts = ATTEMPTS_AFTER_CONTACT;
      if (!reply) continue;
      this.lastOpcodeByte = message[0];
      return reply;
    }
    signal?.throwIfAborted();
    const problem = await diagnose(this.transport, { ...exchange, echoes: this.wire.echoes });
    throw needsFirmware(request) ? await this.orNoFirmware(problem) : problem;
  }

  /** A brick that has lost its firmware answers pings and little else. */
  private async orNoFirmware(problem: Error): Promise<Error> {
    const exchange = this.wire.begin(encode(VERSIONS), [replyLengthOf(VERSIONS)]);
    const reply = (await this.wire.attempt(exchange)) ?? exchange.doubtful;
    return reply && versionsOf(reply).firmware === NO_FIRMWARE ? noFirmware() : problem;
  }
}

/** It takes the place of a transport that is closed, so that nothing uses that or closes it twice. */
function standInFor(closed: Transport): Transport {
  const { name, kind } = closed;
  const fail = (): Promise<never> => Promise.reject(unplugged(name));
  return { name, kind, now: closed.now.bind(closed), write: fail, read: fail, close: () => Promise.resolve() };
}

function bytesOf(request: Request): readonly number[] {
  return "op" in request ? encode(request) : request;
}

function replyLengthOf(request: Request): number {
  const { reply = 0 } = "op" in request ? specOf(request.op) : {};
  if (typeof reply !== "number") throw new Error("the request has no reply of fixed length");
  return reply;
}

function needsFirmware(request: Request): boolean {
  const ofTheRom = ["ping", "versions", "deleteFirmware", "beginFirmware", "block", "unlockFirmware"];
  return !("op" in request && ofTheRom.includes(request.op));
}

function mayBeDone(): UserError {
  return new UserError(
    "The reply was lost while a brick was sending messages, so the request may or may not have been done, and a retry could do it twice. Stop that brick's program, check, and send it again.",
  );
}
