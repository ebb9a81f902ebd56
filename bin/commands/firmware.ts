import { readFileSync } from "node:fs";
import type { Command } from "commander";
import { counted } from "../../common/counted.js";
import { decodeText } from "../../common/decode-text.js";
import { causeOf, UserError } from "../../common/user-error.js";
import { loadFirmware } from "../../host/link/load-firmware.js";
import { disk } from "../../host/node/disk.js";
import { type FirmwareImage, legoVersionOf, parseFirmware } from "../../host/protocol/firmware-file.js";
import { BYTE_MS, NO_FIRMWARE } from "../../host/protocol/frame.js";
import { canAsk, confirm, yesOption } from "../ask.js";
import { withLink } from "../connection.js";
import { isCancellation } from "../interrupt.js";
import { example, jsonOption, portOption, type SharedFlags } from "../options.js";
import { printResult } from "../output.js";
import { withByteProgress } from "../progress.js";

/** Over ten times the text of a firmware that fills the brick. */
const MAX_FILE_BYTES = 1_000_000;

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
    if (disk.sizeOf(file) > MAX_FILE_BYTES) throw new Error("it is too large to be firmware");
    return parseFirmware(decodeText(readFileSync(file)));
  } catch (error) {
    if (error instanceof UserError) throw new UserError(`${file}: ${error.message}`);
    throw new UserError(`Cannot read ${file}: ${causeOf(error)}. Give the path of an .lgo or .srec file.`);
  }
}

async function firmware(file: string, flags: SharedFlags): Promise<void> {
  const image = readFirmware(file);
  const known = legoVersionOf(image.sum);
  const minutes = Math.ceil((2 * image.bytes.length * BYTE_MS) / 60_000);
  console.error("Every brick in view of the tower will be overwritten, and lose its programs. Switch any others off.");
  console.error(
    `${file} is ${known ? `LEGO's firmware ${known}` : "not a firmware of LEGO's that rcxc knows"}. It takes about ${counted(minutes, "minute")}.`,
  );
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
  printResult(
    flags,
    { firmware: version ?? null, bytes: image.bytes.length },
    version ? `The brick has firmware ${version}.` : "The brick has started the firmware, which reports no version.",
  );
}
