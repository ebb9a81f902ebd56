// The loop of a trip. Each robot serves rides until none is left, and then the first drives to the goal.
// The robots take turns on the link, one poll each.
import { UserError } from "../../common/user-error.js";
import { isTransient, LinkError } from "../link/problems.js";
import type { RoadMonitor } from "../vision/road-monitor.js";
import type { Crossing } from "../world/grid.js";
import { AgvClient } from "./agv-client.js";
import type { Crew } from "./crew.js";
import type { EmitEvent } from "./events.js";
import { NoWayError, ShiftError } from "./failures.js";
import type { LotState } from "./lot-state.js";
import type { RidePool } from "./ride-pool.js";
import type { RideQueue } from "./rides.js";
import { serveRides } from "./serve-rides.js";

export interface ShiftSetting {
  readonly crew: Crew;
  readonly pool: RidePool;
  readonly queue: RideQueue | undefined;
  readonly goal: Crossing | undefined;
  readonly state: LotState;
  readonly monitor: Pick<RoadMonitor, "look" | "isSettled">;
  readonly emit: EmitEvent;
  readonly signal: AbortSignal;
  /** Ends every robot's loop, with this error. */
  abort(error: unknown): void;
  elapsedMs(): number;
}

export class Shift {
  /** By robot of a fleet, why it is out or has not reached the goal. */
  readonly failures: Map<number, string> = new Map();
  readonly clients: readonly AgvClient[];
  private isGoalSettled: boolean;
  /** How many rides had been begun when the shift was last said to be idle. */
  private idleAfter: number | undefined;

  constructor(private readonly setting: ShiftSetting) {
    const { crew, signal, goal } = setting;
    this.clients = crew.robots.map((robot) => new AgvClient({ ...robot, signal, look: (nowMs) => this.look(nowMs) }));
    this.isGoalSettled = goal === undefined;
  }

  /** Throws what has ended it for all, once no robot is being polled any more. */
  async run(): Promise<void> {
    const { signal, abort } = this.setting;
    let hasFailed = false;
    const endAll = (error: unknown): void => {
      hasFailed = true;
      abort(error);
    };
    await Promise.all(
      this.clients.map((_, robot) =>
        this.work(robot)
          .catch((error) => this.retire(robot, error))
          .catch(endAll),
      ),
    );
    if (hasFailed) throw signal.reason;
  }

  private async work(robot: number): Promise<void> {
    const { crew, pool, goal, monitor, elapsedMs } = this.setting;
    const { traffic } = crew;
    const vehicle = traffic?.vehicles[robot];
    const agv = this.clients[robot];
    const { emit } = crew.robots[robot].context;
    await agv.standBy(() => monitor.isSettled);
    const onIdle = (): Promise<void> => this.idle(robot);
    await serveRides({ pool, robot, agv, emit, elapsedMs, onIdle, vehicle, goesOn: goal !== undefined });
    if (goal && robot === 0) await this.driveToGoal(goal);
    if (!traffic) return;
    await agv.standBy(() => this.isGoalSettled);
    traffic.isClosing = true;
    // The stop that follows must find each robot on a crossing, where the next shift can begin.
    await agv.standBy(() => traffic.vehicles[robot].isAtRest);
  }

  private async driveToGoal(crossing: Crossing): Promise<void> {
    try {
      await this.clients[0].driveTo({ crossing });
    } catch (error) {
      if (!this.setting.crew.traffic || !(error instanceof NoWayError)) throw error;
      this.failures.set(0, error.message);
    }
    this.isGoalSettled = true;
  }

  /** The others go on without a robot that has failed. */
  private async retire(robot: number, error: unknown): Promise<void> {
    const { crew, pool } = this.setting;
    const isTowersFault = error instanceof LinkError && !isTransient(error);
    if (!crew.traffic || !(error instanceof UserError) || error instanceof ShiftError || isTowersFault) throw error;
    const { context, link } = crew.robots[robot];
    this.failures.set(robot, error.message);
    context.emit({ kind: "out", reason: error.message });
    pool.retire(robot);
    if (robot === 0) this.isGoalSettled = true;
    await crew.traffic.vehicles[robot].retire(link.now());
  }

  private async idle(robot: number): Promise<void> {
    const { crew, pool, queue, emit, signal } = this.setting;
    if (pool.begunCount !== this.idleAfter) emit({ kind: "idle" });
    this.idleAfter = pool.begunCount;
    if (pool.isEmpty && (crew.traffic?.vehicles[robot].isAtRest ?? true)) await queue?.pause(signal);
  }

  private look(nowMs: number): void {
    const { crew, monitor, state, emit } = this.setting;
    const robots = crew.traffic?.vehicles ?? crew.robots.map(({ context }) => context.tracker);
    const paths = robots.map((robot) => robot.path(nowMs));
    for (const event of monitor.look(nowMs, paths)) {
      if (event.kind === "camera") emit(event);
      else {
        const { road, state: verdict, sinceMs } = event;
        emit({ kind: "road", road, state: verdict, was: state.see(road, verdict, sinceMs) });
      }
    }
  }
}
