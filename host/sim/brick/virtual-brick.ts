import { UserError } from "../../../common/user-error.js";
import { decode, sizeOf } from "../../../compiler/bytecode/encoding.js";
import type { Chunk } from "../../../compiler/bytecode/image.js";
import { specOf } from "../../../compiler/bytecode/opcodes.js";
import { type Firmware, frame, TOGGLE_BIT } from "../../protocol/frame.js";
import type { Transceiver, Transmitter } from "../infrared.js";
import { InfraredPort } from "./infrared-port.js";
import { OPEN_INPUT, type Probe, SAMPLE_MS } from "./inputs.js";
import { type BrickEvent, Machine } from "./machine.js";
import type { Drive } from "./outputs.js";
import { RequestHandler } from "./requests.js";
import { Rom } from "./rom.js";
import { runRound } from "./scheduler.js";

const ROM_ROUND_MS = 1;
const BATTERY_MILLIVOLTS = 9000;
const UNPOWERED: Drive = { kind: "coast", power: 0 };

/** An RCX. It sees only bytes, input levels and the time. */
export class VirtualBrick implements Transceiver {
  onEvent: ((event: BrickEvent, atMs: number) => void) | undefined;
  readonly receivesOwnBytes: boolean = false;
  private readonly probes: Probe[] = [];
  private system: RequestHandler | Rom;
  private readonly port: InfraredPort = new InfraredPort((message) => this.report({ kind: "message", message }));
  /** The time of the next round, or of this one while it runs. */
  private roundMs: number = 0;
  private sampleMs: number = 0;
  private isSwitchOn: boolean = true;
  private replyCache: { readonly opcodeByte: number; readonly reply: number[] | undefined } | undefined;

  constructor(
    firmware: Firmware | "none",
    private readonly randomSeed: number = 0,
    private readonly batteryMillivolts: number = BATTERY_MILLIVOLTS,
  ) {
    this.system = this.boot(firmware);
  }

  /** The firmware's state, if there is firmware. */
  get machine(): Machine | undefined {
    return this.system instanceof RequestHandler ? this.system.machine : undefined;
  }

  get transmitter(): Transmitter {
    return this.port.transmitter;
  }

  drive(output: number): Drive {
    return this.machine?.drives[output] ?? UNPOWERED;
  }

  /** Puts a sensor on an input, counted from 0. */
  attach(input: number, probe: Probe): void {
    this.probes[input] = probe;
  }

  /** Holds an input at one raw level. */
  setInput(input: number, raw: number): void {
    this.attach(input, () => raw);
  }

  /** The On-Off button. The firmware, the programs and the variables outlast it, and a download does not. */
  setSwitch(isOn: boolean): void {
    if (isOn === this.isSwitchOn) return;
    this.isSwitchOn = isOn;
    this.replyCache = undefined;
    this.system.download = undefined;
    if (!isOn) this.machine?.switchOff();
    else if (this.machine) this.machine.switchedOn = true;
  }

  receive(byte: number, atMs: number): void {
    if (this.isSwitchOn) this.port.receive(byte, atMs);
  }

  /** Runs every round that starts up to this time, unless a debugger pauses one. */
  advanceTo(timeMs: number): void {
    while (this.roundMs <= timeMs) {
      const lengthMs = this.round();
      if (lengthMs === 0) return;
      this.roundMs += lengthMs;
    }
  }

  /** Handles a request, without its framing, and gives the reply or nothing. */
  answer(request: readonly number[]): number[] | undefined {
    if (this.machine?.switchedOn === false) return undefined;
    const [opcodeByte, ...operands] = request;
    const decoded = decode([opcodeByte & ~TOGGLE_BIT, ...operands], 0);
    const isUncached = decoded && specOf(decoded.op).uncached;
    if (this.replyCache?.opcodeByte !== opcodeByte || isUncached) {
      const payload = decoded && this.system.answer(decoded, request.slice(sizeOf(decoded.op)));
      this.replyCache = { opcodeByte, reply: payload && [opcodeByte ^ 0xff, ...payload] };
    }
    return this.replyCache.reply;
  }

  /** Stores a program in the selected slot, taking no time. */
  store(chunks: readonly Chunk[]): Machine {
    const { machine } = this;
    if (!machine) throw new UserError("A brick with no firmware cannot run a program. Choose a firmware for it.");
    machine.stopTasks();
    for (const { kind, number, code } of chunks) {
      const stored = machine.memory.allocate(machine.slot, kind, number, code.length);
      if (!stored) throw new UserError("The program does not fit in the brick's memory. Make it smaller.");
      stored.bytes.set(code);
      stored.complete = true;
    }
    return machine;
  }

  private round(): number {
    const { machine, port, roundMs } = this;
    if (machine?.pausedRound) return runRound(machine);
    if (machine) machine.nowMs = roundMs;
    for (; this.sampleMs <= roundMs; this.sampleMs += SAMPLE_MS) {
      for (const input of machine?.inputs ?? []) input.sample();
    }
    port.update(roundMs);
    const request = port.requests.shift();
    const reply = request && this.answer(request);
    if (reply) port.transmitter.send(frame(reply), roundMs);
    if (!(this.system instanceof RequestHandler)) return ROM_ROUND_MS;
    this.system.remote.update(this.system.machine);
    return runRound(this.system.machine);
  }

  private boot(firmware: Firmware | "none"): RequestHandler | Rom {
    const reboot = (next: Firmware | "none"): void => {
      this.system = this.boot(next);
    };
    if (firmware === "none") return new Rom(reboot);
    const peripherals = {
      probe: (input: number, powered: boolean): number => this.probes[input]?.(powered) ?? OPEN_INPUT,
      batteryMillivolts: (): number => Math.round(this.batteryMillivolts),
      report: (event: BrickEvent): void => this.report(event),
      sendMessage: (message: number): void => this.port.sendMessage(message, this.roundMs),
      sendBytes: (bytes: Uint8Array): void => {
        if (this.transmitter.busyUntilMs <= this.roundMs) this.transmitter.send(bytes, this.roundMs);
      },
    };
    const machine = new Machine(firmware, peripherals, this.randomSeed);
    machine.nowMs = this.roundMs;
    return new RequestHandler(machine, () => reboot("none"));
  }

  private report(event: BrickEvent): void {
    this.onEvent?.(event, this.roundMs);
  }
}
