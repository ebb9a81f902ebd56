// What a brick with no firmware answers. The ROM was not measured: this follows its published descriptions.
import type { Instruction } from "../../../compiler/bytecode/opcodes.js";
import { CHECKED_BYTES, firmwareSum, legoVersionOf, PASSWORD } from "../../protocol/firmware-file.js";
import { type Firmware, NO_FIRMWARE, ROM_KEY, Status, UNLOCK_KEY } from "../../protocol/frame.js";
import { Download } from "./download.js";
import { DEFAULT_FIRMWARE } from "./firmware.js";

export const ROM_VERSION = "0301";
const GREETING = "Just a bit off the block!";

export function hasKey(args: readonly number[], key: readonly number[] = ROM_KEY): boolean {
  return key.every((byte, index) => args[index] === byte);
}

/** The ROM's version and the firmware's, a decimal digit to a byte. */
export function versionsReply(firmware: Firmware | undefined): number[] {
  return [...ROM_VERSION, ...(firmware ?? NO_FIRMWARE)].map(Number);
}

export class Rom {
  download: Download | undefined;
  private readonly image: Buffer = Buffer.alloc(CHECKED_BYTES);
  private announcedSum: number = 0;

  /** The image is checked but not executed: `boot` gets the firmware with its sum, or else 0328. */
  constructor(private readonly boot: (firmware: Firmware) => void) {}

  /** The reply's payload, or nothing for silence. */
  answer({ op, args }: Instruction, tail: readonly number[]): number[] | undefined {
    switch (op) {
      case "ping":
        return [];
      case "versions":
        return hasKey(args) ? versionsReply(undefined) : undefined;
      case "deleteFirmware":
        return hasKey(args) ? [] : undefined;
      case "beginFirmware":
        this.announcedSum = args[1];
        this.download = new Download(this.image.fill(0), false, () => {
          this.download = undefined;
        });
        return [Status.ok];
      case "block":
        return [this.download?.accept(args[0], tail) ?? Status.noDownload];
      case "unlockFirmware":
        return hasKey(args, UNLOCK_KEY) ? this.unlock() : undefined;
      default:
        return undefined;
    }
  }

  private unlock(): number[] | undefined {
    const sum = firmwareSum(this.image);
    if (sum !== this.announcedSum || !this.image.includes(PASSWORD)) return undefined;
    this.boot(legoVersionOf(sum) ?? DEFAULT_FIRMWARE.rcx2);
    return [...Buffer.from(GREETING)];
  }
}
