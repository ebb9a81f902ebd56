// What a log tells of a fleet's shift, with each event checked before the page follows it.
import * as z from "zod/mini";
import type { TripEvent } from "../../navigator/events.js";
import type { Ride } from "../../world/schema/world.js";
import type { EndsOf } from "../ride-list.js";
import { crossing, type LoggedLine } from "./line-text.js";
import type { ReplayedShift } from "./shift-at.js";

const ends = { from: z.string(), to: z.string() };
const ofRobot = <Kind extends string, Keys extends z.core.$ZodShape>(kinds: Kind[], keys: Keys) =>
  z.object({ kind: z.literal(kinds), atMs: z.number(), robot: z.int().check(z.gte(1)), ...keys });

const shiftEvent: z.ZodMiniType<TripEvent> = z.union([
  ofRobot(["plan"], { route: z.array(crossing) }),
  ofRobot(["reserved"], { crossings: z.array(crossing) }),
  ofRobot(["order"], { action: z.enum(["straight", "left", "back", "right", "finish"]) }),
  ofRobot(["hold"], {
    at: crossing,
    reason: z.enum(["blocked", "forecast", "noWay", "traffic"]),
    waitsFor: z.optional(z.int()),
  }),
  ofRobot(["driving"], { to: crossing }),
  ofRobot(["waiting"], { at: crossing }),
  ofRobot(["arrived"], { at: crossing }),
  ofRobot(["bump"], { road: z.tuple([crossing, crossing]) }),
  ofRobot(["ride", "pickUp", "dropOff"], ends),
  ofRobot(["giveUp"], { ...ends, reason: z.string() }),
  ofRobot(["out"], { reason: z.string() }),
  ofRobot(["contactLost", "contactBack", "rest"], {}),
  z.object({ kind: z.literal("unserved"), atMs: z.number(), ...ends, reason: z.string() }),
]);
const result = z.object({ rides: z.array(z.object({ ...ends, due: z.number() })) });

/** Gathers the lines of one run. */
export class ShiftLog {
  private readonly events: TripEvent[] = [];
  private readonly busy = new Set<number | undefined>();
  private recorded: Ride[] | undefined;

  add(line: LoggedLine): void {
    if (line.kind === "result")
      this.recorded = result
        .safeParse(line)
        .data?.rides.map(({ from, to, due }) => ({ from, to, at: Math.max(0, due - 0.01) }));
    const event = line.robot === undefined && line.kind !== "unserved" ? undefined : shiftEvent.safeParse(line).data;
    if (!event) return;
    if (event.kind === "ride" || event.kind === "dropOff") {
      // This passenger has been on board since an earlier shift.
      if (event.kind === "dropOff" && !this.busy.has(event.robot))
        this.events.push({ ...event, atMs: 0, kind: "ride" }, { ...event, atMs: 0, kind: "pickUp" });
      this.busy.add(event.robot);
    }
    this.events.push(event);
  }

  /** A log that stops before its result has only the rides that were begun. */
  replayed(endsOf: EndsOf): ReplayedShift {
    const events = this.events.toSorted((a, b) => a.atMs - b.atMs);
    const begun = events.flatMap((it) =>
      it.kind === "ride" ? { from: it.from, to: it.to, at: (it.atMs - 1) / 1000 } : [],
    );
    const rides = (this.recorded ?? begun).toSorted((a, b) => (a.at ?? 0) - (b.at ?? 0));
    return { events, rides: rides.map((ride) => ({ ...ride, ends: endsOf(ride) })) };
  }
}
