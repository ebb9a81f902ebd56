import type { ConnectedBrick } from "../link/connected-brick.js";
import type { Transport } from "../link/transport.js";
import type { FrameSource } from "../vision/frame.js";
import type { LiveSimulation } from "./live-simulation.js";

/** A brick with the cameras over it, real or simulated, ready to run. */
export interface Rig {
  readonly brick: ConnectedBrick;
  readonly cameras: readonly FrameSource[];
  /** Time control, restarts, the debugger and true poses, if it is a simulation that follows the wall clock. */
  readonly simulation?: LiveSimulation;
  /** Opens a real tower again after it has been unplugged. */
  readonly openTower?: () => Promise<Transport>;
}
