import { readdir } from "node:fs/promises";
import type * as Package from "serialport";
import { awaitBriefly } from "../../link/inbox.js";
import { LinkError, noPermission, portBusy } from "../../link/problems.js";
import type { Transport } from "../../link/transport.js";
import { DIALOUT_STEP } from "../../link/usb-tower.js";
import { BAUD_RATE } from "../../protocol/frame.js";
import { holderOf } from "./holder.js";
import { streamTransport } from "./stream.js";

/** An adapter may hold bytes back, and closing would cut them off. One that has gone never drains. */
const DRAIN_MS = 1000;
const LINUX_ADAPTER = /^tty(USB|ACM)\d+$/;
/** LEGO's tower is said to need RTS. Without the last, setting the lines would clear Linux's low-latency flag. */
const LINES = { rts: true, dtr: true, lowLatency: true } as const;
const EXAMPLE_PORTS: Readonly<Record<string, string>> = { darwin: "/dev/cu.usbserial-110", win32: "COM3" };

/** Loaded only when needed, since the native binding takes time. The package's index would add ten parsers and a mock. */
function loadSerialPort(): Promise<Pick<typeof Package, "SerialPort">> {
  return import("serialport/dist/serialport.js");
}

export async function openSerial(path: string): Promise<Transport> {
  const { SerialPort } = await loadSerialPort();
  const port = new SerialPort({ path, baudRate: BAUD_RATE, dataBits: 8, parity: "odd", stopBits: 1, autoOpen: false });
  const error = await new Promise<Error | null>((resolve) => port.open(resolve));
  if (error) throw await explain(path, error.message);
  // A pseudo-terminal has no such lines, and some adapters no such flag, so a failure is no matter.
  await new Promise((resolve) => port.set(LINES, resolve));
  const close = async (): Promise<void> => {
    if (port.isOpen) await awaitBriefly(new Promise((resolve) => port.drain(resolve)), DRAIN_MS);
    await new Promise((resolve) => port.close(resolve));
  };
  return streamTransport(port, { name: path, kind: "serial", close });
}

export function exampleSerialPort(): string {
  return EXAMPLE_PORTS[process.platform] ?? "/dev/ttyUSB0";
}

/** The next step for someone who has named no port, or a wrong one. It opens none. */
export async function suggestSerialPorts(): Promise<string> {
  const ports = await serialPorts();
  if (ports.length === 0)
    return `No serial port was found. Plug the tower in, and name its port with --port, such as ${exampleSerialPort()} or usb.`;
  return `Name the tower's port with --port or RCX_PORT. The serial ports found are:\n  ${ports.join("\n  ")}`;
}

async function serialPorts(): Promise<string[]> {
  try {
    const { SerialPort } = await loadSerialPort();
    const ports = await SerialPort.list();
    // Linux lists 32 built-in ports whether or not they exist, so adapters come first.
    return ports
      .toSorted((a, b) => Number(!a.vendorId) - Number(!b.vendorId))
      .map(({ path, manufacturer }) => callOutName(path) + (manufacturer ? ` (${manufacturer})` : ""));
  } catch {
    // On Linux the list comes from udevadm, which may be missing.
    const names = await readdir("/dev").catch(() => []);
    return names.filter((name) => LINUX_ADAPTER.test(name)).map((name) => `/dev/${name}`);
  }
}

/** On macOS serialport lists a port by its name for incoming calls, which waits for a modem's carrier. */
function callOutName(path: string): string {
  return path.replace(/^\/dev\/tty\./, "/dev/cu.");
}

/** serialport gives only text. Windows says "Access denied" of a port that is in use. */
async function explain(path: string, message: string): Promise<LinkError> {
  if (/permission denied/i.test(message)) return noPermission(path, DIALOUT_STEP);
  if (/cannot lock|access denied|busy/i.test(message)) return portBusy(path, await holderOf(path));
  let cause = message.replace(/^Error:? /, "");
  if (/no such file|file not found/i.test(message)) cause = "there is no such port";
  else if (/inappropriate ioctl|is a directory/i.test(message)) cause = "it is not a serial port";
  return new LinkError("noPort", `Cannot open ${path}: ${cause}. ${await suggestSerialPorts()}`);
}
