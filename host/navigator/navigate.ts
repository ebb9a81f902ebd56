// Runs a trip: starts the AGV program, polls its reports and writes the guide's orders.
import type { Program } from "../../compiler/program.js";
import { causeOf, UserError } from "../../compiler/user-error.js";
import { decodeReport } from "../../robot/agv-protocol.js";
import type { Brick } from "../link/brick.js";
import { NoReplyError } from "../link/problems.js";
import { type Crossing, parseCrossing } from "../planning/grid.js";
import { parseWorld, REFERENCE_GRID } from "../planning/lot.js";
import type { World } from "../planning/world-schema.js";
import { Guide, type GuideEvent, type Outcome } from "./guide.js";
import { paceOf, sendCalibration } from "./send-calibration.js";

/** The packaged AGV's shared variables, in its order. An edited copy may have more. */
const AGV_VARIABLES: readonly string[] = ["report", "order"];
/** Out of the tower's sight the robot waits at the next crossing, so the navigator can wait too. */
const SILENCE_LIMIT_MS = 40_000;
/** Far more than the AGV allows itself for a turn and a road of the reference lot. Longer roads and slower robots get more. */
const STALL_LIMIT_MS = 30_000;

type Guided = Pick<Brick, "now" | "start" | "stop" | "read" | "write">;

export type TripEvent = { readonly atMs: number } & (GuideEvent | { readonly kind: "contactLost" | "contactBack" });

export interface NavigateOptions {
  /** The lot, with the robot's start and calibration. Its cars are not looked at. */
  readonly world?: World;
  /** A crossing, such as `3,2`. */
  readonly to: string;
  /** An edited copy of the AGV program, if that is what the brick holds. */
  readonly program?: Pick<Program, "shared">;
  /** 1 to 5. By default the selected one. */
  readonly slot?: number;
  readonly signal?: AbortSignal;
  readonly onEvent?: (event: TripEvent) => void;
}

export interface Trip {
  readonly arrived: boolean;
  /** Why not, if it did not arrive. */
  readonly reason?: string;
  /** If it arrived, where it stands and which way it faces, such as `3,2,N`: the start of a next trip. */
  readonly end?: string;
  readonly route: readonly Crossing[];
  /** From the start of the program until the navigator knows the outcome. */
  readonly seconds: number;
  readonly bumps: number;
}

export function checkSpeaksProtocol({ shared }: Pick<Program, "shared">): void {
  const missing = AGV_VARIABLES.filter((name) => !shared.includes(name));
  if (missing.length === 0) return;
  throw new UserError(
    `The program exports no shared variable named ${missing.join(" or ")}. Start from a copy of agv.ts.`,
  );
}

/**
 * Guides the AGV program on `brick` to a crossing. Rejects if the trip cannot begin. Once it has, every ending but
 * arrival stops the tasks and brakes the motors.
 */
export async function navigate(brick: Guided, options: NavigateOptions): Promise<Trip> {
  const { world = {}, to, program = { shared: AGV_VARIABLES }, slot, signal, onEvent } = options;
  const lot = parseWorld(world);
  const goal = parseCrossing(to, lot.grid);
  const [{ calibration }] = lot.robots;
  const stallLimitMs =
    STALL_LIMIT_MS * Math.max(1, lot.spacing / REFERENCE_GRID.spacing) * Math.max(1, paceOf(calibration) / 100);
  checkSpeaksProtocol(program);
  signal?.throwIfAborted();

  try {
    await brick.start({ slot, program });
  } catch (error) {
    // The start may have got through although its reply did not.
    if (error instanceof NoReplyError) await brick.stop().catch(() => undefined);
    throw error;
  }
  const startMs = brick.now();
  const tell = (event: GuideEvent | { readonly kind: "contactLost" | "contactBack" }): void =>
    onEvent?.({ ...event, atMs: Math.round(brick.now() - startMs) });

  let guide: Guide | undefined;
  let outcome: Outcome;
  try {
    guide = new Guide(lot, goal, tell);
    await sendCalibration(brick, calibration);
    outcome = await converse(brick, guide, stallLimitMs, signal, (kind) => tell({ kind }));
  } catch (error) {
    if (!(error instanceof UserError) || !guide) {
      await brick.stop().catch(() => undefined);
      throw error;
    }
    outcome = { arrived: false, reason: error.message };
  }
  const summary = { route: guide.route, seconds: Math.round((brick.now() - startMs) / 10) / 100, bumps: guide.bumps };
  if (outcome.arrived) return { ...outcome, ...summary };
  const warning = await brick.stop().then(
    () => "",
    (error: unknown) => `\n${causeOf(error)}`,
  );
  return { arrived: false, reason: outcome.reason + warning, ...summary };
}

async function converse(
  brick: Guided,
  guide: Guide,
  stallLimitMs: number,
  signal: AbortSignal | undefined,
  onContact: (kind: "contactLost" | "contactBack") => void,
): Promise<Outcome> {
  let [contactMs, newsMs] = [brick.now(), brick.now()];
  let inContact = true;
  let lastReport: number | undefined;
  let unsentOrder: number | undefined;
  while (!guide.outcome) {
    if (signal?.aborted) return { arrived: false, reason: "The trip was cancelled." };
    try {
      const report = await brick.read("report", { signal });
      contactMs = brick.now();
      if (!inContact) onContact("contactBack");
      if (!inContact || report !== lastReport) newsMs = contactMs;
      [inContact, lastReport] = [true, report];
      unsentOrder = guide.hear(decodeReport(report)) ?? unsentOrder;
      if (unsentOrder !== undefined && !guide.outcome) await brick.write("order", unsentOrder, { signal });
      unsentOrder = undefined;
    } catch (error) {
      if (signal?.aborted && error === signal.reason) continue;
      if (!(error instanceof NoReplyError) || brick.now() - contactMs > SILENCE_LIMIT_MS) throw error;
      if (inContact) onContact("contactLost");
      inContact = false;
    }
    if (contactMs - newsMs > stallLimitMs) {
      const reason = `The robot has had nothing new to say for ${Math.round(stallLimitMs / 1000)} s. Was its program stopped, or the brick switched off and on? Start again.`;
      return { arrived: false, reason };
    }
  }
  return guide.outcome;
}
