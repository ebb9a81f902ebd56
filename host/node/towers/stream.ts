import type { Duplex } from "node:stream";
import { Inbox } from "../../link/inbox.js";
import { unplugged } from "../../link/problems.js";
import type { Transport } from "../../link/transport.js";

/** A transport over a serial port or a socket. */
export function streamTransport(stream: Duplex, rest: Pick<Transport, "name" | "kind" | "close">): Transport {
  const inbox = new Inbox();
  const fail = (): void => inbox.fail(unplugged(rest.name));
  stream.on("error", fail).on("close", fail);
  stream.on("data", (bytes: Uint8Array) => inbox.add(bytes));
  return {
    ...rest,
    now: () => performance.now(),
    read: (timeoutMs) => inbox.read(timeoutMs),
    async write(bytes): Promise<void> {
      if (inbox.failure) throw inbox.failure;
      // A failure comes as an event, and the read that follows reports it.
      stream.write(bytes);
    },
  };
}
