import { readFileSync } from "node:fs";
import type { Command } from "commander";
import { decodeText } from "../../common/decode-text.js";
import { causeOf, UserError } from "../../common/user-error.js";
import {
  describeFirmware,
  describeLoaded,
  loadFirmware,
  MAX_FIRMWARE_FILE_BYTES,
  OVERWRITES_ALL,
} from "../../host/link/load-firmware.js";
import { disk } from "../../host/node/disk.js";
import { type FirmwareImage, parseFirmware } from "../../host/protocol/firmware-file.js";
import { NO_FIRMWARE } from "../../host/protocol/frame.js";
import { canAsk, confirm, yesOption } from "../ask.js";
import { withLink } from "../connection.js";
import { isCancellation } from "../interrupt.js";
import { example, jsonOption, portOption, type SharedFlags } from "../options.js";
import { printResult } from "../output.js";
import { withByteProgress } from "../progress.js";

export function define(command: Command): void {
  command
    .description("load firmware into every brick in view of the tower, erasing their programs")
    .argument("<file>", "your own copy of LEGO's firmware, an .lgo or .srec file")
    .addOption(portOption())
    .addOption(yesOption())
    .addOption(jsonOption())
    .addHelpText("after", example("rcxc firmware firm0328.lgo --port /dev/ttyUSB0"))
    .action(firmware);
}

function readFirmware(file: string): FirmwareImage {
  try {
    if (disk.sizeOf(file) > MAX_FIRMWARE_FILE_BYTES) throw new Error("it is too large to be firmware");
    return parseFirmware(decodeText(readFileSync(file)));
  } catch (error) {
    if (error instanceof UserError) throw new UserError(`${file}: ${error.message}`);
    throw new UserError(`Cannot read ${file}: ${causeOf(error)}. Give the path of an .lgo or .srec file.`);
  }
}

async function firmware(file: string, flags: SharedFlags): Promise<void> {
  const image = readFirmware(file);
  console.error(OVERWRITES_ALL);
  console.error(describeFirmware(file, image));
  if (canAsk() && !flags.yes) await confirm("This erases any firmware and programs.");
  const isAgreed = canAsk() || flags.yes;

  let hasErased = false;
  const onErase = (attempt: number): void => {
    hasErased = true;
    if (attempt > 1) console.error("\nThe brick did not get all of it, so it is sent again.");
  };
  const version = await withLink(flags, async (link, signal) => {
    if (!isAgreed) {
      const { firmware: present } = await link.versions({ signal });
      // A brick with no firmware has nothing to lose.
      if (present !== NO_FIRMWARE) await confirm(`This erases the brick's firmware ${present} and its programs.`);
    }
    return withByteProgress("Loading", (onProgress) => loadFirmware(link, image, { signal, onProgress, onErase }));
  }).catch((error: unknown) => {
    const failure = isCancellation(error) ? new UserError("Cancelled.") : error;
    if (hasErased && failure instanceof UserError)
      failure.message += "\nThe brick may have no firmware now. Run this command again.";
    throw failure;
  });
  printResult(flags, { firmware: version ?? null, bytes: image.bytes.length }, describeLoaded(version));
}
