import { FIRMWARE_TARGETS, type Firmware, NO_FIRMWARE } from "../protocol/frame.js";
import { ConnectedBrick } from "./connected-brick.js";
import { Link } from "./link.js";
import { noFirmware, unknownFirmware } from "./problems.js";
import type { Transport } from "./transport.js";

/** Closes the transport if it fails. */
export async function connectThrough(transport: Transport, signal?: AbortSignal): Promise<ConnectedBrick> {
  try {
    return await handshake(new Link(transport), signal);
  } catch (error) {
    await transport.close();
    throw error;
  }
}

export async function handshake(link: Link, signal?: AbortSignal): Promise<ConnectedBrick> {
  const { rom, firmware } = await link.versions({ signal });
  if (firmware in FIRMWARE_TARGETS) return new ConnectedBrick(link, firmware as Firmware, rom);
  throw firmware === NO_FIRMWARE ? noFirmware() : unknownFirmware(firmware);
}
