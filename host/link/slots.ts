// The brick's five program slots: filling them, starting them, and what this connection knows of them.
import { UserError } from "../../common/user-error.js";
import { isMainTask, isSameChunk } from "../../compiler/bytecode/image.js";
import { MEMORY_BYTES, runsOn, SLOT_COUNT, Source } from "../../compiler/bytecode/machine.js";
import { instruction } from "../../compiler/bytecode/opcodes.js";
import { dependsOnOverrides, UNDO_OVERRIDES } from "../../compiler/bytecode/overrides.js";
import { type Program, sizeOfProgram } from "../../compiler/bytecode/program.js";
import type { Firmware } from "../protocol/frame.js";
import { robotNumberOf } from "../protocol/numbering.js";
import { STAMP, stampOf } from "../protocol/stamp.js";
import type { DownloadOptions, StartOptions } from "./brick.js";
import { roomBesideDatalog } from "./datalog-room.js";
import { emptySelectedSlot, findReusable, needsStamp, SPOILT_BYTES, sendProgram, sendStamp } from "./download.js";
import type { DownloadHistory } from "./history.js";
import type { Cancellable } from "./link.js";
import { type Peer, readFirstTaskLength, readSlot } from "./memory-map.js";
import { nextSteps } from "./next-steps.js";
import { ignoreNoReply } from "./problems.js";
import type { SharedVariables } from "./shared-variables.js";
import { stopAndBrake } from "./stop.js";
import { exportsNames, findStored, hasShapeOf } from "./stored-build.js";

export const SLOTS: readonly number[] = Array.from({ length: SLOT_COUNT }, (_, index) => index + 1);
/** For so long after a download, the brick is taken to be as that left it. */
const FRESH_MS = 1000;
/** A start cannot do without the memory map, so on a poor link it tries for long. */
const MAP_TIMEOUT_MS = 30_000;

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

/** The slot that was selected at that time. */
interface Selection {
  readonly slot: number;
  readonly atMs: number;
}

interface Held {
  readonly program: Program;
  /** Whether nothing else can reach the brick, so that it need not be asked. */
  readonly isCertain?: boolean;
  /** Whether the brick cannot tell it from another of the same lengths. */
  readonly isUntraceable?: boolean;
}

function untraceable(cause: string): string {
  return (
    `the slot has no stamp, since ${cause}. Firmware 0309 cannot say what it holds without one, ` +
    "so navigate will refuse it and watch shows only its shared variables."
  );
}

function unwakeable(cause: string): UserError {
  return new UserError(
    `The slot has no stamp, since ${cause}, and without one the tower cannot start a numbered robot. ` +
      `${nextSteps.findMemory} Then download again.`,
  );
}

export class Slots {
  /** Those of the last download. */
  warnings: readonly string[] = [];
  /** By slot, what this connection has put there. */
  private readonly held = new Map<number, Held>();
  /** The brick is stopped with this slot selected, and has no fingerprint. */
  private fresh: Selection | undefined;
  private seen: Selection | undefined;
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

  /** What this host has downloaded lately, to any brick. */
  recentDownloads(): readonly Program[] {
    return this.history.recent();
  }

  /** So that the next download sends only what differs from it, if the slot holds it. */
  noteDownload(program: Program): void {
    this.history.add(program);
  }

  async selected(options?: Cancellable): Promise<number> {
    return (await this.brick.link.poll(Source.slot, 0, options)) + 1;
  }

  /** Asks for the selected slot ahead of a download, while there is nothing else to do. */
  async lookAhead(options: Cancellable): Promise<void> {
    const slot = await this.selected(options);
    this.seen = { slot, atMs: this.now() };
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
    this.held.set(slot, await this.store(program, async () => slot, options));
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
    const length = await readFirstTaskLength(this.brick, slot, { signal, timeoutMs: 0 }).catch(ignoreNoReply);
    if (length === 0 || (length === SPOILT_BYTES && (await this.hasOtherChunks(slot, { signal }))))
      throw new UserError(`Slot ${slot} holds no program. Download one, or name another slot with --slot.`);
    // A program that was downloaded from here begins by putting right what the last one left, as after the Run button.
    const isLikely = ({ chunks }: Program): boolean => chunks.find(isMainTask)?.code.length === length;
    const mayHurry = slot === selected && this.brick.target === "rcx2";
    const likely = mayHurry ? this.history.recent().slice(0, SLOT_COUNT).find(isLikely) : undefined;
    if (likely) await this.stop({ signal });
    else await this.prepare({ slot, signal });
    await this.launch(likely, [], { signal });
    return slot;
  }

  /**
   * Whether a fingerprint of these names can be the selected slot's. The Run button leaves another program's in place.
   * Firmware 0309 is taken at its word, since asking it would disturb that very fingerprint.
   */
  async mayExport(names: readonly string[], { signal }: Cancellable): Promise<boolean> {
    if (this.brick.target === "rcx1") return true;
    const stored = await readSlot(this.brick, await this.selected({ signal }), { signal });
    return exportsNames(this.brick, stored, names, { signal });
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
    const fresh = this.slotIfRecent(this.fresh);
    return (slot ?? fresh) === fresh ? fresh : undefined;
  }

  private slotIfRecent(selection: Selection | undefined): number | undefined {
    return selection && this.now() - selection.atMs < FRESH_MS ? selection.slot : undefined;
  }

  private async stop({ signal }: Cancellable): Promise<void> {
    signal?.throwIfAborted();
    this.fresh = undefined;
    this.shared.expect([]);
    await stopAndBrake(this.brick.link, { signal, target: this.brick.target });
  }

  /** Stops whatever runs, withdraws its fingerprint, selects the slot if one is named, and gives the selected one. */
  private async prepare({ slot, signal }: SlotOptions): Promise<number> {
    const seen = this.slotIfRecent(this.seen);
    this.seen = undefined;
    await this.stop({ signal });
    await this.shared.withdrawFingerprint({ signal });
    if (slot === undefined) return seen ?? this.selected({ signal });
    await this.select(slot, { signal });
    return slot;
  }

  private async store(program: Program, slot: () => Promise<number>, options: DownloadOptions): Promise<Held> {
    const { brick, history } = this;
    const stored = await findReusable(brick, slot, program, history.recent(), options);
    const hasChanged = await sendProgram(brick.link, program, stored, options);
    history.add(program);
    const { spareBytes, warning } = await roomBesideDatalog(brick, program);
    const lack = hasChanged && needsStamp(brick.target, program) ? await this.stamp(program, spareBytes) : undefined;
    if (lack !== undefined && robotNumberOf(program.chunks)) throw unwakeable(lack);
    const isUntraceable = lack !== undefined && brick.target === "rcx1";
    this.warnings = [...(warning ? [warning] : []), ...(isUntraceable ? [untraceable(lack)] : [])];
    return { program, isUntraceable };
  }

  /** Gives the cause, if the slot is left without one. */
  private async stamp(program: Program, spareBytes: number): Promise<string | undefined> {
    const stamp = stampOf(program);
    if (!stamp) return "the program has all ten tasks";
    if (spareBytes >= 0 && spareBytes < stamp.code.length) return "the datalog needs the last bytes of memory";
    return (await sendStamp(this.brick.link, stamp)) ? undefined : "the memory is full or the link failed";
  }

  /** A main task of one byte can reach no other chunk, so beside any it is what a broken-off download has left. */
  private async hasOtherChunks(slot: number, options: Cancellable): Promise<boolean> {
    const { chunks } = await readSlot(this.brick, slot, options);
    return chunks.some((chunk) => !isMainTask(chunk) && !isSameChunk(chunk, STAMP));
  }

  private async holdsNames(
    slot: number,
    names: readonly string[],
    { program, signal }: StartOptions,
  ): Promise<boolean> {
    const own = this.held.get(slot);
    const isOwn = own?.program.shared === names;
    // A link can be too poor for the memory map, and yet good enough for a trip.
    const stored = await (isOwn
      ? readSlot(this.brick, slot, { signal }).catch(ignoreNoReply)
      : readSlot(this.brick, slot, { signal, timeoutMs: MAP_TIMEOUT_MS }));
    if (!stored || (isOwn && own.isUntraceable && hasShapeOf(stored, own.program))) return true;
    // The lengths are all that anyone can know of a program that has no place for a stamp.
    const whole = program && "chunks" in program ? (program as Program) : undefined;
    if (whole && this.brick.target === "rcx1" && !stampOf(whole)) return hasShapeOf(stored, whole);
    return exportsNames(this.brick, stored, names, { signal, isStopped: true });
  }

  private async holdsBuild(slot: number, program: Program, { signal }: Cancellable): Promise<boolean> {
    const stored = await readSlot(this.brick, slot, { signal, timeoutMs: MAP_TIMEOUT_MS });
    const own = this.held.get(slot);
    if (own?.program === program && own.isUntraceable) return hasShapeOf(stored, program);
    return (await findStored(this.brick, stored, [program], { signal, isStopped: true })) !== undefined;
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
