// Port names, as NQC spells them, and opening what they name.
import { unreachable } from "../../../common/unreachable.js";
import { LinkError } from "../../link/problems.js";
import type { Transport } from "../../link/transport.js";
import { ZADIG_STEP } from "../../link/usb-tower.js";
import { exampleSerialPort, openSerial, suggestSerialPorts } from "./serial.js";
import { openTcp } from "./tcp.js";
import { findDriverNode, openUsbDriver } from "./usb-driver.js";
import { findUsbTower, openUsbTower } from "./usb-package.js";

export type Port =
  | { readonly kind: "serial" | "usbDevice"; readonly path: string }
  | { readonly kind: "usb"; readonly isShortRange: boolean }
  | { readonly kind: "tcp"; readonly host: string; readonly port: number };

const DEFAULT_TCP_PORT = 50637;

export function parsePort(name: string): Port {
  if (/^usb(:|:short)?$/i.test(name)) return { kind: "usb", isShortRange: /short/i.test(name) };
  if (/^usb:|legousbtower\d+$/i.test(name)) return { kind: "usbDevice", path: name.replace(/^usb:/i, "") };
  if (/^tcp(:|$)/i.test(name)) {
    const match = /^tcp(?::([^:]*)(?::(\d+))?)?$/i.exec(name);
    const port = Number(match?.[2] ?? DEFAULT_TCP_PORT);
    // Node would take a bare number for an IPv4 address, where the user surely meant a port.
    if (!match || /^\d+$/.test(match[1] ?? "") || port < 1 || port > 65535) {
      throw new LinkError(
        "noPort",
        `"${name}" is not a TCP address. Write tcp:HOST:PORT, such as tcp:localhost:50637.`,
      );
    }
    return { kind: "tcp", host: match[1] || "localhost", port };
  }
  const path = name.replace(/^serial:/i, "").replace(/:nodrain$/i, "");
  if (path !== "") return { kind: "serial", path };
  throw new LinkError(
    "noPort",
    `The port's name is empty. Name the tower's port, such as usb or ${exampleSerialPort()}.`,
  );
}

/** With no name, only the USB tower is used: anything at all may be on a serial port. */
export async function openPort(name: string | undefined = process.env.RCX_PORT || undefined): Promise<Transport> {
  const port = parsePort(name ?? "usb");
  switch (port.kind) {
    case "serial":
      return openSerial(port.path);
    case "usbDevice":
      return openUsbDriver(port.path);
    case "usb":
      return openUsb(port.isShortRange, name === undefined);
    case "tcp":
      return openTcp(port.host, port.port);
    default:
      return unreachable(port);
  }
}

async function openUsb(isShortRange: boolean, isByDefault: boolean): Promise<Transport> {
  const node = await findDriverNode();
  if (node && isShortRange)
    throw new LinkError("noPort", "Linux's driver cannot set the USB tower's range. Use --port usb.");
  if (node) return openUsbDriver(node);
  const device = await findUsbTower();
  if (typeof device === "object") return openUsbTower(device, isShortRange);

  const problem = isByDefault ? "No port is named, and no LEGO USB tower was found." : "No LEGO USB tower was found.";
  const sentences = [problem];
  if (device === "noPackage" && process.platform !== "linux")
    sentences.push('It needs the optional package "usb": install rcxc again without --omit=optional.');
  // Windows may not list a device that has no driver.
  if (process.platform === "win32") sentences.push(ZADIG_STEP);
  sentences.push(await suggestSerialPorts());
  throw new LinkError("noPort", sentences.join(" "));
}
