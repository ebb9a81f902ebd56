// The brick's end of the infrared link: frames in and out, below the firmware.
import { encode } from "../../../compiler/bytecode/encoding.js";
import { instruction } from "../../../compiler/bytecode/opcodes.js";
import { frame, HEADER, requestLength, unframe } from "../../protocol/frame.js";
import { Transmitter } from "../infrared.js";

/** A pause this long abandons a frame. */
const PAUSE_MS = 30;

export class InfraredPort {
  readonly transmitter: Transmitter = new Transmitter();
  /** Whole requests that the firmware has not yet handled. */
  readonly requests: number[][] = [];
  private pairs: number[] = [];
  private lastByteMs: number = 0;
  private waitingMessage: number | undefined;

  constructor(private readonly onMessageSent: (message: number) => void) {}

  receive(byte: number, atMs: number): void {
    if (atMs - this.lastByteMs > PAUSE_MS) this.pairs = [];
    this.lastByteMs = atMs;
    const { pairs } = this;
    if (pairs.length === 0 && HEADER.includes(byte)) return;
    pairs.push(byte);
    if (pairs.length % 2 === 1) return;
    const damaged = (pairs[pairs.length - 2] ^ byte) !== 0xff;
    const length = requestLength(pairs.filter((_, index) => index % 2 === 0));
    if (!damaged && pairs.length < 2 * (length + 1)) return;
    const request = unframe(pairs, 0, length);
    if (request) this.requests.push(request);
    this.pairs = [];
  }

  /** One message can wait while another is on the air, and a later one replaces it. */
  sendMessage(message: number, nowMs: number): void {
    this.waitingMessage = message;
    this.update(nowMs);
  }

  update(nowMs: number): void {
    if (this.waitingMessage === undefined || this.transmitter.busyUntilMs > nowMs) return;
    this.transmitter.send(frame(encode(instruction("setMessage", this.waitingMessage))), nowMs);
    this.onMessageSent(this.waitingMessage);
    this.waitingMessage = undefined;
  }
}
