import { batteryProblem } from "../link/problems.js";
import { speaksProtocol } from "../navigator/navigate.js";
import type { Lot } from "../world/lot.js";
import type { Jobs } from "./jobs.js";
import type { Status } from "./protocol.js";
import { RealRig } from "./rigs/real-rig.js";
import type { Rig } from "./rigs/rig.js";

/** The link is lost when this many attempts in a row have failed. */
const LOST_AFTER = 3;
const UNPLUGGED = "The tower is unplugged. If the robot still moves, switch it off. Plug the tower in again to go on.";

export function statusOf(rig: Rig, { activity, progress, notice }: Jobs, lot: Lot | undefined): Status {
  const isUnplugged = rig instanceof RealRig && rig.isUnplugged;
  const { brick } = rig;
  const attempts = brick.link.recentAttempts;
  const isLost = isUnplugged || (attempts.length >= LOST_AFTER && !attempts.slice(-LOST_AFTER).includes(true));
  const millivolts = isLost ? undefined : rig.millivolts;
  return {
    port: rig instanceof RealRig ? brick.link.transport.name : undefined,
    firmware: brick.firmware,
    activity,
    progress,
    notice,
    link: {
      answered: attempts.filter(Boolean).length,
      attempts: attempts.length,
      isLost,
    },
    towerProblem: isUnplugged ? (rig.reopenProblem ?? UNPLUGGED) : undefined,
    millivolts,
    isBatteryLow: millivolts !== undefined && batteryProblem(millivolts) !== undefined,
    canNavigate: lot?.layout.hasGridTape === true && speaksProtocol(rig.listed.program),
  };
}
