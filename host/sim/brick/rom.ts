// What a brick with no firmware answers. The ROM was not measured: this follows its published descriptions.
import type { Instruction } from "../../../compiler/bytecode/opcodes.js";
import { type Firmware, ROM_KEY, Status } from "../../link/frame.js";
import { Download } from "./download.js";
import { DEFAULT_FIRMWARE, FIRMWARES, profileOf } from "./firmware.js";

/** Only this much of an image is summed and searched for `PASSWORD`. */
const CHECKED_BYTES = 0x4c00;
const PASSWORD = "Do you byte, when I knock?";
const GREETING = "Just a bit off the block!";
const UNLOCK_KEY = [0x4c, 0x45, 0x47, 0x4f, 0xae];

export function hasKey(args: readonly number[], key: readonly number[] = ROM_KEY): boolean {
  return key.every((byte, index) => args[index] === byte);
}

/** The ROM's version and the firmware's, a decimal digit to a byte. */
export function versionsReply(firmware: Firmware | undefined): number[] {
  return [..."0301", ...(firmware ?? "0000")].map(Number);
}

export class Rom {
  private readonly image: Buffer = Buffer.alloc(CHECKED_BYTES);
  private announcedSum: number = 0;
  private download: Download | undefined;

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
    const sum = this.image.reduce((total, byte) => total + byte, 0) & 0xffff;
    if (sum !== this.announcedSum || !this.image.includes(PASSWORD)) return undefined;
    this.boot(FIRMWARES.find((version) => profileOf(version).imageSum === sum) ?? DEFAULT_FIRMWARE.rcx2);
    return [...Buffer.from(GREETING)];
  }
}
