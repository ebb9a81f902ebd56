import { ROUND_TIMES, type Target } from "../../../compiler/bytecode/machine.js";
import { FIRMWARE_TARGETS, type Firmware } from "../../protocol/frame.js";

/** The figures that differ between firmwares, measured by running LEGO's images on an emulated processor. */
export interface FirmwareProfile {
  readonly version: Firmware;
  readonly target: Target;
  readonly roundMs: number;
  readonly taskMs: number;
  /** The lowest address of user memory. */
  readonly memoryStart: number;
}

const MEMORY_STARTS: Readonly<Record<Target, number>> = { rcx1: 0xceba, rcx2: 0xd65e };

export const FIRMWARES: readonly Firmware[] = ["0309", "0328", "0332"];
export const DEFAULT_FIRMWARE: Readonly<Record<Target, Firmware>> = { rcx1: "0309", rcx2: "0328" };

export function profileOf(version: Firmware): FirmwareProfile {
  const target = FIRMWARE_TARGETS[version];
  return { version, target, ...ROUND_TIMES[target], memoryStart: MEMORY_STARTS[target] };
}
