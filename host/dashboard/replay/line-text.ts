// A line of a log, in the words that `sim` and `navigate` print.
import * as z from "zod/mini";
import { lineOf } from "../../navigator/dialogue.js";
import type { TripEvent } from "../../navigator/events.js";
import { describeArrival } from "../../navigator/trip.js";
import { describeEnding, describeRunEvent, type RunEvent } from "../../sim/runs/events.js";
import type { ReplayLine } from "./replay.js";

const MOST_LETTERS = 1000;
/** A year. */
const LATEST_MS = 32e9;
const TRIP_KINDS: readonly string[] = [
  ...["plan", "order", "hold", "driving", "waiting", "bump", "arrived", "road", "camera"],
  ...[
    "ride",
    "pickUp",
    "dropOff",
    "idle",
    "contactLost",
    "contactBack",
    "giveUp",
    "unserved",
    "reserved",
    "rest",
    "out",
  ],
];

export const loggedLine = z.looseObject({ atMs: z.number().check(z.gte(0), z.lte(LATEST_MS)), kind: z.string() });
export type LoggedLine = z.infer<typeof loggedLine>;

export const crossing = z.tuple([z.int(), z.int()]);
const route = z.array(crossing);
const motor = z.object({ output: z.string(), state: z.string() });
const arrival = z.object({ arrived: z.literal(true), route, seconds: z.number(), bumps: z.number() });
const outcome = z.object({
  seed: z.number(),
  finished: z.boolean(),
  seconds: z.number(),
  collisions: z.number(),
  reason: z.optional(z.string()),
  winner: z.optional(z.number()),
});

/** None for what is not worth a line. */
export function replayLineOf(line: LoggedLine): ReplayLine[] {
  const { atMs, kind } = line;
  const robot = typeof line.robot === "number" ? line.robot : undefined;
  const said = saidIn(line, robot);
  if (!said) return [];
  const [speaker, words] = said;
  return [
    {
      atMs,
      kind,
      speaker,
      words: String(words).slice(0, MOST_LETTERS),
      robot,
      motor: kind === "output" ? motor.safeParse(line).data : undefined,
      route: kind === "plan" ? route.safeParse(line.route).data : undefined,
      to: kind === "driving" ? crossing.safeParse(line.to).data : undefined,
    },
  ];
}

function saidIn(line: LoggedLine, robot: number | undefined): readonly [speaker: string, words: string] | undefined {
  const { atMs: _, kind, ...keys } = line;
  if (kind === "result") return ["result", describeResult(line)];
  if (kind === "thinned") return ["log", "from here on, the other robots' events are only their printed lines"];
  try {
    if (TRIP_KINDS.includes(kind)) return lineOf(line as TripEvent);
    return [robot === undefined ? "brick" : `robot ${robot}`, describeRunEvent(line as RunEvent)];
  } catch {
    // It is of a kind that a later rcxc writes, or has lost a key.
    return ["log", `${kind} ${JSON.stringify(keys)}`];
  }
}

function describeResult(line: LoggedLine): string {
  const run = outcome.safeParse(line).data;
  if (run) return [`Seed ${run.seed}: ${describeEnding(run)}`, run.reason].join(" ").trim();
  const trip = arrival.safeParse(line).data;
  if (trip) return describeArrival(trip);
  const failure = line.error ?? line.reason;
  return typeof failure === "string" ? failure : "The time is up.";
}
