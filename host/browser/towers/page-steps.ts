import type { NextSteps } from "../../link/next-steps.js";

export const PAGE_STEPS: NextSteps = {
  loadFirmware: "Choose a firmware file under Tower",
  findFirmware: "the usual one is firm0328.lgo",
  findMemory: "Empty another slot, under Tower.",
  makeEmptySlot: "Empty one, under Tower.",
  checkSides: "drive it left by hand and see that it turns that way",
  // A browser forgets a device that has no serial number as soon as it is unplugged.
  plugIn: "Plug the tower in again. If this stays, choose it again under Tower.",
  reconnect: "Press Disconnect under Tower, and connect again.",
  newAgv: 'the project "The parking lot"',
  freeMemory: (slot) => `Empty ${slot ? `slot ${slot}` : "the datalog"} under Tower`,
};
