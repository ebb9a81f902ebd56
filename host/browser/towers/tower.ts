// A tower as the page holds it. A hidden tab slows the page's timers, so it only reacts to events, and has no timer.
import type { LinkError } from "../../link/problems.js";
import type { Transport } from "../../link/transport.js";

/** Waits by the worker's clock. */
export type Pause = (ms: number) => Promise<void>;

export interface Receiver {
  add(bytes: Uint8Array): void;
  /** Nothing more will come. */
  fail(failure: LinkError): void;
}

export interface OpenTower {
  /** A failure goes to the receiver. It may never settle. */
  write(bytes: Uint8Array): Promise<void>;
  /** Never rejects. */
  close(): Promise<void>;
}

/** One that the user has chosen. It is opened again after it has been unplugged. */
export interface Tower extends Pick<Transport, "name" | "kind"> {
  /** Rejects with a `LinkError`. */
  open(receiver: Receiver, pause: Pause): Promise<OpenTower>;
}

export const nameOfError = (error: unknown): string => (error as Partial<Error> | undefined)?.name ?? "";
export const isOnWindows = (): boolean => /Windows/.test(navigator.userAgent);
export const isOnLinux = (): boolean => /Linux/.test(navigator.userAgent) && !/Android/.test(navigator.userAgent);

/**
 * A device that is plugged in again is a new object. This finds it among those that the page may use, but never takes
 * another that was there beside it.
 */
export function follower<Device>(
  chosen: Device,
  list: () => Promise<Device[]>,
  isAlike: (device: Device) => boolean,
): () => Promise<Device | undefined> {
  let device = chosen;
  let others: readonly Device[] | undefined;
  return async () => {
    const present = await list();
    if (!others || present.includes(device)) {
      others = present.filter((it) => it !== device);
      return device;
    }
    const returned = present.find((it) => isAlike(it) && !others?.includes(it));
    device = returned ?? device;
    return returned;
  };
}
