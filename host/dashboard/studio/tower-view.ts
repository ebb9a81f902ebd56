// What the page is told of the tower, beside the session's state.
import type { Check } from "../../link/checkup.js";
import type { Status } from "../protocol.js";

export const DISCONNECTING = "Disconnecting";
export const NUMBERING = "Numbering the brick";
export const LOADING_FIRMWARE = "Loading firmware";

export interface TowerView extends Pick<Status, "activity" | "progress" | "notice"> {
  /** Those of the last check, or else the one on which the last task has failed. */
  readonly checks: readonly Check[];
}
