// Finds and reads the lot in one frame after another, and spends time only on what has changed.
import type { Crossing } from "../world/grid.js";
import type { Frame } from "./frame.js";
import { type Known, type Readings, readLot } from "./readings.js";
import { type Blindness, Registration } from "./registration.js";
import type { Polarity } from "./scanner.js";
import { crossingKey, crossingsOf, type Survey } from "./stations.js";
import { Stillness } from "./stillness.js";
import type { ZoneMap } from "./zones.js";

interface Tape {
  readonly polarity: Polarity;
  /** Frames that are compared must be read with one width. By default it is measured in each. */
  readonly widthMm?: number;
}

export interface Sight {
  readonly survey: Survey;
  readonly readings: Readings;
  readonly tape: Tape;
}

export class LotReader {
  private readonly registration: Registration;
  private readonly crossings: readonly Crossing[];
  private last: { readonly sight: Sight; readonly stillness: Stillness } | undefined;

  constructor(
    private readonly layout: ZoneMap,
    private readonly spacing: number,
    private readonly tape: Tape,
  ) {
    this.registration = new Registration(layout, spacing, tape.polarity);
    this.crossings = crossingsOf(layout.zones);
  }

  read(frame: Frame): Sight | Blindness {
    const { last, layout, spacing, crossings } = this;
    const { zones } = layout;
    const still = last?.stillness.check(frame) ?? [];
    const survey = this.registration.find(frame, last?.sight.survey, still);
    this.last = undefined;
    if ("reason" in survey) return survey;
    const kept = last?.stillness.view === survey.view ? last : undefined;
    const known = kept && this.stillKnown(kept.sight.readings, still);
    const { polarity, widthMm = survey.tapeWidthMm } = this.tape;
    const readings = readLot(frame, survey, { zones, crossings, spacing, polarity, tapeWidthMm: widthMm }, known);
    const sight = { survey, readings, tape: { polarity, widthMm } };
    this.last = { sight, stillness: kept?.stillness ?? new Stillness(frame, survey.view, zones, spacing) };
    return sight;
  }

  private stillKnown({ roads, crossings }: Readings, still: readonly boolean[]): Known {
    const stirred = new Set<number>();
    for (const [zone, { road }] of this.layout.zones.entries())
      if (!still[zone]) for (const end of road) stirred.add(crossingKey(end));
    return {
      roads: roads.map((reading, zone) => (still[zone] ? reading : undefined)),
      crossings: crossings.map((reading, at) => (stirred.has(crossingKey(this.crossings[at])) ? undefined : reading)),
    };
  }
}
