/** A way to a tower. Serial ports, USB, TCP and the simulator all look like this. */
export interface Transport {
  /** For messages, such as `/dev/ttyUSB0`. */
  readonly name: string;
  /** A serial tower usually hears its own bytes, the USB tower never does, and of the rest nothing is known. */
  readonly kind: "serial" | "usb" | "tcp";
  /** Milliseconds, on the clock that `read` waits by. */
  now(): number;
  /** Hands the bytes over in one piece. They may still be on their way out when this returns. */
  write(bytes: Uint8Array): Promise<void>;
  /** Whatever has come in, as soon as anything has. Empty after `timeoutMs` of silence. */
  read(timeoutMs: number): Promise<Uint8Array>;
  close(): Promise<void>;
}

/** Lets `ms` pass, and gives all that came in before and meanwhile. */
export async function listen(transport: Transport, ms: number): Promise<Buffer> {
  const deadline = transport.now() + ms;
  const heard: Uint8Array[] = [];
  do heard.push(await transport.read(Math.max(0, deadline - transport.now())));
  while (transport.now() < deadline);
  return Buffer.concat(heard);
}
