import { ChangeDetector } from "./change-detector.js";
import type { Frame } from "./frame.js";
import { type CachedLevels, type LotLevels, readLot, type TapeModel } from "./levels.js";
import { type FrameFault, Registration } from "./registration.js";
import type { Polarity } from "./scanner.js";
import type { TapeScan } from "./tape-scan.js";
import { crossingKey, type ZoneMap } from "./zones.js";

export interface Observation {
  readonly scan: TapeScan;
  readonly levels: LotLevels;
  readonly tape: TapeModel;
}

export class LotReader {
  private readonly registration: Registration;
  private last: { readonly observation: Observation; readonly changes: ChangeDetector } | undefined;

  constructor(
    private readonly layout: ZoneMap,
    private readonly polarity: Polarity,
    /** Frames that are compared must be read with one width of tape. By default it is measured in each. */
    private readonly widthMm?: number,
  ) {
    this.registration = new Registration(layout, polarity);
  }

  read(frame: Frame): Observation | FrameFault {
    const { last, layout } = this;
    const still = last?.changes.check(frame) ?? [];
    const scan = this.registration.find(frame, last?.observation.scan, still);
    this.last = undefined;
    if ("reason" in scan) return scan;
    const kept = last?.changes.view === scan.view ? last : undefined;
    const cached = kept && this.stillValid(kept.observation.levels, still);
    const tape = { polarity: this.polarity, widthMm: this.widthMm ?? scan.tapeWidthMm };
    const observation = { scan, tape, levels: readLot(frame, scan, layout, tape, cached) };
    this.last = { observation, changes: kept?.changes ?? new ChangeDetector(frame, scan.view, layout.zones) };
    return observation;
  }

  private stillValid({ roads, crossings }: LotLevels, still: readonly boolean[]): CachedLevels {
    const { zones, crossings: places } = this.layout;
    const changed = new Set(zones.flatMap(({ road }, zone) => (still[zone] ? [] : road.map(crossingKey))));
    return {
      roads: roads.map((reading, zone) => (still[zone] ? reading : undefined)),
      crossings: crossings.map((reading, at) => (changed.has(crossingKey(places[at])) ? undefined : reading)),
    };
  }
}
