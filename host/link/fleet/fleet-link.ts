// A fleet behind one tower. It needs no handshake, since several bricks garble every reply.
import { instruction } from "../../../compiler/bytecode/opcodes.js";
import {
  Action,
  decodeReport,
  encodeOrder,
  HALT,
  MESSAGE_STOPS,
  Notice,
  nextStop,
  POLL_VALUES,
  Status,
} from "../../../robot/agv-protocol.js";
import type { StartOptions } from "../brick.js";
import type { Cancellable, Link } from "../link.js";
import { pressStopButton } from "../stop.js";
import { listen } from "../transport.js";
import type { Answer, Fleet, Order } from "./fleet.js";
import { muster } from "./muster.js";
import { Radio } from "./radio.js";

/** With 3% of bytes lost, a robot fails to confirm in all of these about once in a thousand stops. */
const HALT_ROUNDS = 8;
const SILENCE: Answer = { kind: "silence" };

export class FleetLink implements Fleet {
  private readonly radio: Radio;

  constructor(readonly link: Link) {
    this.radio = new Radio(link);
  }

  now(): number {
    return this.link.transport.now();
  }

  muster(settings: readonly (readonly number[])[], options: StartOptions = {}): Promise<void> {
    const { link, radio } = this;
    return link.exclusively((channel) => muster({ link, channel, radio }, settings, options));
  }

  poll(robot: number, order: Order, { signal }: Cancellable = {}): Promise<Answer> {
    return this.link.exclusively(async () => {
      signal?.throwIfAborted();
      const { answers } = await this.radio.ask(robot, encodeOrder(order.stop, order.action) % POLL_VALUES);
      const value = answers.at(-1);
      return value === undefined ? SILENCE : answerOf(value, order);
    });
  }

  async wait(ms: number): Promise<void> {
    await this.link.exclusively(() => listen(this.link.transport, ms));
  }

  stopAll(robots: readonly number[]): Promise<number[]> {
    return this.link.exclusively(async (channel) => {
      const halt = instruction("setMessage", HALT);
      let unconfirmed = [...robots];
      await channel.send(halt);
      for (let round = 0; round < HALT_ROUNDS && unconfirmed.length > 0; round++) {
        for (const robot of unconfirmed) {
          // A robot that has missed the halt must not drive on while others are being asked.
          await channel.send(halt);
          const { answers } = await this.radio.ask(robot, encodeOrder(0, Action.None));
          if (answers.includes(Notice.Halted)) unconfirmed = unconfirmed.filter((it) => it !== robot);
        }
      }
      if (unconfirmed.length > 0) await pressStopButton(channel);
      return unconfirmed;
    });
  }

  close(): Promise<void> {
    return this.link.close();
  }
}

function answerOf(value: number, order: Order): Answer {
  if (value === Notice.Fresh || value === Notice.Halted) return { kind: "reset" };
  const { stop: lastBits, status } = decodeReport(value);
  const stops = [order.stop, nextStop(order.stop), nextStop(nextStop(order.stop))];
  const stop = stops.find((it) => it % MESSAGE_STOPS === lastBits);
  // Anything else is a late answer to an earlier poll.
  return stop !== undefined && status in Status ? { kind: "report", stop, status } : SILENCE;
}
