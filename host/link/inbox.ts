import { concatBytes } from "../../common/bytes.js";
import type { LinkError } from "./problems.js";

/** Holds the bytes that have come in until the link reads them, on the wall clock. */
export class Inbox {
  failure: LinkError | undefined;
  private readonly chunks: Uint8Array[] = [];
  private wake: (() => void) | undefined;

  add(bytes: Uint8Array): void {
    this.chunks.push(bytes);
    this.wake?.();
  }

  /** What came before is still read first. */
  fail(failure: LinkError): void {
    this.failure ??= failure;
    this.wake?.();
  }

  async read(timeoutMs: number): Promise<Uint8Array> {
    if (this.chunks.length === 0 && !this.failure && timeoutMs > 0) {
      const arrival = new Promise<void>((resolve) => {
        this.wake = resolve;
      });
      await awaitBriefly(arrival, timeoutMs);
    }
    if (this.chunks.length === 0 && this.failure) throw this.failure;
    return concatBytes(this.chunks.splice(0));
  }
}

/** Waits for `job`, but for no longer than `ms`, and whether or not it succeeds. */
export function awaitBriefly(job: Promise<unknown>, ms: number): Promise<void> {
  return new Promise((resolve) => {
    const finish = (): void => {
      clearTimeout(timer);
      resolve();
    };
    const timer = setTimeout(finish, ms);
    job.then(finish, finish);
  });
}
