// The LEGO USB tower through the optional `usb` package, where there is no driver for it.

import { sleep } from "../../../common/timers.js";
import { causeOf } from "../../../common/user-error.js";
import { awaitBriefly, Inbox } from "../../link/inbox.js";
import { LinkError, noPermission, portBusy, unplugged } from "../../link/problems.js";
import type { Transport } from "../../link/transport.js";
import {
  bytesOf,
  USB_IDS as IDS,
  IN_ENDPOINT,
  INTERFACE,
  keepsFailing,
  USB_TOWER as NAME,
  OUT_ENDPOINT,
  PACKET_BYTES,
  type Received,
  retrying,
  setUpUsbTower,
  UDEV_STEP,
  type UsbControl,
  writeTimeoutMs,
  ZADIG_STEP,
} from "../../link/usb-tower.js";

/** The package ends a transfer after its timeout. A short one lets the tower be closed soon. */
const READ_TIMEOUT_MS = 250;

// The package throws every failure, as in "transferIn error: Stall", and reports a timeout as "Cancelled".
const isTimeout = (error: unknown): boolean => /cancel|timed? ?out/i.test(causeOf(error));
const isDisconnection = (error: unknown): boolean => /disconnected/i.test(causeOf(error));
const retried = retrying(isDisconnection, sleep);

/** As much of WebUSB as is used, with the package's timeouts. The package's own types would make it required for a build. */
export interface UsbDevice extends UsbControl {
  readonly vendorId: number;
  readonly productId: number;
  close(): Promise<void>;
  releaseInterface(number: number): Promise<void>;
  clearHalt(direction: "in" | "out", endpoint: number): Promise<void>;
  transferIn(endpoint: number, length: number, timeoutMs: number): Promise<Received>;
  transferOut(endpoint: number, bytes: Uint8Array, timeoutMs: number): Promise<unknown>;
}

const PACKAGE: string = "usb";

/** Opens nothing. */
export async function findUsbTower(): Promise<UsbDevice | "notFound" | "noPackage"> {
  const loaded = (await import(PACKAGE).catch(() => undefined)) as
    | { readonly usb: { getDevices(): Promise<UsbDevice[]> } }
    | undefined;
  if (!loaded) return "noPackage";
  const devices = await loaded.usb.getDevices().catch(() => []);
  return devices.find((it) => it.vendorId === IDS.vendorId && it.productId === IDS.productId) ?? "notFound";
}

export async function openUsbTower(device: UsbDevice, isShortRange: boolean): Promise<Transport> {
  try {
    await setUpUsbTower(device, retried, isShortRange);
  } catch (error) {
    await device.close().catch(() => undefined);
    throw explain(causeOf(error));
  }

  const inbox = new Inbox();
  const reading = readUntilFailure(device, inbox);
  return {
    name: NAME,
    kind: "usb",
    now: () => performance.now(),
    read: (timeoutMs) => inbox.read(timeoutMs),
    async write(bytes): Promise<void> {
      if (inbox.failure) throw inbox.failure;
      // The whole frame goes again, since a brick ignores one that breaks off.
      const send = (): Promise<unknown> => device.transferOut(OUT_ENDPOINT, bytes, writeTimeoutMs(bytes));
      await retried(send, () => device.clearHalt("out", OUT_ENDPOINT)).catch((error) => inbox.fail(lost(error)));
    },
    async close(): Promise<void> {
      inbox.fail(unplugged(NAME));
      await awaitBriefly(reading, 2 * READ_TIMEOUT_MS);
      await device.releaseInterface(INTERFACE).catch(() => undefined);
      await device.close().catch(() => undefined);
    },
  };
}

/** One loop does all the reading, since a transfer that was abandoned would still take the next packet. */
async function readUntilFailure(device: UsbDevice, inbox: Inbox): Promise<void> {
  const receive = async (): Promise<Received> => {
    // The tower may have been closed between two tries.
    if (inbox.failure) return {};
    return device.transferIn(IN_ENDPOINT, PACKET_BYTES, READ_TIMEOUT_MS).catch(nothingAfterTimeout);
  };
  try {
    while (!inbox.failure) {
      const { data } = await retried(receive, () => device.clearHalt("in", IN_ENDPOINT));
      if (data) inbox.add(bytesOf(data));
    }
  } catch (error) {
    inbox.fail(lost(error));
  }
}

function nothingAfterTimeout(error: unknown): Received {
  if (!isTimeout(error)) throw error;
  return {};
}

function lost(error: unknown): LinkError {
  return isDisconnection(error) ? unplugged(NAME) : keepsFailing(error);
}

function explain(cause: string): LinkError {
  if (/busy|in use|exclusive/i.test(cause)) return portBusy(NAME);
  if (isDisconnection(cause)) return unplugged(NAME);
  if (process.platform === "win32") {
    return new LinkError(
      "noPermission",
      `Cannot open ${NAME}: ${cause}. ${ZADIG_STEP} If you have, close other programs that use the tower.`,
    );
  }
  if (/permission|access/i.test(cause)) {
    return noPermission(
      NAME,
      process.platform === "linux" ? UDEV_STEP : "Allow the accessory in the system's settings.",
    );
  }
  return new LinkError("noPort", `Cannot open ${NAME}: ${cause}. Unplug it, and plug it in again.`);
}
