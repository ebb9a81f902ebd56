import { nextSteps } from "../link/next-steps.js";
import { batteryProblem } from "../link/problems.js";
import { speaksProtocol } from "../navigator/navigate.js";
import { type AnyRig, robotsOf } from "../setup/rig.js";
import type { Lot } from "../world/lot.js";
import type { BrickController } from "./brick/brick-controller.js";
import type { Jobs } from "./jobs.js";
import type { Status } from "./protocol.js";

/** The link is lost when this many attempts in a row have failed. */
const LOST_AFTER = 3;
const UNPLUGGED = "The tower is unplugged. If the robot still moves, switch it off.";

export function statusOf(
  rig: AnyRig,
  controller: BrickController,
  { activity, progress, notice }: Jobs,
  lot: Lot | undefined,
): Status {
  const { simulation, brick, fleet } = rig;
  const { isUnplugged, reopenProblem } = controller.tower ?? {};
  const { link } = robotsOf(rig);
  const attempts = link.recentAttempts;
  const isLoneAgv = lot?.robots.length === 1 && speaksProtocol(controller.listed.program);
  const isLost = isUnplugged || (attempts.length >= LOST_AFTER && !attempts.slice(-LOST_AFTER).includes(true));
  const millivolts = isLost ? undefined : controller.millivolts;
  return {
    port: simulation ? undefined : link.transport.name,
    firmware: simulation?.firmware ?? brick?.firmware,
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
    isFleet: fleet !== undefined,
    canNavigate: lot?.layout.hasGridTape === true && (fleet !== undefined || isLoneAgv),
  };
}
