import { nextSteps } from "../link/next-steps.js";
import { batteryProblem } from "../link/problems.js";
import { speaksProtocol } from "../navigator/navigate.js";
import type { Rig } from "../setup/rig.js";
import type { Lot } from "../world/lot.js";
import type { BrickController } from "./brick/brick-controller.js";
import type { PolledBrick } from "./brick/polled-brick.js";
import type { Jobs } from "./jobs.js";
import type { Status } from "./protocol.js";

/** The link is lost when this many attempts in a row have failed. */
const LOST_AFTER = 3;
const UNPLUGGED = "The tower is unplugged. If the robot still moves, switch it off.";

export function statusOf(
  { brick, simulation }: Rig,
  controller: BrickController & Partial<Pick<PolledBrick, "isUnplugged" | "reopenProblem">>,
  { activity, progress, notice }: Jobs,
  lot: Lot | undefined,
): Status {
  const { isUnplugged, reopenProblem, listed } = controller;
  const attempts = brick.link.recentAttempts;
  const isLost = isUnplugged || (attempts.length >= LOST_AFTER && !attempts.slice(-LOST_AFTER).includes(true));
  const millivolts = isLost ? undefined : controller.millivolts;
  return {
    port: simulation ? undefined : brick.link.transport.name,
    firmware: brick.firmware,
    activity,
    progress,
    notice,
    link: {
      answered: attempts.filter(Boolean).length,
      attempts: attempts.length,
      isLost,
    },
    towerProblem: isUnplugged ? (reopenProblem ?? `${UNPLUGGED} ${nextSteps.plugIn}`) : undefined,
    millivolts,
    isBatteryLow: millivolts !== undefined && batteryProblem(millivolts) !== undefined,
    canNavigate: lot?.layout.hasGridTape === true && speaksProtocol(listed.program),
  };
}
