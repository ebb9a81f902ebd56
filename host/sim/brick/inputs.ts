import { MAX_INT, SensorType, wrap16 } from "../../../compiler/bytecode/machine.js";
import { DEFAULT_MODES, MAX_SLOPE, SensorMode } from "../../../compiler/bytecode/settings.js";

export const INPUT_COUNT = 3;
export const OPEN_INPUT = 1023;
export const SAMPLE_MS = 3;

/** The raw level, 0 to 1023, that whatever is on an input gives at this moment. */
export type Probe = (powered: boolean) => number;

const DEBOUNCE_SAMPLES = 100;

/** Tenths of a degree are (offset - slope x raw) / 100, piece by piece from raw 290. */
const CELSIUS_PIECES = [
  { upTo: 339, slope: 261, offset: 145200 },
  { upTo: 389, slope: 194, offset: 123000 },
  { upTo: 477, slope: 144, offset: 103500 },
  { upTo: 519, slope: 123, offset: 93600 },
  { upTo: 789, slope: 107, offset: 85200 },
  { upTo: 885, slope: 134, offset: 106600 },
  { upTo: 927, slope: 175, offset: 142600 },
] as const;

function celsiusTenths(raw: number): number | undefined {
  const piece = raw >= 290 ? CELSIUS_PIECES.find(({ upTo }) => raw <= upTo) : undefined;
  return piece && Math.trunc((piece.offset - piece.slope * raw) / 100);
}

/** A rotation sensor's place in its cycle of four levels. */
function rotationPhase(raw: number): number {
  if (raw < 447) return 0;
  if (raw < 703) return 1;
  return raw < 959 ? 3 : 2;
}

/** One input. Types and modes were measured; the conversions follow published descriptions of the ROM. */
export class Input {
  raw: number = OPEN_INPUT;
  type: number = SensorType.none;
  mode: number = SensorMode.raw;
  boolean: number = 0;
  /** Events read these once a round. No request clears them, so no change between two rounds is missed. */
  readonly totals: Record<"edges" | "pulses" | "fastMoves", number> = { edges: 0, pulses: 0, fastMoves: 0 };
  private count: number = 0;
  private debounce: number = 0;
  private countedBoolean: number = 0;

  constructor(private readonly probe: Probe) {}

  setType(type: number): void {
    if (type >= DEFAULT_MODES.length) return;
    this.type = type;
    this.mode = SensorMode[DEFAULT_MODES[type]];
    // The next reading is already valid, though the sensor has only now got its power.
    this.sample();
  }

  setMode(mode: number): void {
    this.mode = mode & 0xff;
    this.clear();
  }

  clear(): void {
    this.count = 0;
    this.debounce = 0;
    this.countedBoolean = this.boolean;
  }

  sample(): void {
    const previous = this.raw;
    this.raw = this.probe(this.type === SensorType.light || this.type === SensorType.rotation);
    this.updateBoolean(previous);
    const mode = this.mode & 0xe0;
    if (mode === SensorMode.edges || mode === SensorMode.pulses) this.countEdges(mode);
    if (mode === SensorMode.angle) {
      // A skipped level counts nothing.
      const step = (rotationPhase(this.raw) - rotationPhase(previous) + 4) % 4;
      if (step % 2 === 1) this.count += 2 - step;
    }
  }

  value(): number {
    switch (this.mode & 0xe0) {
      case SensorMode.raw:
        return this.raw;
      case SensorMode.boolean:
        return this.boolean;
      case SensorMode.percent:
        return Math.min(100, Math.floor(((OPEN_INPUT - this.raw) * 25) / 156));
      case SensorMode.celsius:
        return celsiusTenths(this.raw) ?? MAX_INT;
      case SensorMode.fahrenheit: {
        const celsius = celsiusTenths(this.raw);
        return celsius === undefined ? MAX_INT : Math.trunc((celsius * 18) / 10) + 320;
      }
      case SensorMode.pulses:
        return wrap16(this.count >> 1);
      default:
        return wrap16(this.count);
    }
  }

  private updateBoolean(previous: number): void {
    const slope = this.mode & MAX_SLOPE;
    const { raw } = this;
    const movedFast = slope > 0 && Math.abs(raw - previous) > slope;
    if (movedFast) this.totals.fastMoves++;
    if (slope === 0) {
      if (raw < 460) this.boolean = 1;
      else if (raw > 562) this.boolean = 0;
    } else if (raw < slope) this.boolean = 1;
    else if (raw > OPEN_INPUT - slope) this.boolean = 0;
    else if (movedFast) this.boolean = raw < previous ? 1 : 0;
  }

  private countEdges(mode: number): void {
    if (this.debounce > 0) this.debounce--;
    else if (this.boolean !== this.countedBoolean) {
      this.countedBoolean = this.boolean;
      this.count++;
      if (mode === SensorMode.edges) this.totals.edges++;
      else if (this.count % 2 === 0) this.totals.pulses++;
      this.debounce = DEBOUNCE_SAMPLES;
    }
  }
}
