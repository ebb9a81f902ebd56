// Carries a tower's bytes between the page, which holds the device, and the worker, which holds every clock.
import { proxy } from "comlink";
import { causeOf } from "../../../common/user-error.js";
import { Inbox } from "../../link/inbox.js";
import { LinkError, type Problem, unplugged } from "../../link/problems.js";
import type { Transport } from "../../link/transport.js";
import { writeTimeoutMs } from "../../link/usb-tower.js";
import type { OpenTower, Pause, Tower } from "./tower.js";

/** An error loses its class between threads. */
interface Failure {
  readonly problem: Problem;
  readonly message: string;
}

type Listener = (news: Uint8Array | Failure) => void;

const failureOf = (error: unknown): Failure => ({
  problem: error instanceof LinkError ? error.problem : "noPort",
  message: causeOf(error),
});
const errorOf = ({ problem, message }: Failure): LinkError => new LinkError(problem, message);

/** The page's end. */
export class Relay {
  tower: Tower | undefined;
  private line: (OpenTower & { fail(): void }) | undefined;

  constructor(private readonly pause: Pause) {}

  async open(listener: Listener): Promise<Pick<Transport, "name" | "kind"> | Failure> {
    const { tower } = this;
    if (!tower) return { problem: "noPort", message: "No tower is chosen. Choose one under Tower." };
    const fail = (error: LinkError): void => listener(failureOf(error));
    const stuck = `Nothing can be sent through ${tower.name}. Unplug it, and plug it in again.`;
    try {
      const open = await tower.open({ add: (bytes) => listener(bytes), fail }, this.pause);
      this.line = { ...open, fail: () => fail(new LinkError("unplugged", stuck)) };
      return { name: tower.name, kind: tower.kind };
    } catch (error) {
      return failureOf(error);
    }
  }

  /** The time limit begins only here, so a page that a dialog holds up just delays the link. */
  async write(bytes: Uint8Array): Promise<void> {
    const { line } = this;
    if (!line) return;
    const isStuck = await Promise.race([line.write(bytes), this.pause(writeTimeoutMs(bytes)).then(() => true)]);
    // Frames must not pile up behind it, to reach the brick long after they were meant.
    if (isStuck) line.fail();
  }

  /** For a page that is going away. It starts the write at once. */
  writeLast(bytes: Uint8Array): void {
    void this.line?.write(bytes);
  }

  async close(): Promise<void> {
    const { line } = this;
    this.line = undefined;
    await line?.close();
  }
}

export type RelayEnd = Pick<Relay, "open" | "write" | "close">;

/** The worker's end. */
export async function openRelayed(relay: RelayEnd): Promise<Transport> {
  const inbox = new Inbox();
  const listener: Listener = (news) => ("problem" in news ? inbox.fail(errorOf(news)) : inbox.add(news));
  const opened = await relay.open(proxy(listener));
  if ("problem" in opened) throw errorOf(opened);
  return {
    ...opened,
    now: () => performance.now(),
    read: (timeoutMs) => inbox.read(timeoutMs),
    async write(bytes): Promise<void> {
      if (inbox.failure) throw inbox.failure;
      await relay.write(bytes);
    },
    async close(): Promise<void> {
      inbox.fail(unplugged(opened.name));
      await relay.close();
    },
  };
}
