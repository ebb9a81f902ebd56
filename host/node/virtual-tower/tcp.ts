import { once } from "node:events";
import { type AddressInfo, createServer, type Socket } from "node:net";
import { causeOf, UserError } from "../../../common/user-error.js";
import type { Endpoint } from "./endpoint.js";
import type { RealTimeTower } from "./real-time.js";

const LOOPBACK = "127.0.0.1";

/** Listens on this machine only. A tower has one cable, so a new client takes over from the last. */
export async function serveTcp(tower: RealTimeTower, port: number): Promise<Endpoint> {
  let client: Socket | undefined;
  // Half open, since a client that has finished sending may still be waiting for its reply.
  const server = createServer({ noDelay: true, allowHalfOpen: true }, (socket) => {
    client?.destroy();
    client = socket.on("error", () => socket.destroy());
    tower.plug(socket, socket);
  });
  try {
    await once(server.listen(port, LOOPBACK), "listening");
  } catch (error) {
    throw new UserError(`Cannot listen on TCP port ${port}: ${causeOf(error)}. Choose another, or 0 for any free one.`);
  }
  return {
    portName: `tcp:${LOOPBACK}:${(server.address() as AddressInfo).port}`,
    failure: new Promise((_, reject) => server.on("error", reject)),
    close(): void {
      client?.destroy();
      server.close();
    },
  };
}
