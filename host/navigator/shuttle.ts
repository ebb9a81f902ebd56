// The host's end of the AGV's protocol: it polls the reports and the cameras, and writes the route follower's orders.
import { UserError } from "../../common/user-error.js";
import { decodeReport, Status } from "../../robot/agv-protocol.js";
import type { Brick, StartOptions } from "../link/brick.js";
import { isSilence } from "../link/problems.js";
import type { RoadMonitor } from "../vision/road-monitor.js";
import type { Crossing } from "../world/grid.js";
import { REFERENCE_GRID } from "../world/lot.js";
import { Guide, type Setting } from "./guide.js";
import { paceOf, sendSettings } from "./settings.js";

/** Out of the tower's sight the robot waits at the next crossing, so the navigator can wait too. */
const SILENCE_LIMIT_MS = 40_000;
/** Far more than the AGV allows itself for a turn and a road of the reference lot. Longer roads and slower robots get more. */
const STALL_LIMIT_MS = 30_000;
/** After a silence the cameras' verdicts are stale, and a new one takes two frames. */
const CATCHING_UP_MS = 600;

export type Guided = Pick<Brick, "now" | "start" | "stop" | "read" | "write">;

/** After a silence, no order is sent until `resumeMs`. */
type Contact = { readonly kind: "lost" } | { readonly kind: "held"; readonly resumeMs: number };

/** Its methods throw when the trip has to end. */
export class Shuttle {
  private readonly stallLimitMs: number;
  private contactMs: number;
  private contact: Contact = { kind: "held", resumeMs: 0 };
  private newsMs: number;
  private owesSettings: boolean = true;
  private lastReport: number | undefined;
  private unsentOrder: number | undefined;

  /** The AGV must just have been started, with `options`. */
  constructor(
    private readonly brick: Guided,
    private readonly setting: Setting,
    private readonly lookout: Pick<RoadMonitor, "look" | "isSettled">,
    private readonly options: StartOptions,
  ) {
    const { spacing, robots } = setting.lot;
    this.stallLimitMs =
      STALL_LIMIT_MS * Math.max(1, spacing / REFERENCE_GRID.spacing) * Math.max(1, paceOf(robots[0].calibration) / 100);
    this.contactMs = this.newsMs = brick.now();
  }

  /** The AGV's program ends at each goal, with a sound. */
  get hasEnded(): boolean {
    return this.setting.tracker.status === Status.Arrived;
  }

  async prepare(): Promise<void> {
    await this.standBy(() => this.lookout.isSettled);
  }

  /** Starts the program again, if it has ended. */
  async wake(): Promise<void> {
    while (this.hasEnded) {
      await this.attempt(async () => {
        await this.brick.start(this.options);
        this.noteContact();
        this.owesSettings = true;
        this.setting.tracker.restart();
      });
    }
  }

  async driveTo(goal: Crossing): Promise<void> {
    await this.wake();
    const guide = new Guide(this.setting, goal, this.brick.now());
    while (!this.hasEnded) await this.exchange(guide);
  }

  /** Keeps polling the robot and the cameras, and gives no order. */
  async standBy(isOver: () => boolean): Promise<void> {
    while (!isOver()) await this.exchange(undefined);
  }

  private async exchange(guide: Guide | undefined): Promise<void> {
    const { brick, setting } = this;
    const { signal } = this.options;
    await this.attempt(async () => {
      const askedMs = brick.now();
      const report = await brick.read("report", { signal });
      const resumeMs = this.noteContact();
      const nowMs = this.contactMs;
      if (report !== this.lastReport || (guide?.isHolding ?? true)) this.newsMs = nowMs;
      this.lastReport = report;
      const { stop } = setting.tracker;
      setting.tracker.hear(decodeReport(report), askedMs, nowMs);
      if (this.hasEnded || setting.tracker.stop !== stop) this.unsentOrder = undefined;
      // The first report says which settings the program takes.
      const hasSent = this.owesSettings && (await sendSettings(brick, setting.lot, setting.tracker.checksItself));
      this.owesSettings = false;
      // The report is then too old to time a leg from.
      if (hasSent) return;
      // Only now is it known where the robot is, and so which roads it hides.
      this.look(nowMs);
      if (nowMs < resumeMs) return;
      if (!this.hasEnded) this.unsentOrder = guide?.respond(nowMs) ?? this.unsentOrder;
      if (this.unsentOrder !== undefined) await brick.write("order", this.unsentOrder, { signal });
      this.unsentOrder = undefined;
    });
    if (this.contactMs - this.newsMs <= this.stallLimitMs) return;
    throw new UserError(
      `The robot has had nothing new to say for ${Math.round(this.stallLimitMs / 1000)} s. Was its program stopped, or the brick switched off and on? Start again.`,
    );
  }

  private look(nowMs: number): void {
    const { state, tracker, tell } = this.setting;
    for (const sighting of this.lookout.look(nowMs, tracker.path(nowMs))) {
      if (sighting.kind === "camera") tell(sighting);
      else {
        const { road, state: verdict, sinceMs } = sighting;
        tell({ kind: "road", road, state: verdict, was: state.see(road, verdict, sinceMs) });
      }
    }
  }

  /** Runs one exchange, and ignores a missing reply until the silence has passed its limit. */
  private async attempt(talk: () => Promise<void>): Promise<void> {
    this.options.signal?.throwIfAborted();
    try {
      await talk();
    } catch (error) {
      if (!isSilence(error) || this.brick.now() - this.contactMs > SILENCE_LIMIT_MS) throw error;
      if (this.contact.kind === "held") this.setting.tell({ kind: "contactLost" });
      this.contact = { kind: "lost" };
    }
  }

  /** Gives the time from which orders may be sent. */
  private noteContact(): number {
    this.contactMs = this.brick.now();
    if (this.contact.kind === "lost") {
      this.setting.tell({ kind: "contactBack" });
      this.newsMs = this.contactMs;
      const hasCameras = this.setting.lot.cameras.length > 0;
      this.contact = { kind: "held", resumeMs: hasCameras ? this.contactMs + CATCHING_UP_MS : 0 };
    }
    return this.contact.resumeMs;
  }
}
