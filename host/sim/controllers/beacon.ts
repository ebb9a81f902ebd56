// How host controllers tell each other where they are: in frames of the brick's format, over the same infrared.

import type { Random } from "../../../common/random.js";
import { frame } from "../../protocol/frame.js";
import { InfraredPort } from "../brick/infrared-port.js";
import type { Neighbour, Position } from "./controller.js";

/** It takes five operands, and no firmware obeys it. */
const OPCODE = 0xc5;
/** Those 40 bits are the sender's number in 10, and each coordinate modulo this, which is over twice any range. */
const WRAP_MM = 2 ** 15;
const POSITIONS_KEPT = 3;
/** A neighbour is forgotten after this many of its reports should have come. */
const SILENT_PERIODS = 5;

const wrapped = (mm: number): number => Math.round(mm) & (WRAP_MM - 1);
const unwrapped = (rest: number, near: number): number => rest + WRAP_MM * Math.round((near - rest) / WRAP_MM);

export class Beacon {
  readonly port: InfraredPort = new InfraredPort(() => undefined);
  /** By the senders' numbers. */
  private readonly heard = new Map<number, Neighbour>();
  private nextMs: number;

  constructor(
    private readonly number: number,
    private readonly everyMs: number,
    private readonly random: Random,
    private readonly startMs: number,
  ) {
    this.nextMs = startMs + everyMs * random();
  }

  /** Takes in what has come, and reports `own` if it is time. */
  update(nowMs: number, own: Position): void {
    if (this.port.requests.length > 0)
      for (const message of this.port.requests.splice(0)) this.hear(message, nowMs, own);
    if (nowMs < this.nextMs) return;
    // At a fixed period, two whose frames overlap once would overlap for ever.
    this.nextMs = nowMs + this.everyMs * (0.5 + this.random());
    const bits = (this.number * WRAP_MM + wrapped(own.x)) * WRAP_MM + wrapped(own.y);
    const operands = [4, 3, 2, 1, 0].map((byte) => Math.floor(bits / 256 ** byte) % 256);
    this.port.transmitter.send(frame([OPCODE, ...operands]), nowMs);
  }

  neighbours(nowMs: number): Neighbour[] {
    const oldestMs = nowMs - this.startMs - SILENT_PERIODS * this.everyMs;
    for (const [number, { positions }] of this.heard) if (positions[0].atMs < oldestMs) this.heard.delete(number);
    return [...this.heard.values()];
  }

  private hear([opcode, ...operands]: readonly number[], nowMs: number, own: Position): void {
    if (opcode !== OPCODE) return;
    const bits = operands.reduce((sum, byte) => sum * 256 + byte, 0);
    const sender = Math.floor(bits / WRAP_MM ** 2);
    const latest = {
      x: unwrapped(Math.floor(bits / WRAP_MM) % WRAP_MM, own.x),
      y: unwrapped(bits % WRAP_MM, own.y),
      atMs: nowMs - this.startMs,
    };
    this.heard.set(sender, {
      positions: [latest, ...(this.heard.get(sender)?.positions ?? [])].slice(0, POSITIONS_KEPT),
    });
  }
}
