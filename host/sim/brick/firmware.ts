import { ROUND_TIMES, type Target } from "../../../compiler/bytecode/machine.js";
import { FIRMWARE_TARGETS, type Firmware } from "../../link/frame.js";

/** The figures that differ between firmwares, measured by running LEGO's images on an emulated processor. */
export interface FirmwareProfile {
  readonly version: Firmware;
  readonly target: Target;
  readonly roundMs: number;
  readonly taskMs: number;
  /** The lowest address of user memory. */
  readonly memoryStart: number;
  /** Where `readMemory` finds the variables. */
  readonly variablesAddress: number;
  /** What a download of LEGO's image announces as its checksum. */
  readonly imageSum: number;
}

const FIRST = { ...ROUND_TIMES.rcx1, memoryStart: 0xceba };
const SECOND = { ...ROUND_TIMES.rcx2, memoryStart: 0xd65e };
const FIGURES: Readonly<Record<Firmware, Omit<FirmwareProfile, "version" | "target">>> = {
  "0309": { ...FIRST, variablesAddress: 0, imageSum: 0xc278 },
  "0328": { ...SECOND, variablesAddress: 0xc998, imageSum: 0x544c },
  "0332": { ...SECOND, variablesAddress: 0xc996, imageSum: 0x2f8e },
};

export const FIRMWARES: readonly Firmware[] = ["0309", "0328", "0332"];
export const DEFAULT_FIRMWARE: Readonly<Record<Target, Firmware>> = { rcx1: "0309", rcx2: "0328" };

export function profileOf(version: Firmware): FirmwareProfile {
  return { version, target: FIRMWARE_TARGETS[version], ...FIGURES[version] };
}
