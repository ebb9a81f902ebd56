import { FIRMWARE_TARGETS, type Firmware, NO_FIRMWARE } from "../protocol/frame.js";
import { ConnectedBrick } from "./connected-brick.js";
import type { DownloadHistory } from "./history.js";
import { Link } from "./link.js";
import { noFirmware, unknownFirmware } from "./problems.js";
import type { Transport } from "./transport.js";

/** Closes the transport if it fails. */
export async function connectThrough(
  transport: Transport,
  signal?: AbortSignal,
  history?: DownloadHistory,
): Promise<ConnectedBrick> {
  try {
    return await handshake(new Link(transport), signal, history);
  } catch (error) {
    await transport.close();
    throw error;
  }
}

export async function handshake(link: Link, signal?: AbortSignal, history?: DownloadHistory): Promise<ConnectedBrick> {
  const { rom, firmware } = await link.versions({ signal });
  if (firmware in FIRMWARE_TARGETS) return new ConnectedBrick(link, firmware as Firmware, rom, history);
  throw firmware === NO_FIRMWARE ? noFirmware() : unknownFirmware(firmware);
}
