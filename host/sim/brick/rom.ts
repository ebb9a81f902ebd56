// What a brick with no firmware answers. The ROM was not measured: this follows its published descriptions.
import { latin1fromString } from "@exodus/bytes/single-byte.js";
import { equalBytes } from "../../../common/bytes.js";
import type { Instruction, OpName, OpsWith } from "../../../compiler/bytecode/opcodes.js";
import { CHECKED_BYTES, firmwareSum, hasPassword, legoVersionOf } from "../../protocol/firmware-file.js";
import { type Firmware, NO_FIRMWARE, ROM_KEY, Status, UNLOCK_KEY } from "../../protocol/frame.js";
import { Download } from "./download.js";
import { DEFAULT_FIRMWARE } from "./firmware.js";

export const ROM_VERSION = "0301";
const UNLOCK_REPLY = "Just a bit off the block!";

/** The reply's payload, or nothing for silence. */
export type Payload = number[] | undefined;
type RomHandler = (args: readonly number[], tail: readonly number[]) => Payload;

/** The ROM's version and the firmware's, a decimal digit to a byte. */
export function versionsReply(firmware: Firmware | undefined): number[] {
  return [...ROM_VERSION, ...(firmware ?? NO_FIRMWARE)].map(Number);
}

export class Rom {
  download: Download | undefined;
  private readonly image: Uint8Array = new Uint8Array(CHECKED_BYTES);
  private announcedSum: number = 0;
  private readonly handlers: Readonly<Record<OpsWith<{ rom: true }>, RomHandler>> = {
    ping: () => [],
    versions: (key) => (equalBytes(key, ROM_KEY) ? versionsReply(undefined) : undefined),
    deleteFirmware: (key) => (equalBytes(key, ROM_KEY) ? [] : undefined),
    beginFirmware: ([, sum]) => {
      this.announcedSum = sum;
      this.download = new Download(this.image.fill(0), false, () => {
        this.download = undefined;
      });
      return [Status.ok];
    },
    block: ([sequence], tail) => [this.download?.accept(sequence, tail) ?? Status.noDownload],
    unlockFirmware: (key) => (equalBytes(key, UNLOCK_KEY) ? this.unlock() : undefined),
  };

  /** The image is checked but not executed: `boot` gets the firmware with its sum, or else 0328. */
  constructor(private readonly boot: (firmware: Firmware) => void) {}

  answer({ op, args }: Instruction, tail: readonly number[]): Payload {
    const handlers: Partial<Record<OpName, RomHandler>> = this.handlers;
    return handlers[op]?.(args, tail);
  }

  private unlock(): Payload {
    const sum = firmwareSum(this.image);
    if (sum !== this.announcedSum || !hasPassword(this.image)) return undefined;
    this.boot(legoVersionOf(sum) ?? DEFAULT_FIRMWARE.rcx2);
    return [...latin1fromString(UNLOCK_REPLY)];
  }
}
