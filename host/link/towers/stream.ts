import type { Duplex } from "node:stream";
import { UserError } from "../../compiler/user-error.js";
import type { Transport } from "./transport.js";

/** A transport over a serial port or a socket, on the wall clock. */
export class StreamTransport implements Transport {
  private chunks: Uint8Array[] = [];
  private failure: UserError | undefined;
  private wake: (() => void) | undefined;

  constructor(
    readonly name: string,
    private readonly stream: Duplex,
    readonly close: () => Promise<void>,
  ) {
    const fail = (): void => {
      this.failure ??= new UserError(`The connection to ${name} has closed. Check the tower's cable and try again.`);
      this.wake?.();
    };
    stream.on("error", fail).on("close", fail);
    stream.on("data", (chunk: Uint8Array) => {
      this.chunks.push(chunk);
      this.wake?.();
    });
  }

  now(): number {
    return performance.now();
  }

  async write(bytes: Uint8Array): Promise<void> {
    if (this.failure) throw this.failure;
    // A failure comes as an event, and the read that follows reports it.
    this.stream.write(bytes);
  }

  async read(timeoutMs: number): Promise<Uint8Array> {
    if (this.chunks.length === 0 && !this.failure && timeoutMs > 0) {
      let timer: NodeJS.Timeout | undefined;
      await new Promise<void>((resolve) => {
        this.wake = resolve;
        timer = setTimeout(resolve, timeoutMs);
      });
      clearTimeout(timer);
    }
    if (this.chunks.length === 0 && this.failure) throw this.failure;
    return Buffer.concat(this.chunks.splice(0));
  }
}
