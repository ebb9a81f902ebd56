import { type Random, seededRandom } from "../../common/random.js";
import { BYTE_MS, HEADER } from "../protocol/frame.js";
import { type Faults, isDuring } from "./faults.js";
import { type Transceiver, Transmitter } from "./infrared.js";

/** A byte that comes after a longer pause begins another frame. */
const FRAME_GAP_MS = 1.5 * BYTE_MS;
/** A serial tower switches its receiver off when it has sent nothing for so long, and needs a moment to wake. */
const SLEEP = { afterMs: 3000, wakingMs: 10 } as const;
const SPLIT_GAP_MS = 20;
/** Room light fills this share of the byte times with noise. */
const LIGHT_SHARE = 0.3;
/** The request after next is the first that can have the same opcode byte again. */
const LATE_BY_REQUESTS: readonly number[] = [1, 2];

/** LEGO's serial tower, with the faults that it is given. */
export class VirtualTower implements Transceiver {
  readonly transmitter: Transmitter = new Transmitter();
  readonly receivesOwnBytes: boolean = true;
  /** Called as the host hands over each request. */
  onRequest: ((length: number) => void) | undefined;
  private nowMs: number = 0;
  private readonly received: { readonly byte: number; readonly dueMs: number }[] = [];
  private deafUntilMs: number | undefined;
  private requests: number = 0;
  /** Late replies, by the number of the request that releases them. */
  private readonly heldBack = new Map<number, number[]>();
  private released: { readonly bytes: number[]; readonly dueMs: number } = { bytes: [], dueMs: 0 };
  /** The frame that is coming in from a brick. `held` collects its bytes if it is to be late. */
  private incoming: { lastMs: number; count: number; held?: number[] } = { lastMs: Number.NEGATIVE_INFINITY, count: 0 };

  constructor(
    private readonly faults: Faults = {},
    private readonly random: Random = seededRandom(1),
  ) {}

  get hasReceived(): boolean {
    return this.received.length > 0 && this.received[0].dueMs <= this.nowMs;
  }

  get isUnplugged(): boolean {
    return this.nowMs >= (this.faults.unplug ?? Number.POSITIVE_INFINITY);
  }

  /** A host has opened the port. */
  open(): void {
    this.deafUntilMs = undefined;
  }

  advanceTo(nowMs: number): void {
    this.nowMs = nowMs;
    if (this.released.bytes.length > 0 && nowMs >= this.released.dueMs)
      for (const byte of this.released.bytes.splice(0)) this.enqueue(byte, nowMs);
    if (this.faults.light && this.random() < LIGHT_SHARE / BYTE_MS)
      this.enqueue(Math.floor(this.random() * 256), nowMs);
  }

  /** Takes bytes from the host. */
  send(bytes: Uint8Array): void {
    const { faults, nowMs, transmitter } = this;
    // Not every endpoint tells when it is opened, so the deafness counts from the first request.
    this.deafUntilMs ??= nowMs + (faults.deaf ?? 0);
    if (faults.sleep && (this.requests === 0 || this.isAsleep(nowMs)))
      this.deafUntilMs = Math.max(this.deafUntilMs, nowMs + SLEEP.wakingMs);
    this.requests++;
    const late = this.heldBack.get(this.requests) ?? [];
    // A late reply comes before the echo, or after it, just where the right reply would.
    const lateMs =
      late.length > 0 && this.random() < 0.5
        ? Math.max(nowMs, transmitter.busyUntilMs) + bytes.length * BYTE_MS + 1
        : nowMs;
    this.released = { bytes: [...this.released.bytes, ...late], dueMs: lateMs };
    this.heldBack.delete(this.requests);
    this.onRequest?.(bytes.length);
    transmitter.send(bytes, nowMs);
  }

  applyFaults(byte: number, atMs: number): number | undefined {
    return this.isCutOff(atMs) || isDuring(this.faults.away, atMs) ? undefined : this.withNoise(byte);
  }

  receive(sent: number, atMs: number, isOwn: boolean): void {
    const { faults } = this;
    if (this.isCutOff(atMs) || this.isAsleep(atMs)) return;
    const byte = this.withNoise(sent);
    if (!isOwn) this.receiveFromBrick(byte, atMs);
    else if (byte !== undefined && !faults["no-echo"])
      this.enqueue(faults["damaged-echo"] && this.random() < 0.5 ? this.withBitFlipped(byte) : byte, atMs);
  }

  takeReceived(): Uint8Array {
    const waiting = this.received.findIndex(({ dueMs }) => dueMs > this.nowMs);
    return Uint8Array.from(this.received.splice(0, waiting < 0 ? this.received.length : waiting), ({ byte }) => byte);
  }

  private receiveFromBrick(byte: number | undefined, atMs: number): void {
    const { faults } = this;
    if (atMs - this.incoming.lastMs > FRAME_GAP_MS) {
      const held = faults.late !== undefined && this.random() < faults.late ? this.holdBack() : undefined;
      this.incoming = { lastMs: atMs, count: 0, held };
    }
    const { incoming } = this;
    incoming.lastMs = atMs;
    const isClipped = ++incoming.count < HEADER.length && faults["clipped-header"];
    if (byte === undefined || isClipped || isDuring(faults.away, atMs)) return;
    if (incoming.held) incoming.held.push(byte);
    else this.enqueue(byte, atMs + (faults.delay ?? 0), faults.split ? SPLIT_GAP_MS : 0);
  }

  private holdBack(): number[] {
    const request = this.requests + LATE_BY_REQUESTS[Math.floor(this.random() * LATE_BY_REQUESTS.length)];
    const held = this.heldBack.get(request) ?? [];
    this.heldBack.set(request, held);
    return held;
  }

  /** Hands a byte on to the host, behind those before it. */
  private enqueue(byte: number, dueMs: number, gapMs: number = 0): void {
    this.received.push({ byte, dueMs: Math.max(dueMs, (this.received.at(-1)?.dueMs ?? -gapMs) + gapMs) });
  }

  private withNoise(byte: number): number | undefined {
    const { damage = 0, loss = 0, light, parity } = this.faults;
    if (loss > 0 && this.random() < loss) return undefined;
    // A port that knows no parity bit takes it for the stop bit, which must be 1, and gives 0 for such a byte.
    if (parity && hasOddOnes(byte)) return 0;
    const share = light ? Math.max(damage, LIGHT_SHARE) : damage;
    return share > 0 && this.random() < share ? this.withBitFlipped(byte) : byte;
  }

  private withBitFlipped(byte: number): number {
    return byte ^ (1 << Math.floor(this.random() * 8));
  }

  private isAsleep(atMs: number): boolean {
    return this.faults.sleep === true && atMs > this.transmitter.busyUntilMs + SLEEP.afterMs;
  }

  private isCutOff(atMs: number): boolean {
    return this.isUnplugged || atMs < (this.deafUntilMs ?? 0);
  }
}

function hasOddOnes(byte: number): boolean {
  return byte.toString(2).replaceAll("0", "").length % 2 === 1;
}
