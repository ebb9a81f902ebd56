// The brick's five program slots: filling them, starting them, and what this connection knows of them.
import { UserError } from "../../common/user-error.js";
import { isMainTask } from "../../compiler/bytecode/image.js";
import { MEMORY_BYTES, runsOn, SLOT_COUNT, Source } from "../../compiler/bytecode/machine.js";
import { instruction } from "../../compiler/bytecode/opcodes.js";
import { dependsOnOverrides, UNDO_OVERRIDES } from "../../compiler/bytecode/overrides.js";
import { type Program, sizeOfProgram } from "../../compiler/bytecode/program.js";
import type { Firmware } from "../protocol/frame.js";
import { stampOf } from "../protocol/stamp.js";
import type { DownloadOptions, StartOptions } from "./brick.js";
import { roomBesideDatalog } from "./datalog-room.js";
import { emptySelectedSlot, findReusable, needsStamp, SPOILT_BYTES, sendProgram, sendStamp } from "./download.js";
import type { DownloadHistory } from "./history.js";
import type { Cancellable } from "./link.js";
import { type Peer, readFirstTaskLength, readSlot } from "./memory-map.js";
import { ignoreNoReply } from "./problems.js";
import type { SharedVariables } from "./shared-variables.js";
import { stopAndBrake } from "./stop.js";
import { exportsNames, findStored, hasShapeOf } from "./stored-build.js";

export const SLOTS: readonly number[] = Array.from({ length: SLOT_COUNT }, (_, index) => index + 1);
/** For so long after a download, the brick is taken to be as that left it. */
const FRESH_MS = 1000;

type SlotOptions = Pick<StartOptions, "slot" | "signal">;

/** The slot does not hold what was to be started. */
export class WrongProgramError extends UserError {
  constructor(readonly slot: number) {
    super(`Slot ${slot} does not hold the expected program. Download it first.`);
  }
}

export function checkSlot(slot: number | undefined): void {
  if (slot === undefined || SLOTS.includes(slot)) return;
  throw new UserError(`There is no slot ${slot}. Use 1 to ${SLOT_COUNT}.`);
}

interface Held {
  readonly program: Program;
  /** Whether nothing else can reach the brick, so that it need not be asked. */
  readonly isCertain?: boolean;
}

export class Slots {
  /** Says that the last download left too little memory for its datalog. */
  memoryWarning: string | undefined;
  /** By slot, what this connection has put there. */
  private readonly held = new Map<number, Held>();
  /** The brick is stopped with this slot selected, and has no fingerprint. */
  private fresh: { readonly slot: number; readonly atMs: number } | undefined;
  private lastStarted: number | undefined;

  constructor(
    private readonly brick: Peer & { readonly firmware: Firmware },
    private readonly shared: SharedVariables,
    private readonly history: DownloadHistory,
  ) {}

  /** For a simulation, which loads its brick without the link. */
  assume(slot: number, program: Program): void {
    this.held.set(slot, { program, isCertain: true });
  }

  async selected(options?: Cancellable): Promise<number> {
    return (await this.brick.link.poll(Source.slot, 0, options)) + 1;
  }

  /** Stops whatever runs. */
  async select(slot: number, options?: Cancellable): Promise<void> {
    this.fresh = undefined;
    await this.brick.link.request(instruction("selectSlot", slot - 1), options);
  }

  async download(program: Program, options: DownloadOptions): Promise<number> {
    this.check(program, options);
    const slot = await this.prepare(options);
    this.held.delete(slot);
    await this.store(program, async () => slot, options);
    this.held.set(slot, { program });
    this.fresh = { slot, atMs: this.now() };
    this.shared.expect(program.shared);
    return slot;
  }

  /** As a download and then a start, but what the start need not wait for comes after it or is left out. */
  async downloadAndStart(program: Program, options: DownloadOptions): Promise<void> {
    const { slot, signal } = options;
    if (program.shared.length > 0 || stampOf(program)?.disturbs !== false)
      return this.start({ slot: await this.download(program, options), signal });
    this.check(program, options);
    this.held.clear();
    await this.stop(options);
    if (slot !== undefined) await this.select(slot, { signal });
    await this.store(program, async () => slot ?? this.selected({ signal }), options);
    await this.launch(program, [], options);
    // By now the robot may have turned away.
    await this.shared.withdrawFingerprint({ timeoutMs: 0 }).catch(ignoreNoReply);
  }

  /** Starts only a slot that has the shared variables of `program`, if that has any. */
  async start(options: StartOptions = {}): Promise<void> {
    checkSlot(options.slot);
    const wanted = options.program?.shared ?? [];
    const isRestart = this.shared.isInUse(wanted);
    const fresh = this.freshIn(options);
    const slot = fresh ?? (await this.prepare(options));
    const { program, isCertain } = this.held.get(slot) ?? {};
    const known = program?.shared ?? [];
    const isKnown = wanted.every((name) => known.includes(name));
    const names = isKnown ? known : wanted;
    const isSure = (isKnown && (fresh !== undefined || isCertain)) || (isRestart && slot === this.lastStarted);
    if (wanted.length > 0 && !isSure && !(await this.holdsNames(slot, names, options)))
      throw new WrongProgramError(slot);
    await this.launchSlot(slot, isKnown ? program : undefined, names, options);
  }

  /** Starts only a slot that holds this very build. */
  async startBuild(program: Program, options: SlotOptions): Promise<void> {
    const fresh = this.freshIn(options);
    const slot = fresh ?? (await this.prepare(options));
    const isSure = fresh !== undefined && this.held.get(slot)?.program === program;
    if (!isSure && !(await this.holdsBuild(slot, program, options))) throw new WrongProgramError(slot);
    await this.launchSlot(slot, program, program.shared, options);
  }

  /** Starts any program, and gives its slot. */
  async startWhatever({ slot: named, signal }: SlotOptions): Promise<number> {
    const selected = await this.selected({ signal });
    const slot = named ?? selected;
    // The brick acknowledges a start even if there is nothing to start. On a poor link that goes unchecked.
    const length = await readFirstTaskLength(this.brick, slot, { signal }).catch(ignoreNoReply);
    if (length !== undefined && length <= SPOILT_BYTES)
      throw new UserError(`Slot ${slot} holds no program. Download one, or name another slot with --slot.`);
    // A program that was downloaded from here begins by putting right what the last one left, as after the Run button.
    const isLikely = ({ chunks }: Program): boolean => chunks.find(isMainTask)?.code.length === length;
    const likely = slot === selected ? this.history.recent().slice(0, SLOT_COUNT).find(isLikely) : undefined;
    if (likely) await this.stop({ signal });
    else await this.prepare({ slot, signal });
    await this.launch(likely, [], { signal });
    return slot;
  }

  /** Leaves the selection as it was. */
  async clear(slots: readonly number[], { signal }: Cancellable): Promise<void> {
    for (const slot of slots) checkSlot(slot);
    const selected = await this.prepare({ signal });
    for (const slot of slots) {
      await this.select(slot, { signal });
      this.held.delete(slot);
      await emptySelectedSlot(this.brick.link, { signal });
    }
    if (slots.length > 0) await this.select(selected);
  }

  /** The brick must be stopped, since a motor that runs would obey at once. */
  async undoOverrides({ signal }: Cancellable = {}): Promise<void> {
    if (this.brick.target === "rcx1") return;
    for (const request of UNDO_OVERRIDES) await this.brick.link.request(request, { signal });
  }

  private now(): number {
    return this.brick.link.transport.now();
  }

  private check(program: Program, { slot }: SlotOptions): void {
    const { target, firmware } = this.brick;
    checkSlot(slot);
    if (!program?.chunks)
      throw new UserError("That is not a program. Pass the `program` that compile() gives, or see its diagnostics.");
    if (!runsOn(program.target, target))
      throw new UserError(`The program is built for rcx2, and this brick has firmware ${firmware}. Build it for rcx1.`);
    const size = sizeOfProgram(program);
    if (size > MEMORY_BYTES)
      throw new UserError(`The program has ${size} bytes, and an empty brick holds ${MEMORY_BYTES}. Make it smaller.`);
  }

  private freshIn({ slot }: SlotOptions): number | undefined {
    const { fresh } = this;
    return fresh && this.now() - fresh.atMs < FRESH_MS && (slot ?? fresh.slot) === fresh.slot ? fresh.slot : undefined;
  }

  private async stop({ signal }: Cancellable): Promise<void> {
    signal?.throwIfAborted();
    this.fresh = undefined;
    this.shared.expect([]);
    await stopAndBrake(this.brick.link, { signal, target: this.brick.target });
  }

  /** Stops whatever runs, withdraws its fingerprint, selects the slot if one is named, and gives the selected one. */
  private async prepare({ slot, signal }: SlotOptions): Promise<number> {
    await this.stop({ signal });
    await this.shared.withdrawFingerprint({ signal });
    if (slot === undefined) return this.selected({ signal });
    await this.select(slot, { signal });
    return slot;
  }

  private async store(program: Program, slot: () => Promise<number>, options: DownloadOptions): Promise<void> {
    const { brick, history } = this;
    const stored = await findReusable(brick, slot, program, history.recent(), options);
    const hasChanged = await sendProgram(brick.link, program, stored, options);
    history.add(program);
    const { spareBytes, warning } = await roomBesideDatalog(brick, program);
    this.memoryWarning = warning;
    const stamp = hasChanged && needsStamp(brick.target, program) ? stampOf(program) : undefined;
    // A stamp must not take the last bytes that the datalog needs.
    if (stamp && (spareBytes < 0 || spareBytes >= stamp.code.length)) await sendStamp(brick.link, stamp);
  }

  private async holdsNames(slot: number, names: readonly string[], { signal }: Cancellable): Promise<boolean> {
    const own = this.held.get(slot)?.program;
    const reading = readSlot(this.brick, slot, { signal });
    const isOwn = own?.shared === names;
    // A link can be too poor for the memory map, and yet good enough for a trip.
    const stored = await (isOwn ? reading.catch(ignoreNoReply) : reading);
    if (!stored || (isOwn && this.isUntraceable(own) && hasShapeOf(stored, own))) return true;
    return exportsNames(this.brick, stored, names, { signal });
  }

  private async holdsBuild(slot: number, program: Program, { signal }: Cancellable): Promise<boolean> {
    const stored = await readSlot(this.brick, slot, { signal });
    if (this.held.get(slot)?.program === program && this.isUntraceable(program)) return hasShapeOf(stored, program);
    return (await findStored(this.brick, stored, [program], { signal, isStopped: true })) !== undefined;
  }

  /** Such a program can be known only to the connection that has sent it. */
  private isUntraceable(program: Program): boolean {
    return this.brick.target === "rcx1" && stampOf(program) === undefined;
  }

  private async launchSlot(
    slot: number,
    program: Program | undefined,
    names: readonly string[],
    options: Cancellable,
  ): Promise<void> {
    await this.launch(program, names, options);
    this.lastStarted = slot;
    if (names.length === 0 || (await this.shared.confirm())) return;
    await stopAndBrake(this.brick.link, { target: this.brick.target });
    throw new WrongProgramError(slot);
  }

  /** `program` is what the slot holds, if that is known. */
  private async launch(program: Program | undefined, names: readonly string[], { signal }: Cancellable): Promise<void> {
    this.fresh = undefined;
    if (!program || dependsOnOverrides(program)) await this.undoOverrides({ signal });
    this.shared.expect(names);
    signal?.throwIfAborted();
    // The signal is ignored from here on, since cancelling would leave it unknown whether the program runs.
    await this.brick.link.request(instruction("startTask", 0));
  }
}
