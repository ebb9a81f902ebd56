// The LEGO USB tower through the optional `usb` package, where there is no driver for it.
import { causeOf } from "../../../common/user-error.js";
import { LinkError, noPermission, portBusy, unplugged } from "../../link/problems.js";
import type { Transport } from "../../link/transport.js";
import { BYTE_MS } from "../../protocol/frame.js";
import { awaitBriefly, Inbox } from "./inbox.js";
import { UDEV_STEP } from "./usb-driver.js";
import { isDisconnection, isTimeout, retried } from "./usb-transfers.js";

const NAME = "the USB tower";
const IDS = { vendorId: 0x0694, productId: 0x0001 } as const;
const LOW_POWER_CONFIGURATION = 1;
const INTERFACE = 0;
const IN_ENDPOINT = 1;
const OUT_ENDPOINT = 2;
const PACKET_BYTES = 8;
/** Each is a request and its value. */
const Control = { reset: [0x04, 0], flushBoth: [0x03, 3], shortRange: [0x02, 0x0102] } as const;
const CONTROL_REPLY_BYTES = 4;
/** The package ends a transfer after its timeout. A short one lets the tower be closed soon. */
const READ_TIMEOUT_MS = 250;
const WRITE_SLACK_MS = 2000;

export const ZADIG_STEP: string =
  'Windows needs the WinUSB driver for the USB tower: run Zadig (zadig.akeo.ie), choose "LEGO USB Tower" and install WinUSB.';

interface Received {
  readonly data?: DataView;
}

/** As much of WebUSB as is used, with the package's timeouts. The package's own types would make it required for a build. */
export interface UsbDevice {
  readonly vendorId: number;
  readonly productId: number;
  readonly configuration?: { readonly configurationValue: number } | null;
  open(): Promise<void>;
  close(): Promise<void>;
  selectConfiguration(value: number): Promise<void>;
  claimInterface(number: number): Promise<void>;
  releaseInterface(number: number): Promise<void>;
  clearHalt(direction: "in" | "out", endpoint: number): Promise<void>;
  controlTransferIn(setup: object, length: number): Promise<Received>;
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
    await device.open();
    if (!isConfigured(device)) await device.selectConfiguration(LOW_POWER_CONFIGURATION);
    await device.claimInterface(INTERFACE);
    await control(device, Control.reset);
    if (isShortRange) await control(device, Control.shortRange);
    await control(device, Control.flushBoth);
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
      // The tower takes a long frame no faster than it can send it.
      const timeoutMs = Math.ceil(bytes.length * BYTE_MS) + WRITE_SLACK_MS;
      // The whole frame goes again, since a brick ignores one that breaks off.
      const send = (): Promise<unknown> => device.transferOut(OUT_ENDPOINT, bytes, timeoutMs);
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

/** Windows cannot change a device's configuration, so one that the system has chosen is kept. */
function isConfigured(device: UsbDevice): boolean {
  try {
    return Boolean(device.configuration);
  } catch {
    return false;
  }
}

/** Even a request that sets something is an IN transfer. Its reply's third byte is an error code. */
async function control(device: UsbDevice, [request, value]: readonly [number, number]): Promise<void> {
  const setup = { requestType: "vendor", recipient: "device", request, value, index: 0 };
  const { data } = await retried(() => device.controlTransferIn(setup, CONTROL_REPLY_BYTES));
  if (!data || data.byteLength < CONTROL_REPLY_BYTES || data.getUint8(2) !== 0)
    throw new Error("it refuses to be set up");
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
      if (data) inbox.add(new Uint8Array(data.buffer, data.byteOffset, data.byteLength));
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
  if (isDisconnection(error)) return unplugged(NAME);
  return new LinkError(
    "unplugged",
    `The USB tower keeps failing with "${causeOf(error)}". Unplug it, and plug it in again, with no hub between.`,
  );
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
