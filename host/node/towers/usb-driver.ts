// The LEGO USB tower through Linux's legousbtower driver. It has no settings, and withholds a reply until 50 ms after it.
import { constants } from "node:fs";
import { type FileHandle, open, readdir, stat } from "node:fs/promises";
import { sleep } from "../../../common/timers.js";
import { causeOf, systemCode } from "../../../common/user-error.js";
import { LinkError, noPermission, portBusy, unplugged } from "../../link/problems.js";
import type { Transport } from "../../link/transport.js";
import { UDEV_STEP } from "../../link/usb-tower.js";
import { holderOf } from "./holder.js";

const FOLDERS: readonly string[] = ["/dev/usb", "/dev"];
const NODE = /^legousbtower\d+$/;
const BUFFER_BYTES = 480;
const POLL_MS = 4;
/** The driver takes one write at a time, and the longest is on the air for about 2 s. */
const WRITE_TIMEOUT_MS = 5000;
/** Neither is a failure: the driver has nothing yet, or no room yet. */
const NOT_YET: readonly (string | undefined)[] = ["EAGAIN", "ETIMEDOUT", "EINTR"];

/** The one with the lowest number. Other USB devices share the numbering, so even an only tower may have any. */
export async function findDriverNode(): Promise<string | undefined> {
  for (const folder of FOLDERS) {
    const names = await readdir(folder).catch(() => []);
    const towers = names.filter((name) => NODE.test(name));
    towers.sort((a, b) => a.localeCompare(b, "en", { numeric: true }));
    if (towers.length > 0) return `${folder}/${towers[0]}`;
  }
  return undefined;
}

export async function openUsbDriver(path: string): Promise<Transport> {
  const file = await openDevice(path);
  const buffer = Buffer.alloc(BUFFER_BYTES);
  // The device cannot seek, so no call gives a position.
  const orNone = (error: unknown): number => {
    if (NOT_YET.includes(systemCode(error))) return 0;
    throw unplugged(path);
  };
  return {
    name: path,
    kind: "usb",
    now: () => performance.now(),
    async write(bytes): Promise<void> {
      const deadline = performance.now() + WRITE_TIMEOUT_MS;
      for (let rest = bytes; rest.length > 0; ) {
        const count = await file.write(rest, 0, rest.length, null).then(({ bytesWritten }) => bytesWritten, orNone);
        rest = rest.subarray(count);
        if (performance.now() > deadline) throw unplugged(path);
        if (count === 0) await sleep(POLL_MS);
      }
    },
    async read(timeoutMs): Promise<Uint8Array> {
      const deadline = performance.now() + timeoutMs;
      for (;;) {
        const count = await file.read(buffer, 0, buffer.length, null).then(({ bytesRead }) => bytesRead, orNone);
        if (count > 0 || performance.now() >= deadline) return Uint8Array.from(buffer.subarray(0, count));
        await sleep(POLL_MS);
      }
    },
    // The driver waits for a write that is still on its way.
    close: () => file.close().catch(() => undefined),
  };
}

async function openDevice(path: string): Promise<FileHandle> {
  try {
    // Frames that were written to an ordinary file would destroy it.
    if (!(await stat(path)).isCharacterDevice()) throw new Error("it is not a device");
    return await open(path, constants.O_RDWR | constants.O_NONBLOCK | constants.O_NOCTTY);
  } catch (error) {
    const code = systemCode(error);
    if (code === "EACCES" || code === "EPERM") throw noPermission(path, UDEV_STEP);
    if (code === "EBUSY") throw portBusy(path, await holderOf(path));
    throw new LinkError("noPort", `Cannot open ${path}: ${causeOf(error)}. Plug the USB tower in, and use --port usb.`);
  }
}
