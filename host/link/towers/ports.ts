// Port names, as NQC spells them, and opening what they name.
import { once } from "node:events";
import { connect } from "node:net";
import { causeOf, UserError } from "../../compiler/user-error.js";
import { BAUD_RATE } from "./frame.js";
import { StreamTransport } from "./stream-transport.js";
import type { Transport } from "./transport.js";

export type Port =
  | { readonly kind: "serial"; readonly path: string }
  | { readonly kind: "tcp"; readonly host: string; readonly port: number };

const DEFAULT_TCP_PORT = 50637;
const CONNECT_TIMEOUT_MS = 5000;
const EXAMPLES = "such as /dev/ttyUSB0, COM3 or tcp:localhost:50637";

export function parsePort(name: string): Port {
  if (/^usb(:|$)/i.test(name)) {
    throw new UserError(`rcxc cannot drive the LEGO USB tower. Name a serial tower's port, ${EXAMPLES}.`);
  }
  if (/^tcp(:|$)/i.test(name)) {
    const match = /^tcp(?::([^:]*)(?::(\d+))?)?$/i.exec(name);
    const port = Number(match?.[2] ?? DEFAULT_TCP_PORT);
    // Node would take a bare number for an IPv4 address, where the user surely meant a port.
    if (!match || /^\d+$/.test(match[1] ?? "") || port < 1 || port > 65535) {
      throw new UserError(`"${name}" is not a TCP address. Write tcp:HOST:PORT, such as tcp:localhost:50637.`);
    }
    return { kind: "tcp", host: match[1] || "localhost", port };
  }
  const path = name.replace(/^serial:/i, "").replace(/:nodrain$/i, "");
  if (path === "") throw new UserError(`The port's name is empty. Name the tower's port, ${EXAMPLES}.`);
  return { kind: "serial", path };
}

export function openPort(name: string): Promise<Transport> {
  const port = parsePort(name);
  return port.kind === "tcp" ? openTcp(port.host, port.port) : openSerial(port.path);
}

async function openTcp(host: string, port: number): Promise<Transport> {
  const name = `tcp:${host}:${port}`;
  const socket = connect({ host, port, noDelay: true, autoSelectFamily: true });
  try {
    await once(socket, "connect", { signal: AbortSignal.timeout(CONNECT_TIMEOUT_MS) });
  } catch (error) {
    socket.destroy();
    throw new UserError(`Cannot connect to ${name}: ${causeOf(error)}. Start "rcxc brick --tcp ${port}" there first.`);
  }
  return new StreamTransport(name, socket, async () => void socket.destroy());
}

async function openSerial(path: string): Promise<Transport> {
  // Loaded here, since the native binding takes time and a simulation does not need it.
  const { SerialPort } = await import("serialport");
  const port = new SerialPort({ path, baudRate: BAUD_RATE, dataBits: 8, parity: "odd", stopBits: 1, autoOpen: false });
  const error = await new Promise<Error | null>((resolve) => port.open(resolve));
  if (error) throw new UserError(`Cannot open ${path}: ${explainOpenError(error.message)}.`);
  return new StreamTransport(path, port, () => new Promise((resolve) => port.close(() => resolve())));
}

/** serialport gives only text. */
function explainOpenError(message: string): string {
  if (/no such file|file not found/i.test(message)) return `there is no such port. Name the tower's port, ${EXAMPLES}`;
  if (/permission denied/i.test(message))
    return "permission is denied. On Linux, join the dialout group and log in again";
  if (/cannot lock|access denied|busy/i.test(message)) return "another program is using it. Close that program";
  return `${message}. Check that it is a serial port`;
}
