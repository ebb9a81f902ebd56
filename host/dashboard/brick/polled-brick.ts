// A brick at the far end of a tower. All that is known of it has been polled.

import { sleep } from "../../../common/timers.js";
import { UserError } from "../../../common/user-error.js";
import { handshake } from "../../link/connect.js";
import type { ConnectedBrick } from "../../link/connected-brick.js";
import { ownLogOf, readDatalog } from "../../link/datalog.js";
import { hasDatalogSizeOf } from "../../link/datalog-room.js";
import { Identification } from "../../link/inspect/identification.js";
import { hasStarted, identify } from "../../link/inspect/identify.js";
import { Inspector, type Snapshot } from "../../link/inspect/snapshot.js";
import { nextSteps } from "../../link/next-steps.js";
import { ignoreNoReply, isTransient } from "../../link/problems.js";
import { WrongProgramError } from "../../link/slots.js";
import { stopAndBrake } from "../../link/stop.js";
import type { ListedProgram } from "../../programs/listed-program.js";
import { type Build, listingOf } from "../../programs/load-build.js";
import { consoleOutputOf, headerOf } from "../../protocol/console-lines.js";
import type { Rig } from "../../setup/rig.js";
import type { JobContext } from "../jobs.js";
import type { BrickView, ConsoleView, Sample, State } from "../protocol.js";
import { type BrickController, datalogView, withSample } from "./brick-controller.js";
import { TowerSocket } from "./tower-socket.js";

const UNWATCHED_MS = 200;
const SNAPSHOTS_A_BATTERY_READING = 10;
const NOT_HELD = "The selected slot does not hold this program. Press Download.";
const FULL = "The datalog is full, so any later lines are lost.";
const OTHER_LINES = "This program does not have the text of the datalog's lines. Open the .ts file that wrote them.";

export class PolledBrick implements BrickController {
  listed: ListedProgram;
  millivolts: number | undefined;
  samples: readonly Sample[] = [];
  datalog: State["datalog"] = [];
  /** With no page open the brick is left alone, so that it can switch itself off. */
  isWatched: boolean = false;
  readonly tower: TowerSocket;
  /** The brick was out of reach when it should have stopped, and may still be moving. */
  isStopPending: boolean = false;
  /** The brick has not answered since the snapshot was taken. */
  private isOutOfReach: boolean = false;
  private downloadWarnings: readonly string[] = [];
  private printed: ConsoleView | undefined;
  private snapshot: Snapshot | undefined;
  private readonly identification: Identification;
  private readonly brick: ConnectedBrick;

  constructor(
    rig: Rig,
    build: Build,
    private readonly slot: number | undefined,
  ) {
    this.brick = rig.brick;
    this.listed = listingOf(build, build.project.file);
    this.identification = new Identification(rig.brick, (signal) =>
      identify(rig.brick, [this.listed.program], { signal }),
    );
    // Another program may have been put on the brick while the tower was away.
    this.tower = new TowerSocket(rig.brick.link, rig.openTower, () => this.identification.forget());
  }

  get console(): ConsoleView | null {
    return this.printed ?? (this.listed.program.console ? { lines: [] } : null);
  }

  view(): BrickView {
    const { inputs = [], outputs = [], variables = {}, optimisedAway = [], slot } = this.snapshot ?? {};
    const { shared } = this.listed.program;
    const names = [...new Set([...shared, ...Object.keys(variables), ...optimisedAway])];
    return {
      isStale: this.tower.isUnplugged || this.isOutOfReach,
      slot,
      inputs,
      outputs,
      variables: names.map((name) => ({
        name,
        value: Object.hasOwn(variables, name) ? (variables[name] ?? undefined) : undefined,
        isShared: shared.includes(name),
      })),
      warnings: [...(this.identification.isMissing ? [NOT_HELD] : []), ...this.downloadWarnings],
    };
  }

  /** Keeps the view fresh until `signal`. */
  async watch(signal: AbortSignal, notify: (text: string) => void): Promise<void> {
    while (!signal.aborted) {
      try {
        await this.tower.awaitReturn(signal, notify);
        if (this.isStopPending && (await this.stopOnceInReach(signal)))
          notify("The brick is back in reach, and is stopped.");
        await this.poll(signal);
      } catch (error) {
        this.tower.noteUnplugging(error);
        this.isOutOfReach = true;
      }
    }
  }

  private async stopOnceInReach(signal: AbortSignal): Promise<boolean> {
    while (this.isStopPending && !signal.aborted) {
      try {
        await stopAndBrake(this.brick.link, { signal, target: this.brick.target });
        this.isStopPending = false;
      } catch (error) {
        if (!isTransient(error)) throw error;
      }
    }
    return !this.isStopPending;
  }

  private async poll(signal: AbortSignal): Promise<void> {
    const { brick } = this;
    const inspector = new Inspector(brick, this.identification, signal);
    const readAll = async (count: number): Promise<void> => {
      if (count % SNAPSHOTS_A_BATTERY_READING === 0) this.millivolts = await brick.battery({ signal });
      this.snapshot = await inspector.snapshot();
      this.isOutOfReach = false;
      const levels = this.snapshot.inputs.map(({ raw }) => raw);
      this.samples = withSample(this.samples, brick.now(), levels);
    };
    const miss = (error: unknown): void => {
      ignoreNoReply(error);
      this.isOutOfReach = true;
    };
    for (let count = 0; !signal.aborted; ) {
      if (this.isWatched) await readAll(count++).catch(miss);
      else await sleep(UNWATCHED_MS);
    }
  }

  place(): void {
    // Starting a trip may select another slot.
    if (this.identification.isMissing) this.identification.forget();
  }

  /** From now on this is the program that the brick is expected to hold. */
  expect(build: Build): void {
    this.listed = listingOf(build, build.project.file);
    this.identification.forget();
    this.snapshot = this.printed = undefined;
    this.datalog = [];
    this.downloadWarnings = [];
  }

  async download(build: Build, context: JobContext, slot: number | undefined = this.slot): Promise<void> {
    this.identification.forget();
    await this.checkFirmware(context);
    const listed = listingOf(build, build.project.file);
    await this.brick.download(listed.program, { ...context, slot });
    this.listed = listed;
    this.downloadWarnings = this.brick.slots.warnings.map((warning) => `After the download, ${warning}`);
  }

  /** A class shares one tower among its bricks, and a build suits only some firmware. */
  private async checkFirmware({ signal }: JobContext): Promise<void> {
    const { firmware, target } = await handshake(this.brick.link, signal);
    if (target === this.brick.target) return;
    throw new UserError(
      `This brick has firmware ${firmware}, and the one that was connected has ${this.brick.firmware}. ${nextSteps.reconnect}`,
    );
  }

  async run({ signal }: JobContext): Promise<void> {
    this.isStopPending = false;
    this.place();
    try {
      await this.brick.slots.startBuild(this.listed.program, { slot: this.slot, signal });
    } catch (error) {
      if (!(error instanceof WrongProgramError)) throw error;
      this.identification.forget();
      throw new UserError(`Slot ${error.slot} does not hold this program as it is now. Press Download.`);
    }
  }

  async stop(): Promise<void> {
    this.isStopPending = true;
    await this.tower.insist(() => this.brick.stop());
    this.isStopPending = false;
  }

  async write(name: string, value: number): Promise<void> {
    await this.brick.attach(this.listed.program);
    await this.brick.write(name, value);
  }

  async readDatalog(context: JobContext): Promise<void> {
    const entries = await readDatalog(this.brick.link, context);
    const { program } = this.listed;
    const isWriter = program.channels !== undefined && (await this.hasRunProgram(context));
    this.datalog = datalogView(ownLogOf(entries), isWriter ? program : undefined);
    const output = consoleOutputOf(entries, program.console);
    const lines = output?.lines.map((text, id) => ({ id, text })) ?? [];
    const problem = output ? output.isFull && FULL : headerOf(entries) && OTHER_LINES;
    this.printed = output || problem ? { lines, warning: problem || undefined } : undefined;
  }

  private async hasRunProgram({ signal }: JobContext): Promise<boolean> {
    const { program } = this.listed;
    if (!(await hasStarted(this.brick, program, { signal }))) return false;
    const found = await identify(this.brick, [program], { signal, inAnySlot: true });
    return found?.stored !== undefined && hasDatalogSizeOf(this.brick, program, { signal });
  }
}
