import { counted } from "../../common/counted.js";
import { UserError } from "../../common/user-error.js";
import { instruction } from "../../compiler/bytecode/opcodes.js";
import { type FirmwareImage, legoVersionOf } from "../protocol/firmware-file.js";
import { BYTE_MS, NO_FIRMWARE, ROM_KEY, Status, UNLOCK_KEY } from "../protocol/frame.js";
import { sendBlocks, type TransferOptions } from "./blocks.js";
import type { Cancellable, Link } from "./link.js";
import { ignoreNoReply, NoReplyError } from "./problems.js";

/** The ROM is said to lose count after a lost reply, and then only beginning again helps. */
const LOAD_ATTEMPTS = 3;
const UNLOCK_ATTEMPTS = 4;
/** The ROM checks the whole image before it answers. */
const UNLOCK_MS = 2000;
/** Allows for a still later reply to the unlock, and for the firmware to start. */
const BOOT_TIMEOUT_MS = 12_000;
const MAX_BLOCKS = 0xffff;

/** Over ten times the text of a firmware that fills the brick. */
export const MAX_FIRMWARE_FILE_BYTES = 1_000_000;
export const OVERWRITES_ALL: string =
  "Every brick in view of the tower will be overwritten, and lose its programs. Switch any others off.";

export function describeFirmware(file: string, { sum, bytes }: FirmwareImage): string {
  const known = legoVersionOf(sum);
  const minutes = Math.ceil((2 * bytes.length * BYTE_MS) / 60_000);
  return `${file} is ${known ? `LEGO's firmware ${known}` : "not a firmware of LEGO's that rcxc knows"}. It takes about ${counted(minutes, "minute")}.`;
}

export function describeLoaded(version: string | undefined): string {
  return version
    ? `The brick has firmware ${version}.`
    : "The brick has started the firmware, which reports no version.";
}

export interface LoadOptions extends TransferOptions {
  /** Called before each attempt erases the brick, with its number from 1. */
  readonly onErase?: (attempt: number) => void;
}

/** Gives the version that the brick then reports. Another maker's firmware may start and report none. */
export async function loadFirmware(
  link: Link,
  image: FirmwareImage,
  options: LoadOptions = {},
): Promise<string | undefined> {
  const { signal, onErase } = options;
  for (let attempt = 1; attempt <= LOAD_ATTEMPTS; attempt++) {
    await link.versions({ signal });
    signal?.throwIfAborted();
    onErase?.(attempt);
    const sending = sendImage(link, image, options);
    const isSent = await (attempt < LOAD_ATTEMPTS ? sending.catch(ignoreNoReply) : sending);
    const version = isSent ? await unlock(link, image, options) : NO_FIRMWARE;
    if (version !== NO_FIRMWARE) return version;
  }
  throw new UserError(
    `The brick has refused the firmware ${LOAD_ATTEMPTS} times. Fit fresh batteries, shade it, put it 20 cm from the tower and try again.`,
  );
}

async function sendImage(link: Link, image: FirmwareImage, { signal, onProgress }: TransferOptions): Promise<boolean> {
  const { bytes, entry, sum } = image;
  const onSent = (sentBytes: number): void => onProgress?.({ sentBytes, totalBytes: bytes.length });
  onSent(0);
  await link.request(instruction("deleteFirmware", ...ROM_KEY), { signal });
  const [begun] = await link.request(instruction("beginFirmware", entry, sum, 0), { signal });
  if (begun !== Status.ok) return false;
  return (await sendBlocks(link, bytes, { signal, onSent, maxBlocks: MAX_BLOCKS, retriesBadSum: false })) === Status.ok;
}

/** The answer to an unlock is easily missed, and running firmware gives none, so the version decides. */
async function unlock(link: Link, { sum }: FirmwareImage, { signal }: Cancellable): Promise<string | undefined> {
  const expected = legoVersionOf(sum);
  for (let attempt = 0; attempt < UNLOCK_ATTEMPTS; attempt++) {
    const reply = await link
      .request(instruction("unlockFirmware", ...UNLOCK_KEY), { signal, timeoutMs: 0, processingMs: UNLOCK_MS })
      .catch(ignoreNoReply);
    const versions = await link.versions({ signal, timeoutMs: BOOT_TIMEOUT_MS }).catch((error: unknown) => {
      if (!(error instanceof NoReplyError) || expected || !reply) throw error;
    });
    if (versions?.firmware === NO_FIRMWARE) continue;
    if (!expected || versions?.firmware === expected) return versions?.firmware;
    throw new UserError(
      `The file is firmware ${expected}, but a brick reports ${versions?.firmware}. Keep other bricks out of view, and try again.`,
    );
  }
  return NO_FIRMWARE;
}
