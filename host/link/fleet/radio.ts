// Single tries at talking to bricks that share a tower: a poll and its answer, or a request whose replies collide.
import { encode } from "../../../compiler/bytecode/encoding.js";
import { type Instruction, instruction } from "../../../compiler/bytecode/opcodes.js";
import { decodeAnswer, encodePoll } from "../../../robot/agv-protocol.js";
import { BYTE_MS, frame, frameLength } from "../../protocol/frame.js";
import type { Channel, Link } from "../link.js";
import { ReplyTiming } from "../timing.js";
import { listen } from "../transport.js";

const MESSAGE_BYTES = frameLength(2);
/** A poll, the robot's slowest look at it, and its answer. */
const EXCHANGE_MS = 2 * MESSAGE_BYTES * BYTE_MS + 90;
/** A brick is said to be deaf for 30 ms after it has sent. */
const TURNAROUND_MS = 35;
const REPLY_MS = frameLength(1) * BYTE_MS;
/** A tower that wakes may add so many. */
const STRAY_BYTES = 2;
/** An answer that is later than this is not worth waiting for each time. */
const MAX_LATENESS_MS = 450;

export interface Heard {
  /** The values of the polled robot's answers. */
  readonly answers: readonly number[];
  /** Roughly how many messages' worth of bytes came beside the echo, whole or not. */
  readonly bursts: number;
}

export interface AskOptions {
  /** Listens for this much longer, and to the end, since more than one answer may come. */
  readonly lingerMs?: number;
}

/** Whoever uses it must have the link to itself. Robots count from 0. */
export class Radio {
  /** Whether anything at all has come back, if only an echo. */
  hasHeardTower: boolean = false;
  private readonly timing = new ReplyTiming();
  /** By robot, when its last poll was sent, if that was to be answered at once and has not been. */
  private readonly unanswered = new Map<number, number>();
  /** The adapter's delay is in doubt if the first answer follows a silence, since it may be to an earlier poll. */
  private delay: "unknown" | "afterSilence" | "inDoubt" | "known" = "unknown";
  private lastAnswer: { readonly robot: number; readonly atMs: number } | undefined;

  constructor(private readonly link: Link) {}

  async ask(robot: number, value: number, { lingerMs }: AskOptions = {}): Promise<Heard> {
    const { transport } = this.link;
    const deafMs = this.lastAnswer?.robot === robot ? this.lastAnswer.atMs + TURNAROUND_MS - transport.now() : 0;
    const isMeasuring = this.delay === "inDoubt";
    await listen(transport, isMeasuring ? MAX_LATENESS_MS : deafMs);
    this.takeAnswers(undefined);
    const sentMs = transport.now();
    if (lingerMs === undefined) this.unanswered.set(robot, sentMs);
    else this.unanswered.delete(robot);
    await transport.write(frame(encode(instruction("setMessage", encodePoll(robot, value)))));
    const endMs = sentMs + EXCHANGE_MS + (lingerMs ?? 0) + this.timing.slackMs(1, !isMeasuring);
    const answers: number[] = [];
    let bytes = 0;
    while (transport.now() < endMs && (answers.length === 0 || lingerMs !== undefined)) {
      bytes += (await transport.read(endMs - transport.now())).length;
      answers.push(...this.takeAnswers(robot));
    }
    if (answers.length > 0 && isMeasuring) this.delay = "known";
    else if (this.delay === "unknown") this.delay = "afterSilence";
    this.hasHeardTower ||= bytes > 0;
    const echoBytes = transport.kind === "usb" ? 0 : MESSAGE_BYTES;
    return { answers, bursts: Math.max(0, Math.ceil((bytes - echoBytes - STRAY_BYTES) / MESSAGE_BYTES)) };
  }

  /** Every brick executes it and replies. Returns when the replies, which cannot be read, are over. */
  async broadcast(channel: Channel, request: Instruction): Promise<void> {
    await channel.send(request);
    await listen(this.link.transport, REPLY_MS + TURNAROUND_MS / 2);
  }

  /** Empties the mailbox. An answer that is late, whichever robot it is from, is a reason to wait longer from now on. */
  private takeAnswers(polled: number | undefined): number[] {
    const atMs = this.link.transport.now();
    const answers = this.link.mailbox.messages.splice(0).flatMap((message) => decodeAnswer(message) ?? []);
    for (const { robot } of answers) {
      const latenessMs = atMs - (this.unanswered.get(robot) ?? Number.NEGATIVE_INFINITY) - EXCHANGE_MS;
      if (latenessMs <= MAX_LATENESS_MS) this.timing.noteLateness(latenessMs);
      this.unanswered.delete(robot);
      this.lastAnswer = { robot, atMs };
      if (this.delay === "unknown") this.delay = "known";
      else if (this.delay === "afterSilence") this.delay = "inDoubt";
    }
    return answers.filter(({ robot }) => robot === polled).map(({ value }) => value);
  }
}
