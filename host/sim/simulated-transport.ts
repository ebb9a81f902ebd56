import { UserError } from "../../common/user-error.js";
import { yieldToEventLoop } from "../../common/yield.js";
import { unplugged } from "../link/problems.js";
import type { Transport } from "../link/transport.js";
import type { Engine } from "./engine.js";

/** Nothing here really waits, so without a pause now and then Ctrl-C would never be noticed. */
const WRITES_BETWEEN_PAUSES = 50;

/** The virtual tower, in process. Virtual time passes while the host waits for bytes, and only then. */
export class SimulatedTransport implements Transport {
  readonly name: string = "the virtual tower";
  readonly kind: Transport["kind"] = "serial";
  private writes: number = 0;
  private closed: boolean = false;

  constructor(private readonly engine: Engine) {
    engine.tower.open();
  }

  now(): number {
    return this.engine.nowMs;
  }

  async write(bytes: Uint8Array): Promise<void> {
    if (this.closed) throw new UserError(`The connection to ${this.name} has closed. Connect again.`);
    if (++this.writes % WRITES_BETWEEN_PAUSES === 0) await yieldToEventLoop();
    this.engine.tower.send(bytes);
  }

  async read(timeoutMs: number): Promise<Uint8Array> {
    const { engine } = this;
    const deadline = engine.nowMs + timeoutMs;
    while (!engine.tower.hasReceived && engine.nowMs < deadline) engine.tick();
    if (engine.tower.isUnplugged) throw unplugged(this.name);
    return engine.tower.takeReceived();
  }

  async close(): Promise<void> {
    this.closed = true;
  }
}
