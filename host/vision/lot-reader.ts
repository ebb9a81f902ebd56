// Finds and reads the lot in one frame after another, and spends time only on what has changed.
import type { Crossing } from "../world/grid.js";
import { ChangeDetector } from "./change-detector.js";
import type { Frame } from "./frame.js";
import { type CachedLevels, type LotLevels, readLot } from "./levels.js";
import { type FrameFault, Registration } from "./registration.js";
import type { Polarity } from "./scanner.js";
import { crossingKey, crossingsOf, type TapeScan } from "./tape-scan.js";
import type { ZoneMap } from "./zones.js";

interface TapeModel {
  readonly polarity: Polarity;
  /** Frames that are compared must be read with one width. By default it is measured in each. */
  readonly widthMm?: number;
}

export interface Observation {
  readonly scan: TapeScan;
  readonly levels: LotLevels;
  readonly tape: TapeModel;
}

export class LotReader {
  private readonly registration: Registration;
  private readonly crossings: readonly Crossing[];
  private last: { readonly observation: Observation; readonly changes: ChangeDetector } | undefined;

  constructor(
    private readonly layout: ZoneMap,
    private readonly spacing: number,
    private readonly tape: TapeModel,
  ) {
    this.registration = new Registration(layout, spacing, tape.polarity);
    this.crossings = crossingsOf(layout.zones);
  }

  read(frame: Frame): Observation | FrameFault {
    const { last, layout, spacing, crossings } = this;
    const { zones } = layout;
    const still = last?.changes.check(frame) ?? [];
    const scan = this.registration.find(frame, last?.observation.scan, still);
    this.last = undefined;
    if ("reason" in scan) return scan;
    const kept = last?.changes.view === scan.view ? last : undefined;
    const cached = kept && this.stillValid(kept.observation.levels, still);
    const { polarity, widthMm = scan.tapeWidthMm } = this.tape;
    const levels = readLot(frame, scan, { zones, crossings, spacing, polarity, tapeWidthMm: widthMm }, cached);
    const observation = { scan, levels, tape: { polarity, widthMm } };
    this.last = { observation, changes: kept?.changes ?? new ChangeDetector(frame, scan.view, zones, spacing) };
    return observation;
  }

  private stillValid({ roads, crossings }: LotLevels, still: readonly boolean[]): CachedLevels {
    const changed = new Set<number>();
    for (const [zone, { road }] of this.layout.zones.entries())
      if (!still[zone]) for (const end of road) changed.add(crossingKey(end));
    return {
      roads: roads.map((reading, zone) => (still[zone] ? reading : undefined)),
      crossings: crossings.map((reading, at) => (changed.has(crossingKey(this.crossings[at])) ? undefined : reading)),
    };
  }
}
