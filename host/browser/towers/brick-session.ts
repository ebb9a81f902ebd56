// A real brick's session, kept up with the entry in view.
import type { Files } from "../../../common/files.js";
import { causeOf } from "../../../common/user-error.js";
import { DOWNLOADING } from "../../dashboard/activities.js";
import type { Command } from "../../dashboard/commands.js";
import type { LotDraft } from "../../dashboard/lot-draft.js";
import { Session } from "../../dashboard/session.js";
import type { SessionHost } from "../../dashboard/studio/session-host.js";
import type { AnyRig } from "../../setup/rig.js";
import type { EntryLoader, Loaded, Shown } from "./entry-loader.js";

/** These must not act on another program or lot than the one in view. */
const STARTING: readonly Command["kind"][] = ["download", "run", "go"];
const NOT_READY = "The brick is still busy with the last program. Wait for it, or press Stop, and try again.";

export interface Surroundings {
  readonly files: Files;
  readonly host: SessionHost;
  readonly loader: EntryLoader;
  shown(): Shown;
}

interface Held extends Loaded {
  readonly shown: Shown;
  readonly lot: LotDraft | string;
}

const isSameEntry = (a: Shown, b: Shown): boolean =>
  a.projectId === b.projectId && a.program === b.program && a.world === b.world;

async function load({ loader, shown: shownNow }: Surroundings, { brick }: AnyRig): Promise<Held> {
  const shown = shownNow();
  const lot = brick ? loader.lotOf(shown) : loader.fleetLotOf(shown);
  return { ...(await loader.load(shown, lot, brick?.target)), shown, lot };
}

export class BrickSession {
  readonly session: Session;
  private following: Promise<void> = Promise.resolve();
  private isFollowDue: boolean = false;
  private isClosed: boolean = false;
  private stops: number = 0;

  private constructor(
    private readonly around: Surroundings,
    readonly rig: AnyRig,
    private held: Held,
  ) {
    const { build, draft, trips, remark } = held;
    this.session = new Session({ files: around.files, rig, build, draft, trips });
    if (remark) this.session.jobs.notify(remark);
  }

  /** It sends the brick nothing but questions. */
  static async start(around: Surroundings, rig: AnyRig): Promise<BrickSession> {
    return new BrickSession(around, rig, await load(around, rig));
  }

  /** Call it when the entry or a file has changed. */
  follow(): Promise<void> {
    if (this.isFollowDue) return this.following;
    this.isFollowDue = true;
    this.following = this.following
      .then(() => this.followNow())
      .catch((error: unknown) => {
        this.session.jobs.notice = { text: causeOf(error), isError: true };
      });
    return this.following;
  }

  /** Gives the reason if the command is refused. */
  async handle(command: Command): Promise<string | undefined> {
    const { host } = this.around;
    if (command.kind === "stop") this.stops++;
    // Neither may wait for the compiler.
    if (command.kind === "stop" || command.kind === "drive") return host.handle(command);
    const { stops } = this;
    await this.following;
    if (stops !== this.stops || this.isClosed) return undefined;
    const { build, lot, shown } = this.held;
    if (STARTING.includes(command.kind) && !isSameEntry(shown, this.around.shown())) return NOT_READY;
    if (command.kind === "download" && build.project.file === undefined) return build.failure;
    if (typeof lot === "string" && ["go", "calibrate"].includes(command.kind)) return lot;
    return host.handle(command);
  }

  /** Stops what it has set going, and throws if it cannot. */
  async close(): Promise<void> {
    this.isClosed = true;
    await this.session.close(this.session.mayMove);
  }

  private async followNow(): Promise<void> {
    const { around, session } = this;
    const { jobs } = session;
    this.isFollowDue = false;
    if (this.isClosed) return;
    const isNewEntry = !isSameEntry(around.shown(), this.held.shown);
    // A download stops the brick by itself, and a look at another file should not spoil it.
    if (isNewEntry && session.mayMove && jobs.activity !== DOWNLOADING) await session.handle({ kind: "stop" });
    // A trip keeps its lot, and a download its program.
    if (jobs.activity) return void jobs.idle().then(() => this.follow());
    const lot = around.loader[this.rig.brick ? "lotOf" : "fleetLotOf"](this.held.shown);
    if (!isNewEntry && lot === this.held.lot)
      return this.held.build.project.file === undefined ? undefined : session.recheck();
    const held = await load(around, this.rig);
    if (jobs.activity) return void jobs.idle().then(() => this.follow());
    this.held = held;
    session.open(held);
    // That the robot could not be stopped matters more.
    if (jobs.notice?.isError) return;
    if (held.remark) jobs.notify(held.remark);
    else jobs.notice = undefined;
  }
}
