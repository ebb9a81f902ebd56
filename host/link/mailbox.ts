// Picks the messages of bricks out of all that a tower receives, whichever request or wait is reading it.
import { concatBytes, indexOfBytes } from "../../common/bytes.js";
import { OPS } from "../../compiler/bytecode/opcodes.js";
import { BYTE_MS, byteSum, frameLength, HEADER, unframe } from "../protocol/frame.js";
import type { Transport } from "./transport.js";
import type { Echo } from "./wire.js";

/** Some towers clip the header, so only its last byte is required. */
const START = Uint8Array.of(0x00, OPS.setMessage.code, OPS.setMessage.code ^ 0xff);
/** From that byte to the end of the frame. */
const LENGTH = frameLength(2) - (HEADER.length - 1);
/** No answer to a frame can be whole this soon after the frame has left. */
const SOONEST_ANSWER_MS = 30;
/** So many may come before an echo. */
const STRAY_BYTES = 2;

interface Found {
  readonly message: number;
  readonly start: number;
  readonly end: number;
}

export class Mailbox {
  /** Those that nobody has taken yet, oldest first. */
  readonly messages: number[] = [];
  lastSentMs: number = Number.NEGATIVE_INFINITY;
  /** When a byte last came that was not the end of a message, so that more may be on their way. */
  lastBusyMs: number = Number.NEGATIVE_INFINITY;
  private sent: Uint8Array = new Uint8Array();
  /** The messages that the last frame is or spells in its data, and whose echo has not come yet. */
  private echoes: number[] = [];
  /** What has come since that frame, from `sentAt` on, after the last few bytes before it. */
  private bytes: Uint8Array = new Uint8Array();
  private sentAt: number = 0;
  private searchFrom: number = 0;

  constructor(private readonly echo: () => Echo) {}

  /** The same transport, with all its traffic passing through here. */
  tap(transport: Transport): Transport {
    return {
      name: transport.name,
      kind: transport.kind,
      now: () => transport.now(),
      write: (bytes) => {
        this.noteSent(bytes, transport.now());
        return transport.write(bytes);
      },
      read: async (timeoutMs) => {
        const bytes = await transport.read(timeoutMs);
        if (bytes.length > 0) this.noteReceived(bytes, transport);
        return bytes;
      },
      close: () => transport.close(),
    };
  }

  private noteSent(sent: Uint8Array, nowMs: number): void {
    this.lastSentMs = nowMs;
    this.sent = sent;
    this.echoes = messagesIn(sent, 0).map(({ message }) => message);
    // An adapter may still hold the end of a message.
    this.bytes = this.bytes.slice(this.searchFrom);
    this.sentAt = this.bytes.length;
    this.searchFrom = 0;
  }

  private noteReceived(more: Uint8Array, transport: Transport): void {
    this.bytes = concatBytes([this.bytes, more]);
    const all = messagesIn(this.bytes, this.searchFrom);
    for (const found of all) {
      const index = this.echoes.indexOf(found.message);
      if (index >= 0 && this.mayBeEcho(found, transport)) this.echoes.splice(index, 1);
      else if (!this.isPartOfReply(found)) this.messages.push(found.message);
    }
    const lastEnd = all.at(-1)?.end ?? 0;
    this.searchFrom = Math.max(this.searchFrom, lastEnd, this.bytes.length - LENGTH + 1);
    this.lastBusyMs = lastEnd === this.bytes.length ? Number.NEGATIVE_INFINITY : transport.now();
  }

  /** A brick may answer with the very number that it was sent, also when the echo was damaged or there is none. */
  private mayBeEcho({ end }: Found, transport: Transport): boolean {
    const isTooSoon = transport.now() < this.lastSentMs + this.sent.length * BYTE_MS + SOONEST_ANSWER_MS;
    // A serial tower whose echoes are mostly damaged passes for one that has none.
    if (this.echo() === "absent") return isTooSoon && transport.kind === "serial";
    const isFirst = end - this.sentAt <= this.sent.length + STRAY_BYTES;
    return transport.kind !== "usb" && (isTooSoon || isFirst);
  }

  /** A reply's data can spell a message too. Then a reply has begun before it and has not yet come to its sum. */
  private isPartOfReply({ start }: Found): boolean {
    const { bytes, sent } = this;
    if (sent.length <= HEADER.length || bytes[start - 1] !== 0xff) return false;
    const before: number[] = [];
    for (let at = start - 3; at >= this.sentAt && (bytes[at] ^ bytes[at + 1]) === 0xff; at -= 2)
      before.unshift(bytes[at]);
    const first = before.indexOf(sent[HEADER.length] ^ 0xff);
    if (first < 0) return false;
    const reply = before.slice(first);
    return reply.length < 2 || byteSum(reply.slice(0, -1)) !== reply.at(-1);
  }
}

function messagesIn(bytes: Uint8Array, from: number): Found[] {
  const all: Found[] = [];
  for (let start = indexOfBytes(bytes, START, from); start >= 0; start = indexOfBytes(bytes, START, start + 1)) {
    const message = unframe(bytes, start + 1, 2)?.at(1);
    if (message !== undefined) all.push({ message, start, end: start + LENGTH });
  }
  return all;
}
