import type { Readable, Writable } from "node:stream";
import type { Engine } from "../../sim/engine.js";

const PUMP_MS = 2;
/** After the computer has slept, the simulation skips ahead instead of catching up. */
const MAX_LAG_MS = 5000;
/** A sender this far ahead of the wire is held back, as a real port's buffer would hold it. */
const MAX_BACKLOG_MS = 10_000;

/** Runs an engine on the wall clock, with its tower on a byte stream. A pty or a socket has no pace of its own. */
export class RealTimeTower {
  onUnplugged: (() => void) | undefined;
  private zeroMs: number;
  private peer: { readonly input: Readable; readonly output: Writable } | undefined;
  private readonly timer: NodeJS.Timeout = setInterval(() => this.pump(), PUMP_MS);

  constructor(private readonly engine: Engine) {
    this.zeroMs = performance.now() - engine.nowMs;
  }

  /** Connects the tower's cable, in place of any earlier one. */
  plug(input: Readable, output: Writable): void {
    const { tower } = this.engine;
    tower.open();
    this.peer = { input, output };
    input.on("data", (bytes: Uint8Array) => {
      this.pump();
      tower.send(bytes);
      if (this.isBacklogged()) input.pause();
    });
  }

  stop(): void {
    clearInterval(this.timer);
  }

  private isBacklogged(): boolean {
    return this.engine.tower.transmitter.busyUntilMs - this.engine.nowMs > MAX_BACKLOG_MS;
  }

  private pump(): void {
    const { engine, peer } = this;
    this.zeroMs = Math.max(this.zeroMs, performance.now() - engine.nowMs - MAX_LAG_MS);
    engine.advanceTo(Math.floor(performance.now() - this.zeroMs));
    if (engine.tower.isUnplugged) this.onUnplugged?.();
    const received = engine.tower.takeReceived();
    // What nobody reads is lost, as on a real port.
    if (received.length > 0 && peer?.output.writable && !peer.output.writableNeedDrain) peer.output.write(received);
    if (!this.isBacklogged()) peer?.input.resume();
  }
}
