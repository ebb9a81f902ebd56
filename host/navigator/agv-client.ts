// The host's end of the AGV's protocol: it polls the reports and the cameras, and writes the route follower's orders.
import { UserError } from "../../common/user-error.js";
import { decodeReport, Status } from "../../robot/agv-protocol.js";
import type { Brick, StartOptions } from "../link/brick.js";
import { isTransient } from "../link/problems.js";
import type { RoadMonitor } from "../vision/road-monitor.js";
import type { Crossing } from "../world/grid.js";
import { REFERENCE_GRID } from "../world/lot.js";
import { RouteFollower, type TripContext } from "./route-follower.js";
import { paceOf, sendSettings } from "./settings.js";

/** Out of the tower's sight the robot waits at the next crossing, so the navigator can wait too. */
const SILENCE_LIMIT_MS = 40_000;
/** Far more than the AGV allows itself for a turn and a road of the reference lot. Longer roads and slower robots get more. */
const STALL_LIMIT_MS = 30_000;
/** After a silence the cameras' verdicts are stale, and a new one takes two frames. */
const CATCHING_UP_MS = 600;

export type AgvBrick = Pick<Brick, "now" | "start" | "stop" | "read" | "write">;

/** After a silence, no order is sent until `resumeMs`. */
type Contact = { readonly kind: "lost" } | { readonly kind: "held"; readonly resumeMs: number };

/** Its methods throw when the trip has to end. */
export class AgvClient {
  private readonly stallLimitMs: number;
  private contactMs: number;
  private contact: Contact = { kind: "held", resumeMs: 0 };
  private progressMs: number;
  private needsSettings: boolean = true;
  private lastReport: number | undefined;
  private unsentOrder: number | undefined;

  /** The AGV must just have been started, with `options`. */
  constructor(
    private readonly brick: AgvBrick,
    private readonly context: TripContext,
    private readonly monitor: Pick<RoadMonitor, "look">,
    private readonly options: StartOptions,
  ) {
    const { spacing, robots } = context.lot;
    this.stallLimitMs =
      STALL_LIMIT_MS * Math.max(1, spacing / REFERENCE_GRID.spacing) * Math.max(1, paceOf(robots[0].calibration) / 100);
    this.contactMs = this.progressMs = brick.now();
  }

  /** The AGV's program ends at each goal, with a sound. */
  get hasEnded(): boolean {
    return this.context.tracker.status === Status.Arrived;
  }

  /** Starts the program again, if it has ended. */
  async restartIfEnded(): Promise<void> {
    while (this.hasEnded) {
      await this.attempt(async () => {
        await this.brick.start(this.options);
        this.noteContact();
        this.needsSettings = true;
        this.context.tracker.restart();
      });
    }
  }

  async driveTo(goal: Crossing): Promise<void> {
    await this.restartIfEnded();
    const follower = new RouteFollower(this.context, goal, this.brick.now());
    while (!this.hasEnded) await this.exchange(follower);
  }

  /** Keeps polling the robot and the cameras, and gives no order. */
  async standBy(isOver: () => boolean): Promise<void> {
    while (!isOver()) await this.exchange(undefined);
  }

  private async exchange(follower: RouteFollower | undefined): Promise<void> {
    const { brick, context } = this;
    const { signal } = this.options;
    await this.attempt(async () => {
      const askedMs = brick.now();
      const report = await brick.read("report", { signal });
      const resumeMs = this.noteContact();
      const nowMs = this.contactMs;
      if (report !== this.lastReport || (follower?.isHolding ?? true)) this.progressMs = nowMs;
      this.lastReport = report;
      const { stop } = context.tracker;
      context.tracker.update(decodeReport(report), askedMs, nowMs);
      if (this.hasEnded || context.tracker.stop !== stop) this.unsentOrder = undefined;
      // The first report says which settings the program takes.
      const hasSent = this.needsSettings && (await sendSettings(brick, context.lot, context.tracker.checksItself));
      this.needsSettings = false;
      // The report is then too old to time a leg from.
      if (hasSent) return;
      // Only now is it known where the robot is, and so which roads it hides.
      this.look(nowMs);
      if (nowMs < resumeMs) return;
      if (!this.hasEnded) this.unsentOrder = follower?.respond(nowMs) ?? this.unsentOrder;
      if (this.unsentOrder !== undefined) await brick.write("order", this.unsentOrder, { signal });
      this.unsentOrder = undefined;
    });
    if (this.contactMs - this.progressMs <= this.stallLimitMs) return;
    throw new UserError(
      `The robot has had nothing new to say for ${Math.round(this.stallLimitMs / 1000)} s. Was its program stopped, or the brick switched off and on? Start again.`,
    );
  }

  private look(nowMs: number): void {
    const { state, tracker, emit } = this.context;
    for (const event of this.monitor.look(nowMs, [tracker.path(nowMs)])) {
      if (event.kind === "camera") emit(event);
      else {
        const { road, state: verdict, sinceMs } = event;
        emit({ kind: "road", road, state: verdict, was: state.see(road, verdict, sinceMs) });
      }
    }
  }

  /** Runs one exchange, and ignores a missing reply until the silence has passed its limit. */
  private async attempt(exchange: () => Promise<void>): Promise<void> {
    this.options.signal?.throwIfAborted();
    try {
      await exchange();
    } catch (error) {
      if (!isTransient(error) || this.brick.now() - this.contactMs > SILENCE_LIMIT_MS) throw error;
      if (this.contact.kind === "held") this.context.emit({ kind: "contactLost" });
      this.contact = { kind: "lost" };
    }
  }

  /** Gives the time from which orders may be sent. */
  private noteContact(): number {
    this.contactMs = this.brick.now();
    if (this.contact.kind === "lost") {
      this.context.emit({ kind: "contactBack" });
      this.progressMs = this.contactMs;
      const hasCameras = this.context.lot.cameras.length > 0;
      this.contact = { kind: "held", resumeMs: hasCameras ? this.contactMs + CATCHING_UP_MS : 0 };
    }
    return this.contact.resumeMs;
  }
}
