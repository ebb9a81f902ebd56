// The navigator's way to one robot. A lone robot's is its two shared variables.
import { decodeReport, encodeOrder, type Report } from "../../robot/agv-protocol.js";
import type { Brick, StartOptions } from "../link/brick.js";
import type { Order } from "../link/fleet/fleet.js";
import type { Lot } from "../world/lot.js";
import { sendSettings } from "./settings.js";

export type AgvBrick = Pick<Brick, "now" | "start" | "stop" | "read" | "write">;

/** A call that gets no reply throws an error that `isTransient`. */
export interface RobotLink {
  /** A silence shorter than this is no news. */
  readonly usualSilenceMs: number;
  now(): number;
  read(): Promise<Report>;
  write(order: Order): Promise<void>;
  /** Sends the settings if the program has yet to get them, and gives whether there were any. */
  configure(checksItself: boolean): Promise<boolean>;
  /** Readies a robot that has arrived for its next goal, and gives the stop at which it then waits. */
  resume(): Promise<number>;
}

/** The AGV must just have been started, with `options`. */
export function polledLink(brick: AgvBrick, lot: Lot, options: StartOptions): RobotLink {
  const { signal } = options;
  let needsSettings = true;
  return {
    // Each request has been tried many times by the time that it fails.
    usualSilenceMs: 0,
    now: () => brick.now(),
    read: async () => decodeReport(await brick.read("report", { signal })),
    write: ({ stop, action }) => brick.write("order", encodeOrder(stop, action), { signal }),
    async configure(checksItself): Promise<boolean> {
      const hasSent = needsSettings && (await sendSettings(brick, lot, checksItself));
      needsSettings = false;
      return hasSent;
    },
    // A lone robot's program ends at each goal.
    async resume(): Promise<number> {
      await brick.start(options);
      needsSettings = true;
      return 0;
    },
  };
}
