import { concatBytes } from "../../common/bytes.js";
import { UserError } from "../../common/user-error.js";

const KINDS = ["serial", "usb", "tcp"] as const;
const METHODS = ["now", "write", "read", "close"] as const;

/** A way to a tower. Serial ports, USB, TCP and the simulator all look like this. */
export interface Transport {
  /** For messages, such as `/dev/ttyUSB0`. */
  readonly name: string;
  /** A serial tower usually hears its own bytes, the USB tower never does, and of the rest nothing is known. */
  readonly kind: (typeof KINDS)[number];
  /** Milliseconds, on the clock that `read` waits by. */
  now(): number;
  /** Hands the bytes over in one piece. They may still be on their way out when this returns. */
  write(bytes: Uint8Array): Promise<void>;
  /** Whatever has come in, as soon as anything has. Empty after `timeoutMs` of silence. */
  read(timeoutMs: number): Promise<Uint8Array>;
  close(): Promise<void>;
}

/** Validates a caller's own transport, which may come from plain JavaScript. */
export function checkTransport(transport: Transport): Transport {
  const lacking = METHODS.filter((method) => typeof transport?.[method] !== "function").map((method) => `${method}()`);
  if (lacking.length > 0)
    throw new UserError(`The transport has no ${lacking.join(", ")}. Give it ${METHODS.join("(), ")}().`);
  if (typeof transport.name !== "string")
    throw new UserError('The transport has no name. Give it one for messages, such as "my tower".');
  if (!KINDS.includes(transport.kind))
    throw new UserError(`A transport's kind cannot be "${transport.kind}". Use one of: ${KINDS.join(", ")}.`);
  return transport;
}

/** Lets `ms` pass, and gives all that came in before and meanwhile. */
export async function listen(transport: Transport, ms: number): Promise<Uint8Array> {
  const deadline = transport.now() + ms;
  const parts: Uint8Array[] = [];
  do parts.push(await transport.read(Math.max(0, deadline - transport.now())));
  while (transport.now() < deadline);
  return concatBytes(parts);
}
