import { unframe } from "../../host/protocol/frame.js";

/**
 * Stands between the host and a transport. `faultFor` gets each request's message and may answer `"request"` or
 * `"reply"` for the one to lose, or a function that changes the bytes heard.
 */
export function withFaults(transport, faultFor) {
  let alter = null;
  return {
    name: transport.name,
    kind: transport.kind,
    now: () => transport.now(),
    close: () => transport.close(),
    async write(bytes) {
      const fault = faultFor(unframe(bytes, 3, (bytes.length - 5) / 2));
      alter = fault === "reply" ? () => [] : fault;
      if (fault !== "request") await transport.write(bytes);
    },
    async read(timeoutMs) {
      const heard = await transport.read(timeoutMs);
      return typeof alter === "function" ? Uint8Array.from(alter(heard)) : heard;
    },
  };
}

/** A fault that leaves out the first `count` bytes of an exchange, and passes the rest through `change`. */
export function afterBytes(count, change = (byte) => byte, before = () => []) {
  let seen = 0;
  return (heard) => [...heard].flatMap((byte) => (seen++ < count ? before(byte) : change(byte)));
}

export const opcodeOf = (message) => message[0] & ~0x08;
