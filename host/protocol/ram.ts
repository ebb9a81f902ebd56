// Where firmware 2.0 keeps things, for `readMemory`. Measured on an emulated processor. Words are big-endian.
import type { Firmware } from "./frame.js";

/** The most that LEGO reads at once. A serial tower falls asleep during a much longer reply. */
export const MAX_READ_BYTES = 150;
/** A word for each task. */
export const NEXT_INSTRUCTION_ADDRESSES = 0xd5d2;
/** Firmware 0309 cannot be asked. */
export const VARIABLES_ADDRESSES: Readonly<Record<Firmware, number>> = { "0309": 0, "0328": 0xc998, "0332": 0xc996 };
