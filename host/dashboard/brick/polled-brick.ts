// A brick at the far end of a tower. All that is known of it has been polled.

import { sleep } from "../../../common/timers.js";
import { UserError } from "../../../common/user-error.js";
import type { ConnectedBrick } from "../../link/connected-brick.js";
import { readDatalog } from "../../link/datalog.js";
import { type Identified, identify } from "../../link/inspect/identify.js";
import { Inspector, type Snapshot } from "../../link/inspect/snapshot.js";
import { ignoreNoReply, isTransient, LinkError } from "../../link/problems.js";
import { WrongProgramError } from "../../link/slots.js";
import { stopAndBrake } from "../../link/stop.js";
import type { ListedProgram } from "../../programs/listed-program.js";
import { type Build, listingOf } from "../../programs/load-build.js";
import { consoleOutputOf, headerOf, ownEntriesOf } from "../../protocol/console-lines.js";
import type { Rig } from "../../setup/rig.js";
import type { JobContext } from "../jobs.js";
import type { BrickView, ConsoleView, Sample } from "../protocol.js";
import { type BrickController, withSample } from "./brick-controller.js";

const UNWATCHED_MS = 200;
const REOPEN_MS = 300;
const SNAPSHOTS_A_BATTERY_READING = 10;
const FULL = "The datalog is full, so any later lines are lost.";
const OTHER_LINES = "This program does not have the text of the datalog's lines. Open the .ts file that wrote them.";

export class PolledBrick implements BrickController {
  listed: ListedProgram;
  millivolts: number | undefined;
  samples: readonly Sample[] = [];
  datalog: readonly number[] = [];
  /** With no page open the brick is left alone, so that it can switch itself off. */
  isWatched: boolean = false;
  isUnplugged: boolean = false;
  /** Why a tower that is plugged in again cannot be opened. */
  reopenProblem: string | undefined;
  /** The brick was out of reach when it should have stopped, and may still be moving. */
  isStopPending: boolean = false;
  /** The brick has not answered since the snapshot was taken. */
  private isOutOfReach: boolean = false;
  private memoryWarning: string | undefined;
  private printed: ConsoleView | undefined;
  private snapshot: Snapshot | undefined;
  /** Nothing until the brick has been asked. */
  private found: { readonly identified?: Identified } | undefined;

  private readonly brick: ConnectedBrick;

  constructor(
    private readonly rig: Rig,
    build: Build,
    private readonly slot: number | undefined,
  ) {
    this.brick = rig.brick;
    this.listed = listingOf(build, build.project.file);
  }

  get console(): ConsoleView | null {
    if (this.memoryWarning) return { lines: [], warning: `Memory is short: ${this.memoryWarning}` };
    return this.printed ?? (this.listed.program.console ? { lines: [] } : null);
  }

  view(): BrickView {
    const { inputs = [], outputs = [], variables = {}, optimisedAway = [], slot } = this.snapshot ?? {};
    const { shared } = this.listed.program;
    const names = [...new Set([...shared, ...Object.keys(variables), ...optimisedAway])];
    const isMissing = this.found && !this.found.identified;
    return {
      isStale: this.isUnplugged || this.isOutOfReach,
      slot,
      inputs,
      outputs,
      variables: names.map((name) => ({
        name,
        value: Object.hasOwn(variables, name) ? (variables[name] ?? undefined) : undefined,
        isShared: shared.includes(name),
      })),
      warnings: isMissing ? ["The selected slot does not hold this program. Press Download."] : [],
    };
  }

  /** Keeps the view fresh until `signal`. */
  async watch(signal: AbortSignal, notify: (text: string) => void): Promise<void> {
    while (!signal.aborted) {
      try {
        if (this.isUnplugged) {
          await this.awaitTower(signal);
          notify("The tower is plugged in again.");
        }
        if (this.isStopPending && (await this.stopOnceInReach(signal)))
          notify("The brick is back in reach, and is stopped.");
        await this.poll(signal);
      } catch (error) {
        if (!isUnplugging(error)) throw error;
        this.isUnplugged = true;
        this.isOutOfReach = true;
      }
    }
  }

  private async awaitTower(signal: AbortSignal): Promise<void> {
    while (this.isUnplugged) {
      // The wait comes first, since a tower that is failing may open at once and fail again.
      await sleep(REOPEN_MS, signal);
      await this.reopen();
    }
  }

  private async reopen(): Promise<void> {
    try {
      if (this.rig.openTower) await this.brick.link.reopen(this.rig.openTower);
    } catch (error) {
      if (!(error instanceof UserError)) throw error;
      // The page already says that the tower is missing, so only another cause is shown.
      const isMissing = error instanceof LinkError && ["noPort", "unplugged"].includes(error.problem);
      this.reopenProblem = isMissing ? undefined : error.message;
      return;
    }
    this.isUnplugged = false;
    this.reopenProblem = undefined;
    // Another program may have been put on the brick meanwhile.
    this.found = undefined;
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
    let inspector: Inspector | undefined;
    const readAll = async (count: number): Promise<void> => {
      if (count % SNAPSHOTS_A_BATTERY_READING === 0) this.millivolts = await brick.battery({ signal });
      this.found ??= { identified: await identify(brick, [this.listed.program], { signal }) };
      inspector ??= new Inspector(brick, this.found.identified, signal);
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
    if (!this.found?.identified) this.found = undefined;
  }

  async download(build: Build, context: JobContext): Promise<void> {
    this.found = undefined;
    const listed = listingOf(build, build.project.file);
    await this.brick.download(listed.program, { ...context, slot: this.slot });
    this.listed = listed;
    this.memoryWarning = this.brick.slots.memoryWarning;
  }

  async run({ signal }: JobContext): Promise<void> {
    this.isStopPending = false;
    this.place();
    try {
      await this.brick.slots.startBuild(this.listed.program, { slot: this.slot, signal });
    } catch (error) {
      if (!(error instanceof WrongProgramError)) throw error;
      this.found = undefined;
      throw new UserError(`Slot ${error.slot} does not hold this program as it is now. Press Download.`);
    }
  }

  async stop(): Promise<void> {
    this.isStopPending = true;
    try {
      await this.brick.stop();
    } catch (error) {
      if (!isUnplugging(error)) throw error;
      // The tower may have gone and come back while nothing was watching.
      this.isUnplugged = true;
      await this.reopen();
      await this.brick.stop();
    }
    this.isStopPending = false;
  }

  async write(name: string, value: number): Promise<void> {
    await this.brick.attach(this.listed.program);
    await this.brick.write(name, value);
  }

  async readDatalog(context: JobContext): Promise<void> {
    const entries = await readDatalog(this.brick.link, context);
    this.datalog = ownEntriesOf(entries).map(({ value }) => value);
    const output = consoleOutputOf(entries, this.listed.program.console);
    const lines = output?.lines.map((text, id) => ({ id, text })) ?? [];
    const problem = output ? output.isFull && FULL : headerOf(entries) && OTHER_LINES;
    this.printed = output || problem ? { lines, warning: problem || undefined } : undefined;
  }
}

function isUnplugging(error: unknown): boolean {
  return error instanceof LinkError && error.problem === "unplugged";
}
