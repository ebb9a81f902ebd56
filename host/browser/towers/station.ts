// All that is done through a tower: connecting, checking, loading firmware, and the session in between.
import { causeOf, UserError } from "../../../common/user-error.js";
import type { Command } from "../../dashboard/commands.js";
import type { Job } from "../../dashboard/jobs.js";
import { DISCONNECTING, LOADING_FIRMWARE, NUMBERING, type TowerView } from "../../dashboard/studio/tower-view.js";
import type { Progress } from "../../link/blocks.js";
import { checkLink, failed } from "../../link/checkup.js";
import { handshake } from "../../link/connect.js";
import { FleetLink } from "../../link/fleet/fleet-link.js";
import { Link } from "../../link/link.js";
import { describeLoaded, loadFirmware } from "../../link/load-firmware.js";
import { LinkError } from "../../link/problems.js";
import { stopAndBrake } from "../../link/stop.js";
import type { Transport } from "../../link/transport.js";
import type { FirmwareImage } from "../../protocol/firmware-file.js";
import type { AnyRig } from "../../setup/rig.js";
import type { Lot } from "../../world/lot.js";
import { BrickSession, type Surroundings } from "./brick-session.js";
import { numberBrick } from "./number-brick.js";

const CHECKING = "Checking";

export class Station {
  private view: TowerView = { checks: [] };
  /** It is open only while there is a session or a task, so that another tab or program can have the tower. */
  private link: Link | undefined;
  private brick: BrickSession | undefined;
  private task: { readonly controller: AbortController; readonly ended: Promise<void> } | undefined;

  constructor(
    private readonly around: Surroundings,
    private readonly openTower: () => Promise<Transport>,
    private readonly onView: (view: TowerView) => void,
  ) {}

  /** A session that has lost its tower finds the chosen one by itself. */
  async connect(): Promise<void> {
    if (!this.brick) await this.perform("Connecting", (signal) => this.startSession(signal));
  }

  /** No session follows, since the next brick may have another firmware. */
  number(robot: number, slot: number | undefined): Promise<void> {
    return this.perform(NUMBERING, async (signal) => {
      const lot = await this.leaveForFleet();
      const onProgress = ({ sentBytes, totalBytes }: Progress): void => this.show({ progress: sentBytes / totalBytes });
      this.tell(await numberBrick(this.around.files, await this.openLink(), lot, robot, { slot, signal, onProgress }));
    });
  }

  /** A fleet gets no handshake, since all of its bricks would answer at once. */
  connectFleet(): Promise<void> {
    return this.perform("Connecting", async () => {
      await this.leaveForFleet();
      await this.showSession({ fleet: new FleetLink(await this.openLink()), cameras: [], openTower: this.openTower });
    });
  }

  /** As `rcxc doctor`. A brick that turns out to be well is connected. */
  check(): Promise<void> {
    return this.perform(CHECKING, async (signal) => {
      const link = await this.openLink();
      await this.inTurn(CHECKING, signal, async (context) => {
        for await (const check of checkLink(link, context)) this.show({ checks: [...this.view.checks, check] });
        return undefined;
      });
      const { checks } = this.view;
      if (!this.brick && checks.some(({ name, ok }) => name === "firmware" && ok)) await this.startSession(signal);
      if (checks.every(({ ok }) => ok)) this.tell("All is well.");
    });
  }

  loadFirmware(image: FirmwareImage): Promise<void> {
    return this.perform(LOADING_FIRMWARE, async (signal) => {
      this.brick?.session.jobs.checkIdle();
      // A brick that has lost its firmware cannot be told to stop, and needs this all the more.
      await this.endSession().catch(() => undefined);
      let hasErased = false;
      const version = await loadFirmware(await this.openLink(), image, {
        signal,
        onProgress: ({ sentBytes, totalBytes }) => this.show({ progress: sentBytes / totalBytes }),
        onErase: (attempt) => {
          hasErased = true;
          if (attempt > 1) this.tell("The brick did not get all of it, so it is sent again.");
        },
      }).catch((error: unknown) => {
        if (!hasErased) throw error;
        const cause = error === signal.reason ? "Cancelled." : causeOf(error);
        throw new UserError(`${cause}\nThe brick may have no firmware now. Load it again.`);
      });
      this.tell(describeLoaded(version));
      if (version) await this.startSession(signal);
    });
  }

  /** With no slot, it is the datalog that is emptied. */
  empty(slot: number | undefined): Promise<void> {
    return this.perform("Emptying", (signal) =>
      this.inTurn("Emptying", signal, async (context) => {
        await this.brick?.rig.brick?.clear({
          signal: context.signal,
          ...(slot ? { slots: [slot] } : { datalog: true }),
        });
        this.brick?.session.forgetSlots();
        this.tell(`${slot ? `Slot ${slot}` : "The datalog"} is empty.`);
        return undefined;
      }),
    );
  }

  async disconnect(): Promise<void> {
    await this.cancel();
    await this.perform(DISCONNECTING, () => this.endSession());
  }

  async cancel(): Promise<void> {
    this.task?.controller.abort();
    await this.task?.ended;
  }

  follow(): void {
    void this.brick?.follow();
  }

  /** Gives the reason if the command is refused. */
  async handle(command: Command): Promise<string | undefined> {
    if (this.brick) return this.brick.handle(command);
    if (command.kind !== "stop") return "No brick is connected. Connect one under Tower.";
    // Esc has other uses too, and must not leave a brick with half its firmware.
    if (this.view.activity === LOADING_FIRMWARE) return "Nothing moves while firmware loads. Cancel is under Tower.";
    if (!this.link) return undefined;
    await this.cancel();
    await this.perform("Stopping", async (signal) => stopAndBrake(await this.openLink(), { signal }));
    return undefined;
  }

  /** One at a time. The view tells how it ends. */
  private async perform(activity: string, work: (signal: AbortSignal) => Promise<void>): Promise<void> {
    if (this.task) return;
    const controller = new AbortController();
    const run = async (): Promise<void> => {
      this.show({ activity, checks: [], notice: undefined });
      try {
        await work(controller.signal);
      } catch (error) {
        if (error instanceof LinkError) this.show({ checks: [...this.view.checks, failed(error)] });
        else if (error !== controller.signal.reason) this.show({ notice: { text: causeOf(error), isError: true } });
      }
      if (!this.brick) await this.closeLink();
      this.task = undefined;
      this.show({ activity: undefined, progress: undefined });
    };
    this.task = { controller, ended: run() };
    await this.task.ended;
  }

  /** With a session it is one of its jobs, so that nothing else uses the link meanwhile, and Stop ends it. */
  private async inTurn(activity: string, signal: AbortSignal, job: Job): Promise<void> {
    const jobs = this.brick?.session.jobs;
    if (!jobs) return void (await job({ signal, onProgress: () => undefined }));
    jobs.checkIdle();
    let outcome: Promise<unknown> = Promise.resolve();
    let hasBegun = false;
    await jobs.replace(activity, async (context) => {
      hasBegun = true;
      const cancel = (): void => this.task?.controller.abort();
      context.signal.addEventListener("abort", cancel);
      outcome = job({ ...context, signal });
      await outcome.catch(() => undefined);
      context.signal.removeEventListener("abort", cancel);
      return undefined;
    });
    if (!hasBegun) this.task?.controller.abort();
    await outcome;
    signal.throwIfAborted();
  }

  private async startSession(signal: AbortSignal): Promise<void> {
    const brick = await handshake(await this.openLink(), signal);
    await this.showSession({ brick, cameras: [], openTower: this.openTower });
  }

  /** Ends the session, if the lot in view is a fleet's, and gives that lot. */
  private async leaveForFleet(): Promise<Lot> {
    const { loader, shown } = this.around;
    const draft = loader.fleetLotOf(shown());
    if (typeof draft === "string") throw new UserError(draft);
    this.brick?.session.jobs.checkIdle();
    await this.endSession();
    return draft.lot;
  }

  private async showSession(rig: AnyRig): Promise<void> {
    const started = await BrickSession.start(this.around, rig);
    this.brick = started;
    await this.around.host.show(started.session);
    // The entry may have changed while it was being built.
    this.follow();
  }

  private async endSession(): Promise<void> {
    try {
      await this.brick?.close();
    } finally {
      this.brick = undefined;
      await this.around.host.show(undefined);
    }
  }

  private async openLink(): Promise<Link> {
    this.link ??= new Link(await this.openTower());
    return this.link;
  }

  private async closeLink(): Promise<void> {
    await this.link?.close();
    this.link = undefined;
  }

  private tell(text: string): void {
    this.show({ notice: { text, isError: false } });
  }

  private show(change: Partial<TowerView>): void {
    this.view = { ...this.view, ...change };
    this.onView(this.view);
  }
}
