// Finding out whether no robot, one or several answer to a number, on a link that loses bytes.
import { CALL_SLOT_MS, Command, decodeReport, Status } from "../../../robot/agv-protocol.js";
import type { Cancellable } from "../link.js";
import type { Heard, Radio } from "./radio.js";

/** `garbled` is something that answers, and can hardly ever be read. */
export type Presence = "absent" | "single" | "doubled" | "garbled";

/** By how many the clean answers lead the others. Even in perfect step, two robots give a clean one only once in four. */
const LEAD = { flawless: 4, afterFailure: 5, suspect: -2 } as const;
const SILENT_CALLS = 4;
const SLOW_CALLS = { cleanInARow: 5, doubles: 3, most: 30 } as const;
/** Three slots, each with the few instructions that count it. */
const LINGER_MS = 3 * (CALL_SLOT_MS + 15);

/** Only a fresh program answers so. */
const isPresent = (value: number): boolean => decodeReport(value).status === Status.Lost;
const isClean = ({ answers, bursts }: Heard): boolean => answers.length === 1 && isPresent(answers[0]) && bursts <= 1;

export async function callRobot(radio: Radio, robot: number, { signal }: Cancellable): Promise<Presence> {
  let lead = 0;
  let wanted: number = LEAD.flawless;
  let isSilent = true;
  for (let calls = 1; lead < wanted; calls++) {
    signal?.throwIfAborted();
    const heard = await radio.ask(robot, Command.Call);
    // A program that has missed its restart is as good as absent, until the next.
    if (heard.answers.some((value) => !isPresent(value))) return "absent";
    isSilent &&= heard.bursts === 0 && heard.answers.length === 0;
    if (isSilent && calls === SILENT_CALLS) return "absent";
    if (isSilent) continue;
    lead += isClean(heard) ? 1 : -1;
    if (!isClean(heard)) wanted = LEAD.afterFailure;
    if (lead === LEAD.suspect) return callSlowly(radio, robot, { signal });
  }
  return "single";
}

/** Lost bytes and a collision look alike, but only two robots can give two whole answers to one call. */
async function callSlowly(radio: Radio, robot: number, { signal }: Cancellable): Promise<Presence> {
  const counts: number[] = [];
  let clean = 0;
  let silent = 0;
  while (counts.length < SLOW_CALLS.most) {
    signal?.throwIfAborted();
    const heard = await radio.ask(robot, Command.SlowCall, { lingerMs: LINGER_MS });
    if (heard.answers.some((value) => !isPresent(value))) return "absent";
    // An adapter may have held back the answer to one of the last two calls.
    const owed = [counts.at(-1), counts.at(-2)].filter((count) => !count).length;
    if (heard.answers.length > 1 + owed) return "doubled";
    counts.push(heard.answers.length);
    if (heard.bursts > 1 || heard.answers.length > 1) clean = 0;
    else if (isClean(heard) && ++clean === SLOW_CALLS.cleanInARow) return "single";
    silent = heard.bursts === 0 && heard.answers.length === 0 ? silent + 1 : 0;
    if (silent === 2 * SILENT_CALLS) return "absent";
  }
  if (counts.filter((count) => count > 1).length >= SLOW_CALLS.doubles) return "doubled";
  return "garbled";
}
