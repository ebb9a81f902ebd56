import type { NextSteps } from "../../link/next-steps.js";

export const PAGE_STEPS: NextSteps = {
  loadFirmware: "Load LEGO's firm0328.lgo with Firmware, under Tower",
  findFirmware: "it says there where to find the file",
  findMemory: "Empty another slot, under Tower.",
  makeEmptySlot: "Empty one, under Tower.",
  // A browser forgets a device that has no serial number as soon as it is unplugged.
  plugIn: "Plug the tower in again. If this stays, choose it again under Tower.",
  reconnect: "Press Disconnect under Tower, and connect again.",
  freeMemory: (slot) => `Empty ${slot ? `slot ${slot}` : "the datalog"} under Tower`,
};
