// Serves rides one at a time, in the order in which they fall due.
import { type Lot, type LotRide, parseRide } from "../world/lot.js";
import type { AgvClient } from "./agv-client.js";
import type { EmitEvent } from "./events.js";
import type { RideQueue } from "./rides.js";

/** Times are in seconds from the start of the trip, and absent for what has not happened. */
export interface RideRecord {
  readonly from: string;
  readonly to: string;
  readonly setOut?: number;
  readonly pickedUp?: number;
  readonly droppedOff?: number;
}

export const secondsOf = (ms: number): number => Math.round(ms / 10) / 100;

export class RideDispatcher {
  private readonly begun: RideRecord[] = [];
  private readonly pending: LotRide[];

  constructor(
    private readonly lot: Lot,
    rides: readonly LotRide[],
    private readonly queue: RideQueue | undefined,
    /** An earlier trip has picked its passenger up, so it comes first. */
    private readonly aboard?: LotRide,
  ) {
    this.pending = aboard ? [aboard, ...rides] : [...rides];
  }

  /** Every ride so far, served or not. */
  records(): RideRecord[] {
    this.collect();
    return [...this.begun, ...this.pending.map(({ ride: { from, to } }) => ({ from, to }))];
  }

  /** `goesOn` says whether the robot has somewhere to go afterwards. */
  async run(
    agv: AgvClient,
    elapsedMs: () => number,
    emit: EmitEvent,
    goesOn: boolean,
    signal?: AbortSignal,
  ): Promise<void> {
    const isDue = ({ atMs }: LotRide): boolean => atMs <= elapsedMs();
    const canProceed = (): boolean => this.collect().some(isDue) || this.isDone;
    const stand = async (ms: number): Promise<void> => {
      const untilMs = elapsedMs() + ms;
      await agv.restartIfEnded();
      await agv.standBy(() => elapsedMs() >= untilMs);
    };

    while (!this.isDone) {
      if (!canProceed()) {
        emit({ kind: "idle" });
        if (this.pending.length === 0) await this.queue?.pause(signal);
        await agv.standBy(canProceed);
        continue;
      }
      const [next] = this.pending.splice(this.pending.findIndex(isDue), 1);
      const { ride, from, to, boardingMs } = next;
      const names = { from: ride.from, to: ride.to };
      const index = this.begun.push(names) - 1;
      const note = (kind: "ride" | "pickUp" | "dropOff", time: "setOut" | "pickedUp" | "droppedOff"): void => {
        this.begun[index] = { ...this.begun[index], [time]: secondsOf(elapsedMs()) };
        emit({ kind, ...names });
      };
      if (next === this.aboard) this.begun[index] = { ...names, setOut: 0, pickedUp: 0 };
      else {
        note("ride", "setOut");
        await agv.driveTo(from);
        note("pickUp", "pickedUp");
        await stand(boardingMs);
      }
      await agv.driveTo(to);
      note("dropOff", "droppedOff");
      if (goesOn || !this.isDone) await stand(boardingMs);
    }
  }

  private get isDone(): boolean {
    return this.pending.length === 0 && (this.queue?.isDone ?? true);
  }

  private collect(): readonly LotRide[] {
    for (const ride of this.queue?.takeAll() ?? []) this.pending.push(parseRide(ride, this.lot));
    return this.pending;
  }
}
