// Lets an engine's time follow the wall clock, at any speed, and is the transport to its tower.
import { sleep } from "../../common/timers.js";
import { yieldToEventLoop } from "../../common/yield.js";
import type { Transport } from "../link/transport.js";
import type { Engine } from "../sim/engine.js";

const REST_MS = 8;
/** The longest that the server is kept waiting. */
const SLICE_MS = 10;
/** A computer that cannot keep up runs slower, and does not catch up later. */
const MAX_LAG_MS = 250;

export class Pacer implements Transport {
  readonly name: string = "the virtual tower";
  readonly kind: Transport["kind"] = "serial";
  speed: number = 1;
  isPaused: boolean = false;
  private hurries: number = 0;
  private isClosed: boolean = false;
  private reader: { readonly deadlineMs: number; readonly resolve: (bytes: Uint8Array) => void } | undefined;

  /** `step` advances the engine by at most a millisecond. */
  constructor(
    private readonly engine: () => Engine,
    private readonly step: () => void,
  ) {}

  get isHurried(): boolean {
    return this.hurries > 0;
  }

  /** Lets time run until `job` has settled, even while paused, since a job that waits for the brick needs time to end. */
  async hurry(job: Promise<void>): Promise<void> {
    this.hurries++;
    await job.finally(() => this.hurries--);
  }

  /** Follows the wall clock until the pacer is closed. */
  async run(): Promise<void> {
    let owedMs = 0;
    let lastMs = performance.now();
    while (!this.isClosed) {
      const startMs = performance.now();
      owedMs = this.isPaused ? 0 : Math.min(owedMs + (startMs - lastMs) * this.speed, 1 + MAX_LAG_MS * this.speed);
      lastMs = startMs;
      owedMs = await this.advance(owedMs, () => performance.now() - startMs < SLICE_MS);
      await (this.isDue(owedMs) ? yieldToEventLoop() : sleep(REST_MS));
    }
  }

  /** Gives what is left of `owedMs`. */
  async advance(owedMs: number, mayGoOn: () => boolean = () => true): Promise<number> {
    let leftMs = owedMs;
    for (; this.isDue(leftMs) && mayGoOn(); leftMs = Math.max(0, leftMs - 1)) {
      this.step();
      // The host answers before more time passes, so a run is the same at every speed.
      if (this.wakeReader()) await yieldToEventLoop();
    }
    return leftMs;
  }

  now(): number {
    return this.engine().nowMs;
  }

  async write(bytes: Uint8Array): Promise<void> {
    this.engine().tower.send(bytes);
  }

  read(timeoutMs: number): Promise<Uint8Array> {
    return new Promise((resolve) => {
      this.reader = { deadlineMs: this.now() + timeoutMs, resolve };
      this.wakeReader();
    });
  }

  async close(): Promise<void> {
    this.isClosed = true;
  }

  private isDue(owedMs: number): boolean {
    return (this.isHurried && this.reader !== undefined) || (!this.isPaused && owedMs >= 1);
  }

  private wakeReader(): boolean {
    const { reader } = this;
    const { tower, nowMs } = this.engine();
    if (!reader || (!tower.hasReceived && nowMs < reader.deadlineMs)) return false;
    this.reader = undefined;
    reader.resolve(tower.takeReceived());
    return true;
  }
}
