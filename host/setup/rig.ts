import type { ConnectedBrick } from "../link/connected-brick.js";
import type { FleetLink } from "../link/fleet/fleet-link.js";
import type { Transport } from "../link/transport.js";
import type { FrameSource } from "../vision/frame.js";
import type { LiveSimulation } from "./live-simulation.js";

/** A brick with the cameras over it, real or simulated, ready to run. */
export interface Rig {
  readonly brick: ConnectedBrick;
  /** In a simulation of several numbered AGVs, it is these that are guided. */
  readonly fleet?: FleetLink;
  readonly cameras: readonly FrameSource[];
  /** Time control, restarts, the debugger and true poses, if it is a simulation that follows the wall clock. */
  readonly simulation?: LiveSimulation;
  /** Opens a real tower again after it has been unplugged. */
  readonly openTower?: () => Promise<Transport>;
}

/** Several real bricks, of which none can be spoken to alone. */
export interface FleetRig extends Omit<Rig, "brick"> {
  readonly brick?: undefined;
  readonly fleet: FleetLink;
}

export type AnyRig = Rig | FleetRig;

/** What the navigator guides. */
export const robotsOf = (rig: AnyRig): ConnectedBrick | FleetLink => (rig.brick ? (rig.fleet ?? rig.brick) : rig.fleet);
