import { UserError } from "../../common/user-error.js";
import { openPort } from "../node/towers/ports.js";
import { FIRMWARE_TARGETS, type Firmware, NO_FIRMWARE } from "../protocol/frame.js";
import type { Brick } from "./brick.js";
import { ConnectedBrick } from "./connected-brick.js";
import { type Cancellable, Link } from "./link.js";
import { noFirmware, unknownFirmware } from "./problems.js";
import { checkTransport, type Transport } from "./transport.js";

export interface ConnectOptions extends Cancellable {
  /** Such as `usb`, `/dev/ttyUSB0`, `COM3` or `tcp:localhost:50637`. By default `RCX_PORT`, or else the USB tower. */
  readonly port?: string;
  /** Your own way to a tower, in place of a port. It is closed with the brick, or if connecting fails. */
  readonly transport?: Transport;
}

export async function connect({ port, transport, signal }: ConnectOptions = {}): Promise<Brick> {
  if (transport === undefined) {
    signal?.throwIfAborted();
    return connectThrough(await openPort(port), signal);
  }
  if (port !== undefined) throw new UserError("connect() was given both a port and a transport. Leave one out.");
  return connectThrough(checkTransport(transport), signal);
}

/** Closes the transport if it fails. */
export async function connectThrough(transport: Transport, signal?: AbortSignal): Promise<ConnectedBrick> {
  try {
    return await greet(new Link(transport), signal);
  } catch (error) {
    await transport.close();
    throw error;
  }
}

export async function greet(link: Link, signal?: AbortSignal): Promise<ConnectedBrick> {
  const { rom, firmware } = await link.versions({ signal });
  if (firmware in FIRMWARE_TARGETS) return new ConnectedBrick(link, firmware as Firmware, rom);
  throw firmware === NO_FIRMWARE ? noFirmware() : unknownFirmware(firmware);
}
