import type { Target } from "../../../compiler/bytecode/machine.js";
import type { Firmware } from "../../protocol/frame.js";

export const FIRMWARES: readonly Firmware[] = ["0309", "0328", "0332"];
export const DEFAULT_FIRMWARE: Readonly<Record<Target, Firmware>> = { rcx1: "0309", rcx2: "0328" };
