import { viewOf } from "../../common/bytes.js";
import { UserError } from "../../common/user-error.js";
import { Source, type Target } from "../../compiler/bytecode/machine.js";
import { instruction } from "../../compiler/bytecode/opcodes.js";
import type { Program } from "../../compiler/bytecode/program.js";
import { type ConsoleOutput, consoleOutputOf } from "../protocol/console-lines.js";
import { FIRMWARE_TARGETS, type Firmware } from "../protocol/frame.js";
import type { TransferOptions } from "./blocks.js";
import type { Brick, BrickInfo, ClearOptions, DownloadOptions, StartOptions } from "./brick.js";
import { type DatalogEntry, ownLogOf, readDatalog } from "./datalog.js";
import { type DownloadHistory, historyInMemory } from "./history.js";
import type { Cancellable, Link } from "./link.js";
import { readMemoryMap } from "./memory-map.js";
import { deliverMessage } from "./message.js";
import { ignoreNoReply } from "./problems.js";
import { type ReceiveOptions, receiveMessage } from "./receive-message.js";
import { clockText, requestsFor, type Settings } from "./settings.js";
import { checkExportsShared, SharedVariables } from "./shared-variables.js";
import { SLOTS, Slots } from "./slots.js";
import { stopAndBrake } from "./stop.js";

export class ConnectedBrick implements Brick {
  readonly target: Target;
  readonly slots: Slots;
  private readonly shared: SharedVariables;

  constructor(
    readonly link: Link,
    readonly firmware: Firmware,
    readonly rom: string,
    history: DownloadHistory = historyInMemory(),
  ) {
    this.target = FIRMWARE_TARGETS[firmware];
    this.shared = new SharedVariables(link);
    this.slots = new Slots(this, this.shared, history);
  }

  now(): number {
    return this.link.transport.now();
  }

  download(program: Program, options: DownloadOptions = {}): Promise<number> {
    return this.slots.download(program, options);
  }

  start(options?: StartOptions): Promise<void> {
    return this.slots.start(options);
  }

  async attach({ shared }: Pick<Program, "shared">, options: Cancellable = {}): Promise<void> {
    checkExportsShared({ shared });
    await this.shared.attach(shared, () => this.slots.mayExport(shared, options), options);
  }

  stop(): Promise<void> {
    return stopAndBrake(this.link, { target: this.target });
  }

  read(name: string, options: Cancellable = {}): Promise<number> {
    return this.shared.read(name, options);
  }

  write(name: string, value: number | boolean, options: Cancellable = {}): Promise<void> {
    return this.shared.write(name, value, options);
  }

  sendMessage(message: number, options?: Cancellable): Promise<void> {
    return deliverMessage(this.link, message, options);
  }

  receiveMessage(options?: ReceiveOptions): Promise<number | undefined> {
    return receiveMessage(this.link, options);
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
    const slot = await this.slots.selected({ signal });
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
    await this.slots.clear(slots, { signal });
    if (datalog) await this.link.request(instruction("createDatalog", 0), { signal });
  }

  close(): Promise<void> {
    return this.link.close();
  }

  /** In millivolts. */
  async battery(options?: Cancellable): Promise<number> {
    return viewOf(await this.link.request(instruction("battery"), options)).getUint16(0, true);
  }
}
