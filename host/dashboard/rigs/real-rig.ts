// A brick at the far end of a tower. All that is known of it has been polled.
import { setTimeout as pause } from "node:timers/promises";
import { UserError } from "../../../compiler/user-error.js";
import type { ConnectedBrick } from "../../link/connected-brick.js";
import { type Identified, identify } from "../../link/inspect/identify.js";
import { Inspector, type Snapshot } from "../../link/inspect/snapshot.js";
import { ignoreNoReply, isSilence, LinkError } from "../../link/problems.js";
import { stopAndBrake } from "../../link/stop.js";
import type { FrameSource } from "../../vision/frame.js";
import { type Build, listingOf } from "../build.js";
import type { JobContext } from "../jobs.js";
import type { ListedProgram } from "../listed-program.js";
import type { BrickView, Sample } from "../protocol.js";
import { type Rig, withSample } from "./rig.js";

const UNWATCHED_MS = 200;
const SNAPSHOTS_A_BATTERY_READING = 10;

export class RealRig implements Rig {
  millivolts: number | undefined;
  samples: readonly Sample[] = [];
  datalog: readonly number[] = [];
  /** With no page open the brick is left alone, so that it can switch itself off. */
  isWatched: boolean = false;
  isUnplugged: boolean = false;
  /** The brick was out of reach when it should have stopped, and may still be moving. */
  isStopOwed: boolean = false;
  private snapshot: Snapshot | undefined;
  /** Nothing until the brick has been asked. */
  private found: { readonly identified?: Identified } | undefined;

  constructor(
    readonly brick: ConnectedBrick,
    readonly cameras: readonly FrameSource[],
    public build: Build,
    private readonly slot: number | undefined,
  ) {}

  get listed(): ListedProgram {
    return listingOf(this.build, this.build.project.file);
  }

  view(): BrickView {
    const { inputs = [], outputs = [], variables = {}, optimisedAway = [], slot } = this.snapshot ?? {};
    const { shared } = this.listed.program;
    const names = [...new Set([...shared, ...Object.keys(variables), ...optimisedAway])];
    const isMissing = this.found && !this.found.identified;
    return {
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

  async watch(signal: AbortSignal, tell: (text: string) => void): Promise<void> {
    try {
      if (this.isStopOwed && (await this.stopOnceInReach(signal))) tell("The brick is back in reach, and is stopped.");
      await this.poll(signal);
    } catch (error) {
      if (!(error instanceof LinkError) || error.problem !== "unplugged") throw error;
      this.isUnplugged = true;
      throw new UserError("The tower is unplugged. If the robot still moves, switch it off. Then start rcxc again.");
    }
  }

  private async stopOnceInReach(signal: AbortSignal): Promise<boolean> {
    while (this.isStopOwed && !signal.aborted) {
      await stopAndBrake(this.brick.link, { signal, target: this.brick.target }).then(
        () => {
          this.isStopOwed = false;
        },
        (error: unknown) => {
          if (!isSilence(error)) throw error;
        },
      );
    }
    return !this.isStopOwed;
  }

  private async poll(signal: AbortSignal): Promise<void> {
    const { brick } = this;
    let inspector: Inspector | undefined;
    const look = async (count: number): Promise<void> => {
      if (count % SNAPSHOTS_A_BATTERY_READING === 0) this.millivolts = await brick.battery({ signal });
      this.found ??= { identified: await identify(brick, [this.listed.program], { signal }) };
      inspector ??= new Inspector(brick, this.found.identified, signal);
      this.snapshot = await inspector.snapshot();
      const levels = this.snapshot.inputs.map(({ raw }) => raw);
      this.samples = withSample(this.samples, brick.now(), levels);
    };
    for (let count = 0; !signal.aborted; ) {
      if (this.isWatched) await look(count++).catch(ignoreNoReply);
      else await pause(UNWATCHED_MS);
    }
  }

  place(): void {
    // Starting a trip may select another slot.
    if (!this.found?.identified) this.found = undefined;
  }

  async download(build: Build, context: JobContext): Promise<void> {
    this.found = undefined;
    await this.brick.download(listingOf(build, build.project.file).program, { ...context, slot: this.slot });
    this.build = build;
  }

  run({ signal }: JobContext): Promise<void> {
    this.isStopOwed = false;
    this.place();
    return this.brick.start({ slot: this.slot, program: this.listed.program, signal });
  }

  async stop(): Promise<void> {
    this.isStopOwed = true;
    await this.brick.stop();
    this.isStopOwed = false;
  }

  async write(name: string, value: number): Promise<void> {
    await this.brick.attach(this.listed.program);
    await this.brick.write(name, value);
  }

  async readDatalog(context: JobContext): Promise<void> {
    this.datalog = (await this.brick.datalog(context)).map(({ value }) => value);
  }
}
