import type { Target } from "../../../compiler/bytecode/machine.js";
import type { Firmware } from "../../protocol/frame.js";

export const DEFAULT_FIRMWARE: Readonly<Record<Target, Firmware>> = { rcx1: "0309", rcx2: "0328" };
