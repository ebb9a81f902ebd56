/** A way to a tower. Serial ports, TCP and the simulator all look like this. */
export interface Transport {
  /** For messages, such as `/dev/ttyUSB0`. */
  readonly name: string;
  /** Milliseconds, on the clock that `read` waits by. */
  now(): number;
  /** Hands the bytes over in one piece. They may still be on their way out when this returns. */
  write(bytes: Uint8Array): Promise<void>;
  /** Whatever has come in, as soon as anything has. Empty after `timeoutMs` of silence. */
  read(timeoutMs: number): Promise<Uint8Array>;
  close(): Promise<void>;
}
