import type { Target } from "../../../compiler/bytecode/machine.js";
import { FIRMWARE_TARGETS, type Firmware } from "../../link/frame.js";

/** The figures that differ between firmwares, measured by running LEGO's images on an emulated processor. */
export interface FirmwareProfile {
  readonly version: Firmware;
  readonly target: Target;
  /** A round takes `roundMs`, and `taskMs` more for each task that executes an instruction in it. */
  readonly roundMs: number;
  readonly taskMs: number;
  /** The lowest address of user memory. */
  readonly memoryStart: number;
  /** Where `readMemory` finds the variables. */
  readonly variablesAddress: number;
  /** What a download of LEGO's image announces as its checksum. */
  readonly imageSum: number;
}

const FIRST = { roundMs: 1.75, taskMs: 0.18, memoryStart: 0xceba };
const SECOND = { roundMs: 2.65, taskMs: 0.25, memoryStart: 0xd65e };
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
