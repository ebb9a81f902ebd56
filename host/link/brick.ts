// A brick at the other end of a link, real or virtual.
import {
  ALL_OUTPUTS,
  MAX_INT,
  MEMORY_BYTES,
  MIN_INT,
  OutputMode,
  runsOn,
  SLOT_COUNT,
  Source,
  type Target,
} from "../../compiler/bytecode/machine.js";
import { instruction } from "../../compiler/bytecode/opcodes.js";
import { FINGERPRINT_VARIABLE, fingerprintOf, type Program, sizeOfProgram } from "../../compiler/program.js";
import { causeOf, UserError } from "../../compiler/user-error.js";
import { sendChunks, type TransferOptions } from "./download.js";
import { FIRMWARE_TARGETS, type Firmware, ROM_KEY } from "./frame.js";
import { Link, NoReplyError } from "./link.js";
import { openPort } from "./ports.js";
import type { Transport } from "./transport.js";

/** A poll takes 100 ms, and a program needs up to about 150 ms to set its variables and publish them. */
const FINGERPRINT_POLLS = 4;
/** A stop that gets only half through leaves nothing on the brick to halt the motors, so it is tried for long. */
const STOP_PATIENCE_MS = 15_000;

export interface DownloadOptions extends TransferOptions {
  /** 1 to 5. By default the selected one. */
  readonly slot?: number;
}

export interface StartOptions {
  /** 1 to 5. By default the selected one. */
  readonly slot?: number;
  /** What the slot holds, for its variables' names. Not needed if this connection has downloaded it. */
  readonly program?: Pick<Program, "shared">;
}

export interface Brick {
  readonly firmware: Firmware;
  /** What to compile for. */
  readonly target: Target;
  /** Milliseconds on the brick's side of things: wall time for a real one, virtual time in a simulation. */
  now(): number;
  /** Stops the brick and replaces the program in a slot, which it leaves selected. Gives that slot. */
  download(program: Program, options?: DownloadOptions): Promise<number>;
  /** Starts a slot's program afresh. If it has exported shared variables, waits until they are ready. */
  start(options?: StartOptions): Promise<void>;
  /** Stops every task and brakes the outputs. Keeps trying for 15 s if the brick does not answer. */
  stop(): Promise<void>;
  /** An exported shared variable. A boolean reads 0 or 1. */
  read(name: string): Promise<number>;
  write(name: string, value: number | boolean): Promise<void>;
  /** Lets go of the port. The brick's program runs on. */
  close(): Promise<void>;
}

/** The program that was started has not published the fingerprint of the names that the host expects. */
export class WrongProgramError extends UserError {
  constructor(
    message: string,
    readonly slot: number,
  ) {
    super(message);
  }
}

export interface ConnectOptions {
  /** Such as `/dev/ttyUSB0`, `COM3` or `tcp:localhost:50637`. By default the `RCX_PORT` environment variable. */
  readonly port?: string;
  readonly signal?: AbortSignal;
}

export async function connect({ port = process.env.RCX_PORT, signal }: ConnectOptions = {}): Promise<Brick> {
  if (port === undefined)
    throw new UserError("No port is named. Give one, such as --port /dev/ttyUSB0, or set RCX_PORT.");
  return connectThrough(await openPort(port), signal);
}

export async function connectThrough(transport: Transport, signal?: AbortSignal): Promise<Brick> {
  try {
    const link = new Link(transport);
    const version = (await link.request(instruction("versions", ...ROM_KEY), { signal })).slice(4).join("");
    if (version in FIRMWARE_TARGETS) return new ConnectedBrick(link, version as Firmware);
    const found = version === "0000" ? "no firmware" : `firmware ${version}, which rcxc does not know`;
    throw new UserError(`The brick has ${found}. Load LEGO's, for example with "nqc -firmware firm0328.lgo".`);
  } catch (error) {
    await transport.close();
    throw error;
  }
}

function checkSlot(slot: number | undefined): void {
  if (slot === undefined || (Number.isInteger(slot) && slot >= 1 && slot <= SLOT_COUNT)) return;
  throw new UserError(`There is no slot ${slot}. Use 1 to ${SLOT_COUNT}.`);
}

class ConnectedBrick implements Brick {
  readonly target: Target;
  private readonly namesBySlot = new Map<number, readonly string[]>();
  private names: readonly string[] = [];
  private namesTrusted: boolean = false;

  constructor(
    private readonly link: Link,
    readonly firmware: Firmware,
  ) {
    this.target = FIRMWARE_TARGETS[firmware];
  }

  now(): number {
    return this.link.transport.now();
  }

  async download(program: Program, options: DownloadOptions = {}): Promise<number> {
    checkSlot(options.slot);
    if (!program?.chunks)
      throw new UserError("That is not a program. Pass the `program` that compile() gives, or see its diagnostics.");
    if (!runsOn(program.target, this.target)) {
      throw new UserError(
        `The program is built for rcx2, and this brick has firmware ${this.firmware}. Build it for rcx1.`,
      );
    }
    const size = sizeOfProgram(program);
    if (size > MEMORY_BYTES) {
      throw new UserError(`The program has ${size} bytes, and an empty brick holds ${MEMORY_BYTES}. Make it smaller.`);
    }
    options.signal?.throwIfAborted();
    const slot = await this.prepare(options.slot);
    this.namesBySlot.delete(slot);
    await sendChunks(this.link, program.chunks, options);
    this.namesBySlot.set(slot, program.shared);
    this.names = program.shared;
    return slot;
  }

  async start(options: StartOptions = {}): Promise<void> {
    checkSlot(options.slot);
    const slot = await this.prepare(options.slot);
    const [downloaded, wanted] = [this.namesBySlot.get(slot) ?? [], options.program?.shared ?? []];
    this.names = wanted.every((name) => downloaded.includes(name)) ? downloaded : wanted;
    await this.link.request(instruction("startTask", 0));
    if (this.names.length === 0 || (await this.confirmNames())) return;
    await this.stop();
    throw new WrongProgramError(`Slot ${slot} does not hold the expected program. Download it first.`, slot);
  }

  async stop(): Promise<void> {
    const deadline = this.now() + STOP_PATIENCE_MS;
    // Firmware 0309 leaves the motors running, so the brake is sent even if the stop's reply was lost.
    const requests = [instruction("stopAllTasks"), instruction("setOutput", OutputMode.brake | ALL_OUTPUTS)];
    for (;;) {
      const outcomes = await Promise.allSettled(requests.map((request) => this.link.request(request)));
      const failure = outcomes.find((outcome) => outcome.status === "rejected");
      if (!failure) return;
      if (!(failure.reason instanceof NoReplyError) || this.now() >= deadline) {
        const cause = causeOf(failure.reason);
        throw new UserError(`The brick could not be told to stop. If it still moves, switch it off. ${cause}`);
      }
    }
  }

  async read(name: string): Promise<number> {
    return this.poll(Source.variable, await this.variableNamed(name));
  }

  async write(name: string, value: number | boolean): Promise<void> {
    const number = typeof value === "boolean" ? Number(value) : value;
    if (!Number.isInteger(number) || number < MIN_INT || number > MAX_INT) {
      throw new UserError(`${name} cannot hold ${value}. Use a whole number from ${MIN_INT} to ${MAX_INT}.`);
    }
    await this.link.request(instruction("set", await this.variableNamed(name), Source.constant, number));
  }

  close(): Promise<void> {
    return this.link.transport.close();
  }

  /** Stops whatever runs, withdraws its fingerprint, selects the slot if one is named, and gives the selected one. */
  private async prepare(slot: number | undefined): Promise<number> {
    this.names = [];
    this.namesTrusted = false;
    await this.stop();
    await this.link.request(instruction("set", FINGERPRINT_VARIABLE, Source.constant, 0));
    if (slot === undefined) return (await this.poll(Source.slot, 0)) + 1;
    await this.link.request(instruction("selectSlot", slot - 1));
    return slot;
  }

  private async poll(source: number, argument: number): Promise<number> {
    return Buffer.from(await this.link.request(instruction("poll", source, argument))).readInt16LE();
  }

  private async confirmNames(): Promise<boolean> {
    for (let polls = 0; polls < FINGERPRINT_POLLS && !this.namesTrusted; polls++) {
      this.namesTrusted = (await this.poll(Source.variable, FINGERPRINT_VARIABLE)) === fingerprintOf(this.names);
    }
    return this.namesTrusted;
  }

  private async variableNamed(name: string): Promise<number> {
    const variable = this.names.indexOf(name);
    if (variable < 0) {
      const known =
        this.names.length > 0
          ? `Use one of: ${this.names.join(", ")}.`
          : "Download or start a program that exports it.";
      throw new UserError(`No shared variable is named "${name}". ${known}`);
    }
    if (await this.confirmNames()) return variable;
    throw new UserError(`The brick is not running the program that has "${name}". Start it first.`);
  }
}
