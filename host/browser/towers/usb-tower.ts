// The LEGO USB tower, through WebUSB.
import { causeOf } from "../../../common/user-error.js";
import { LinkError, noPermission, unplugged } from "../../link/problems.js";
import {
  bytesOf,
  IN_ENDPOINT,
  INTERFACE,
  keepsFailing,
  OUT_ENDPOINT,
  PACKET_BYTES,
  retrying,
  setUpUsbTower,
  UDEV_STEP,
  USB_IDS,
  USB_TOWER,
  unlessStalled,
  ZADIG_STEP,
} from "../../link/usb-tower.js";
import {
  follower,
  isOnLinux,
  isOnWindows,
  nameOfError,
  type OpenTower,
  type Pause,
  type Receiver,
  type Tower,
} from "./tower.js";

/** No transfer has a timeout of its own, so a tower that hangs would hold the page for ever. */
const SET_UP_MS = 5000;
const CLOSE_MS = 1000;

export async function chooseUsbTower(usb: USB): Promise<Tower> {
  const chosen = await usb.requestDevice({ filters: [USB_IDS] });
  const isTower = (it: USBDevice): boolean => it.vendorId === USB_IDS.vendorId && it.productId === USB_IDS.productId;
  const find = follower(chosen, () => usb.getDevices(), isTower);
  return {
    name: USB_TOWER,
    kind: "usb",
    async open(receiver, pause): Promise<OpenTower> {
      const device = await find();
      if (!device) throw unplugged(USB_TOWER);
      return open(device, receiver, pause);
    },
  };
}

const isGone = (error: unknown): boolean => nameOfError(error) === "NotFoundError";

async function open(device: USBDevice, receiver: Receiver, pause: Pause): Promise<OpenTower> {
  let isClosing = false;
  const retried = retrying((error) => isClosing || isGone(error) || !device.opened, pause);
  const fail = (error: unknown): void =>
    receiver.fail(isGone(error) || !device.opened ? unplugged(USB_TOWER) : keepsFailing(error));
  // Closing is all that ends a pending transfer, and it releases the interface too.
  const close = async (): Promise<void> => {
    isClosing = true;
    await Promise.race([device.close().catch(() => undefined), pause(CLOSE_MS)]);
  };
  try {
    const timeout = pause(SET_UP_MS).then(() => Promise.reject(new Error("it does not answer")));
    await Promise.race([setUpUsbTower(device, retried, false), timeout]);
  } catch (error) {
    const isClaimed = device.configuration?.interfaces?.[INTERFACE]?.claimed;
    await close();
    throw explain(error, isClaimed === true);
  }

  // Exactly one transfer is always pending, since one that was abandoned would still take the next packet.
  async function readUntilClosed(): Promise<void> {
    const receive = (): Promise<USBInTransferResult> =>
      device.transferIn(IN_ENDPOINT, PACKET_BYTES).then(unlessStalled);
    while (!isClosing) {
      const { data } = await retried(receive, () => device.clearHalt("in", IN_ENDPOINT));
      if (data) receiver.add(bytesOf(data));
    }
  }

  readUntilClosed().catch(fail);
  return {
    async write(bytes): Promise<void> {
      // The whole frame goes again, since a brick ignores one that breaks off.
      const send = (): Promise<unknown> => device.transferOut(OUT_ENDPOINT, bytes.slice()).then(unlessStalled);
      await retried(send, () => device.clearHalt("out", OUT_ENDPOINT)).catch(fail);
    },
    close,
  };
}

function explain(error: unknown, isClaimed: boolean): LinkError {
  const name = nameOfError(error);
  if (isGone(error)) return unplugged(USB_TOWER);
  if (name === "SecurityError") {
    if (isOnWindows()) return noPermission(USB_TOWER, ZADIG_STEP);
    return noPermission(USB_TOWER, isOnLinux() ? UDEV_STEP : "Allow the accessory in the system's settings.");
  }
  if (isClaimed || name === "Error") {
    const cause = causeOf(error).replace(/\.$/, "");
    return new LinkError("noPort", `Cannot open ${USB_TOWER}: ${cause}. Unplug it, and plug it in again.`);
  }
  const steps = [
    `Cannot open ${USB_TOWER}: another tab or program may be using it. Disconnect or close that, and try again.`,
  ];
  if (isOnWindows()) steps.push(ZADIG_STEP);
  if (isOnLinux())
    steps.push(
      'Linux\'s own driver also holds it. Remove that with "sudo modprobe -r legousbtower" once the tower is plugged in.',
    );
  return new LinkError("portBusy", steps.join("\n"));
}
