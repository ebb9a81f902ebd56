import { once } from "node:events";
import { connect } from "node:net";
import { causeOf } from "../../../common/user-error.js";
import { LinkError } from "../../link/problems.js";
import type { Transport } from "../../link/transport.js";
import { streamTransport } from "./stream.js";

const CONNECT_TIMEOUT_MS = 5000;

export async function openTcp(host: string, port: number): Promise<Transport> {
  const name = `tcp:${host}:${port}`;
  const socket = connect({ host, port, noDelay: true, autoSelectFamily: true });
  try {
    await once(socket, "connect", { signal: AbortSignal.timeout(CONNECT_TIMEOUT_MS) });
  } catch (error) {
    socket.destroy();
    const nextStep = `Start "rcxc brick --tcp ${port}" there first.`;
    throw new LinkError("noPort", `Cannot connect to ${name}: ${causeOf(error)}. ${nextStep}`);
  }
  return streamTransport(socket, { name, kind: "tcp", close: async () => void socket.destroy() });
}
