// The next steps that name a command or a flag. A page has buttons instead, and gives its own.

export interface NextSteps {
  readonly loadFirmware: string;
  readonly findFirmware: string;
  readonly findMemory: string;
  readonly makeEmptySlot: string;
  readonly checkSides: string;
  readonly plugIn: string;
  readonly reconnect: string;
  /** What makes a copy of the AGV. */
  readonly newAgv: string;
  /** With no slot, it is the datalog that takes the most. */
  freeMemory(slot: number | undefined): string;
}

/** One thread serves one kind of user, so a page's worker replaces these as it starts. */
export const nextSteps: NextSteps = {
  loadFirmware: 'Load LEGO\'s with "rcxc firmware firm0328.lgo"',
  findFirmware: "docs/hardware.md says where to find the file",
  findMemory: 'See what the other slots hold with "rcxc info", and free one with "rcxc clear --slot N".',
  makeEmptySlot: "Name one to overwrite with --slot.",
  checkSides: "run rcxc calibrate on a terminal and say which way it spun",
  plugIn: "Plug the tower in again to go on.",
  reconnect: "Start rcxc again.",
  newAgv: '"rcxc init"',
  freeMemory: (slot) => `Free some, as with "rcxc clear ${slot ? `--slot ${slot}` : "--datalog"}"`,
};
