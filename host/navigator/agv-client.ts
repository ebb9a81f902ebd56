// The host's end of the AGV's protocol, for one robot: it polls the reports and the cameras, and sends the orders.
import { UserError } from "../../common/user-error.js";
import { encodeReport, Status } from "../../robot/agv-protocol.js";
import type { Order } from "../link/fleet/fleet.js";
import { isTransient } from "../link/problems.js";
import { REFERENCE_GRID } from "../world/lot.js";
import type { Follower, Goal, Guidance, TripContext } from "./guidance.js";
import type { RobotLink } from "./robot-link.js";
import { paceOf } from "./settings.js";

/** Out of the tower's sight the robot waits at the next crossing, so the navigator can wait too. */
const SILENCE_LIMIT_MS = 40_000;
/** Far more than the AGV allows itself for a turn and a road of the reference lot. Longer roads and slower robots get more. */
const STALL_LIMIT_MS = 30_000;
/** After a silence the cameras' verdicts are stale, and a new one takes two frames. */
const CATCHING_UP_MS = 600;

export interface ClientSetting {
  readonly link: RobotLink;
  readonly context: TripContext;
  readonly guidance: Guidance;
  readonly signal: AbortSignal;
  /** Takes in what the cameras see. */
  look(nowMs: number): void;
}

/** After a silence, no order is sent until `resumeMs`. */
type Contact = { readonly kind: "lost" } | { readonly kind: "held"; readonly resumeMs: number };

/** Its methods throw when the robot's trip has to end. */
export class AgvClient {
  private readonly link: RobotLink;
  private readonly context: TripContext;
  private readonly stallLimitMs: number;
  private contactMs: number;
  private contact: Contact = { kind: "held", resumeMs: 0 };
  private progressMs: number;
  private lastReport: number | undefined;
  private unsentOrder: Order | undefined;

  constructor(private readonly setting: ClientSetting) {
    this.link = setting.link;
    this.context = setting.context;
    const { spacing, robots } = this.context.lot;
    this.stallLimitMs =
      STALL_LIMIT_MS * Math.max(1, spacing / REFERENCE_GRID.spacing) * Math.max(1, paceOf(robots[0].calibration) / 100);
    this.contactMs = this.progressMs = this.link.now();
  }

  /** It has come to its goal, with a sound, and has not been readied for another. */
  get hasArrived(): boolean {
    return this.context.tracker.status === Status.Arrived;
  }

  async driveTo(goal: Goal): Promise<void> {
    await this.resume();
    const follower = this.setting.guidance.driveTo(goal, this.link.now());
    while (!this.hasArrived) await this.exchange(follower);
  }

  /** Keeps the robot where it is. */
  async stand(ms: number): Promise<void> {
    const untilMs = this.link.now() + ms;
    await this.resume();
    await this.waitUntil(() => this.link.now() >= untilMs, untilMs);
  }

  /** Keeps polling the robot and the cameras. It gets no order, unless it is in the way of another. */
  async standBy(isOver: () => boolean): Promise<void> {
    if (this.setting.guidance.rest) await this.resume();
    await this.waitUntil(isOver, this.link.now());
  }

  private async waitUntil(isOver: () => boolean, freeFromMs: number): Promise<void> {
    if (isOver()) return;
    const follower = this.setting.guidance.rest?.(freeFromMs, this.link.now());
    do await this.exchange(follower);
    while (!isOver());
  }

  private async resume(): Promise<void> {
    while (this.hasArrived) {
      await this.attempt(async () => {
        const stop = await this.link.resume();
        this.noteContact();
        this.context.tracker.restart(stop);
      });
    }
  }

  private async exchange(follower: Follower | undefined): Promise<void> {
    const { link } = this;
    const { tracker } = this.context;
    await this.attempt(async () => {
      const askedMs = link.now();
      const report = await link.read();
      const resumeMs = this.noteContact();
      const nowMs = this.contactMs;
      const encoded = encodeReport(report.stop, report.lastAction, report.status);
      if (encoded !== this.lastReport || (follower?.isHolding ?? true)) this.progressMs = nowMs;
      this.lastReport = encoded;
      const { stop } = tracker;
      tracker.update(report, askedMs, nowMs);
      if (this.hasArrived || tracker.stop !== stop) this.unsentOrder = undefined;
      // The first report says which settings the program takes. After those, it is too old to time a leg from.
      if (await link.configure(tracker.checksItself)) return;
      // Only now is it known where the robot is, and so which roads it hides.
      this.setting.look(nowMs);
      if (nowMs < resumeMs) return;
      if (!this.hasArrived) this.unsentOrder = follower?.respond(nowMs) ?? this.unsentOrder;
      if (this.unsentOrder !== undefined) await link.write(this.unsentOrder);
      this.unsentOrder = undefined;
    });
    if (this.contactMs - this.progressMs <= this.stallLimitMs) return;
    throw new UserError(
      `The robot has had nothing new to say for ${Math.round(this.stallLimitMs / 1000)} s. Was its program stopped, or the brick switched off and on? Start again.`,
    );
  }

  /** Runs one exchange, and ignores a missing reply until the silence has passed its limit. */
  private async attempt(exchange: () => Promise<void>): Promise<void> {
    const { link, setting } = this;
    setting.signal.throwIfAborted();
    try {
      await exchange();
    } catch (error) {
      const silentMs = link.now() - this.contactMs;
      if (!isTransient(error) || silentMs > SILENCE_LIMIT_MS) throw error;
      if (silentMs < link.usualSilenceMs) return;
      setting.guidance.noteSilence?.(link.now());
      if (this.contact.kind === "held") this.context.emit({ kind: "contactLost" });
      this.contact = { kind: "lost" };
    }
  }

  /** Gives the time from which orders may be sent. */
  private noteContact(): number {
    this.contactMs = this.link.now();
    if (this.contact.kind === "lost") {
      this.context.emit({ kind: "contactBack" });
      this.progressMs = this.contactMs;
      const hasCameras = this.context.lot.cameras.length > 0;
      this.contact = { kind: "held", resumeMs: hasCameras ? this.contactMs + CATCHING_UP_MS : 0 };
    }
    return this.contact.resumeMs;
  }
}
