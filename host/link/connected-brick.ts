import { viewOf } from "../../common/bytes.js";
import { UserError } from "../../common/user-error.js";
import {
  MAX_INT,
  MEMORY_BYTES,
  MIN_INT,
  runsOn,
  SLOT_COUNT,
  Source,
  type Target,
} from "../../compiler/bytecode/machine.js";
import { instruction } from "../../compiler/bytecode/opcodes.js";
import { dependsOnOverrides, UNDO_OVERRIDES } from "../../compiler/bytecode/overrides.js";
import { FINGERPRINT_VARIABLE, fingerprintOf, type Program, sizeOfProgram } from "../../compiler/bytecode/program.js";
import { type ConsoleOutput, consoleOutputOf } from "../protocol/console-lines.js";
import { FIRMWARE_TARGETS, type Firmware } from "../protocol/frame.js";
import type { TransferOptions } from "./blocks.js";
import type { Brick, BrickInfo, ClearOptions, DownloadOptions, StartOptions } from "./brick.js";
import { type DatalogEntry, ownLogOf, readDatalog } from "./datalog.js";
import { emptySelectedSlot, sendChunks } from "./download.js";
import type { Cancellable, Link } from "./link.js";
import { readMemoryMap } from "./memory-map.js";
import { deliverMessage } from "./message.js";
import { ignoreNoReply } from "./problems.js";
import { clockText, requestsFor, type Settings } from "./settings.js";
import { stopAndBrake } from "./stop.js";

/** A poll takes 100 ms, and a program needs up to about 150 ms to set its variables and publish them. */
const FINGERPRINT_POLLS = 4;
export const SLOTS: readonly number[] = Array.from({ length: SLOT_COUNT }, (_, index) => index + 1);

/** The program that was started has not published the fingerprint of the names that the host expects. */
export class WrongProgramError extends UserError {
  constructor(
    message: string,
    readonly slot: number,
  ) {
    super(message);
  }
}

function checkSlot(slot: number | undefined): void {
  if (slot === undefined || SLOTS.includes(slot)) return;
  throw new UserError(`There is no slot ${slot}. Use 1 to ${SLOT_COUNT}.`);
}

export function checkExportsShared({ shared }: Pick<Program, "shared">): void {
  if (shared?.length > 0) return;
  throw new UserError("The program exports no shared variable. Declare one, as in `export const speed = shared(3)`.");
}

export function variableOf(names: readonly string[], name: string): number {
  if (names.includes(name)) return names.indexOf(name);
  const known = names.length > 0 ? `Use one of: ${names.join(", ")}.` : "Download or start a program that exports it.";
  throw new UserError(`No shared variable is named "${name}". ${known}`);
}

export class ConnectedBrick implements Brick {
  readonly target: Target;
  /** By slot, what this connection has put there. */
  private readonly downloaded = new Map<number, Program>();
  /** The shared variables of the program that should be running. They are trusted once its fingerprint has been read. */
  private names: readonly string[] = [];
  private namesTrusted: boolean = false;

  constructor(
    readonly link: Link,
    readonly firmware: Firmware,
    readonly rom: string,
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
    if (size > MEMORY_BYTES)
      throw new UserError(`The program has ${size} bytes, and an empty brick holds ${MEMORY_BYTES}. Make it smaller.`);
    const slot = await this.prepare(options);
    this.downloaded.delete(slot);
    await sendChunks(this.link, program.chunks, options);
    this.downloaded.set(slot, program);
    this.names = program.shared;
    return slot;
  }

  async start(options: StartOptions = {}): Promise<void> {
    checkSlot(options.slot);
    const slot = await this.prepare(options);
    const stored = this.downloaded.get(slot);
    // The caller's program tells only the names, and the slot may hold another build that has the same.
    if (!stored || dependsOnOverrides(stored)) await this.undoOverrides(options);
    const known = stored?.shared ?? [];
    const wanted = options.program?.shared ?? [];
    this.names = wanted.every((name) => known.includes(name)) ? known : wanted;
    options.signal?.throwIfAborted();
    // The signal is ignored from here on, since cancelling would leave it unknown whether the program runs.
    await this.link.request(instruction("startTask", 0));
    if (this.names.length === 0 || (await this.confirmNames())) return;
    await this.stop();
    throw new WrongProgramError(`Slot ${slot} does not hold the expected program. Download it first.`, slot);
  }

  async attach({ shared }: Pick<Program, "shared">, options: Cancellable = {}): Promise<void> {
    checkExportsShared({ shared });
    this.names = shared;
    this.namesTrusted = false;
    await this.requireNames(shared.join(", "), options);
  }

  stop(): Promise<void> {
    return stopAndBrake(this.link, { target: this.target });
  }

  async read(name: string, options: Cancellable = {}): Promise<number> {
    return this.link.poll(Source.variable, await this.variableNamed(name, options), { signal: options.signal });
  }

  async write(name: string, value: number | boolean, options: Cancellable = {}): Promise<void> {
    const number = typeof value === "boolean" ? Number(value) : value;
    if (!Number.isInteger(number) || number < MIN_INT || number > MAX_INT)
      throw new UserError(`${name} cannot hold ${value}. Use a whole number from ${MIN_INT} to ${MAX_INT}.`);
    const variable = await this.variableNamed(name, options);
    await this.link.request(instruction("set", variable, Source.constant, number), { signal: options.signal });
  }

  sendMessage(message: number, options?: Cancellable): Promise<void> {
    return deliverMessage(this.link, message, options);
  }

  async datalog(options?: TransferOptions): Promise<DatalogEntry[]> {
    return ownLogOf(await readDatalog(this.link, options));
  }

  async console(program: Pick<Program, "console">, options?: TransferOptions): Promise<ConsoleOutput> {
    if (!program?.console)
      throw new UserError("The program has no lines of console.log. Pass one that prints, compiled from its .ts file.");
    const output = consoleOutputOf(await readDatalog(this.link, options), program.console);
    if (output) return output;
    throw new UserError("The datalog does not hold this program's lines. Download and start it first.");
  }

  async info({ signal }: Cancellable = {}): Promise<BrickInfo> {
    const batteryMillivolts = await this.battery({ signal });
    const clock = clockText(await this.link.poll(Source.watch, 0, { signal }));
    const slot = await this.selectedSlot({ signal });
    const map = await readMemoryMap(this.link, { signal }).catch(ignoreNoReply);
    const memory = map && {
      slots: map.slots.map(({ bytes }) => bytes),
      datalog: map.datalogBytes,
      free: map.freeBytes,
    };
    return { firmware: this.firmware, rom: this.rom, batteryMillivolts, clock, slot, memory };
  }

  async configure(settings: Settings, { signal }: Cancellable = {}): Promise<void> {
    for (const request of requestsFor(settings)) await this.link.request(request, { signal });
  }

  async clear({ signal, ...named }: ClearOptions = {}): Promise<void> {
    const isAll = named.slots === undefined && named.datalog === undefined;
    const { slots = [], datalog } = isAll ? { slots: SLOTS, datalog: true } : named;
    for (const slot of slots) checkSlot(slot);
    const selected = await this.prepare({ signal });
    for (const slot of slots) {
      await this.selectSlot(slot, { signal });
      this.downloaded.delete(slot);
      await emptySelectedSlot(this.link, { signal });
    }
    if (slots.length > 0) await this.selectSlot(selected);
    if (datalog) await this.link.request(instruction("createDatalog", 0), { signal });
  }

  close(): Promise<void> {
    return this.link.close();
  }

  /** In millivolts. */
  async battery(options?: Cancellable): Promise<number> {
    return viewOf(await this.link.request(instruction("battery"), options)).getUint16(0, true);
  }

  async selectedSlot(options?: Cancellable): Promise<number> {
    return (await this.link.poll(Source.slot, 0, options)) + 1;
  }

  /** The brick must be stopped, since a motor that runs would obey at once. */
  async undoOverrides({ signal }: Cancellable = {}): Promise<void> {
    if (this.target === "rcx1") return;
    for (const request of UNDO_OVERRIDES) await this.link.request(request, { signal });
  }

  /** Stops whatever runs. */
  async selectSlot(slot: number, options?: Cancellable): Promise<void> {
    await this.link.request(instruction("selectSlot", slot - 1), options);
  }

  /** Stops whatever runs, withdraws its fingerprint, selects the slot if one is named, and gives the selected one. */
  private async prepare({ slot, signal }: StartOptions): Promise<number> {
    signal?.throwIfAborted();
    this.names = [];
    this.namesTrusted = false;
    await stopAndBrake(this.link, { signal, target: this.target });
    await this.link.request(instruction("set", FINGERPRINT_VARIABLE, Source.constant, 0), { signal });
    if (slot === undefined) return this.selectedSlot({ signal });
    await this.selectSlot(slot, { signal });
    return slot;
  }

  private async confirmNames(signal?: AbortSignal): Promise<boolean> {
    for (let polls = 0; polls < FINGERPRINT_POLLS && !this.namesTrusted; polls++) {
      const published = await this.link.poll(Source.variable, FINGERPRINT_VARIABLE, { signal });
      this.namesTrusted = published === fingerprintOf(this.names);
    }
    return this.namesTrusted;
  }

  private async requireNames(wanted: string, { signal }: Cancellable): Promise<void> {
    if (await this.confirmNames(signal)) return;
    throw new UserError(`The brick is not running the program that has ${wanted}. Start it first.`);
  }

  private async variableNamed(name: string, options: Cancellable): Promise<number> {
    const variable = variableOf(this.names, name);
    await this.requireNames(`"${name}"`, options);
    return variable;
  }
}
