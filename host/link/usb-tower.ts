// The LEGO USB tower as WebUSB shows it, in a browser or through the `usb` package.
import { causeOf } from "../../common/user-error.js";
import { BYTE_MS } from "../protocol/frame.js";
import { LinkError } from "./problems.js";

export const USB_TOWER = "the USB tower";
export const USB_IDS = { vendorId: 0x0694, productId: 0x0001 } as const;
export const INTERFACE = 0;
export const IN_ENDPOINT = 1;
export const OUT_ENDPOINT = 2;
export const PACKET_BYTES = 8;
const LOW_POWER_CONFIGURATION = 1;
/** Each is a request and its value. */
const Control = { reset: [0x04, 0], flushBoth: [0x03, 3], shortRange: [0x02, 0x0102] } as const;
const CONTROL_REPLY_BYTES = 4;
const WRITE_SLACK_MS = 2000;
const RETRY_PAUSE_MS = 10;
/** A tower that fails for this long is reported before the link takes its silence for a missing brick. */
const RETRY_LIMIT_MS = 1500;

export const ZADIG_STEP: string =
  'Windows needs the WinUSB driver for the USB tower: run Zadig (zadig.akeo.ie), choose "LEGO USB Tower" and install WinUSB.';
/** The first line is for the driver's device, and the second for the raw one. */
export const UDEV_STEP: string = [
  "Put these lines in /etc/udev/rules.d/70-lego-tower.rules, and plug the tower in again:",
  '  KERNEL=="legousbtower*", MODE="0666"',
  '  SUBSYSTEM=="usb", ATTR{idVendor}=="0694", ATTR{idProduct}=="0001", MODE="0666"',
].join("\n");
export const DIALOUT_STEP: string =
  'Join the group that owns the port, usually with "sudo usermod -aG dialout $USER", and log in again.';

export interface Received {
  readonly data?: DataView;
}

interface VendorRequest {
  readonly requestType: "vendor";
  readonly recipient: "device";
  readonly request: number;
  readonly value: number;
  readonly index: number;
}

/** As much of WebUSB as the set-up uses. */
export interface UsbControl {
  readonly configuration?: { readonly configurationValue: number } | null;
  open(): Promise<void>;
  selectConfiguration(value: number): Promise<void>;
  claimInterface(number: number): Promise<void>;
  controlTransferIn(setup: VendorRequest, length: number): Promise<Received>;
}

/** Repeats a transfer after a stall or a spoilt packet. An endpoint that has halted takes nothing until it is cleared. */
export type Retry = <Result>(transfer: () => Promise<Result>, clearHalt?: () => Promise<void>) => Promise<Result>;

export function retrying(isFinal: (error: unknown) => boolean, pause: (ms: number) => Promise<void>): Retry {
  return async (transfer, clearHalt) => {
    let endMs: number | undefined;
    for (;;) {
      try {
        return await transfer();
      } catch (error) {
        endMs ??= performance.now() + RETRY_LIMIT_MS;
        if (isFinal(error) || performance.now() >= endMs) throw error;
      }
      // If this fails, so will the next transfer, which tells why.
      await clearHalt?.().catch(() => undefined);
      await pause(RETRY_PAUSE_MS);
    }
  };
}

/** The caller closes the device if this fails. */
export async function setUpUsbTower(device: UsbControl, retried: Retry, isShortRange: boolean): Promise<void> {
  // Even a request that sets something is an IN transfer. Its reply's third byte is an error code.
  const control = async ([request, value]: readonly [number, number]): Promise<void> => {
    const setup = { requestType: "vendor", recipient: "device", request, value, index: 0 } as const;
    const { data } = await retried(() => device.controlTransferIn(setup, CONTROL_REPLY_BYTES).then(unlessStalled));
    if (!data || data.byteLength < CONTROL_REPLY_BYTES || data.getUint8(2) !== 0)
      throw new Error("it refuses to be set up");
  };
  await device.open();
  if (!isConfigured(device)) await device.selectConfiguration(LOW_POWER_CONFIGURATION);
  await device.claimInterface(INTERFACE);
  await control(Control.reset);
  if (isShortRange) await control(Control.shortRange);
  await control(Control.flushBoth);
}

/** A browser gives a stall as a result, where the package throws it. */
export function unlessStalled<Result extends object>(result: Result): Result {
  if ("status" in result && result.status === "stall") throw new Error("Stall");
  return result;
}

/** Windows cannot change a device's configuration, so one that the system has chosen is kept. */
function isConfigured(device: UsbControl): boolean {
  try {
    return Boolean(device.configuration);
  } catch {
    return false;
  }
}

export const bytesOf = (data: DataView): Uint8Array => new Uint8Array(data.buffer, data.byteOffset, data.byteLength);

/** A tower takes a long frame no faster than it can send it. */
export const writeTimeoutMs = (bytes: Uint8Array): number => Math.ceil(bytes.length * BYTE_MS) + WRITE_SLACK_MS;

export function keepsFailing(error: unknown): LinkError {
  return new LinkError(
    "unplugged",
    `The USB tower keeps failing with "${causeOf(error)}". Unplug it, and plug it in again, with no hub between.`,
  );
}
