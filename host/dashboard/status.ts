import { batteryProblem } from "../link/problems.js";
import { speaksProtocol } from "../navigator/navigate.js";
import type { Lot } from "../planning/lot.js";
import type { Jobs } from "./jobs.js";
import type { Status } from "./protocol.js";
import { RealRig } from "./rigs/real-rig.js";
import type { Rig } from "./rigs/rig.js";

/** The link is lost when this many attempts in a row have failed. */
const LOST_AFTER = 3;

export function statusOf(rig: Rig, { activity, progress, notice }: Jobs, lot: Lot | undefined): Status {
  const isUnplugged = rig instanceof RealRig && rig.isUnplugged;
  const [{ brick }, millivolts] = [rig, isUnplugged ? undefined : rig.millivolts];
  const attempts = brick.link.recentAttempts;
  return {
    port: rig instanceof RealRig ? brick.link.transport.name : undefined,
    firmware: brick.firmware,
    activity,
    progress,
    notice,
    link: {
      answered: attempts.filter(Boolean).length,
      attempts: attempts.length,
      isLost: isUnplugged || (attempts.length >= LOST_AFTER && !attempts.slice(-LOST_AFTER).includes(true)),
    },
    millivolts,
    isBatteryLow: millivolts !== undefined && batteryProblem(millivolts) !== undefined,
    canNavigate: lot?.layout.hasGridTape === true && speaksProtocol(rig.listed.program),
  };
}
