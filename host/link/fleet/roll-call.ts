// Finding out whether no robot, one or several answer to a number, on a link that loses bytes.
import { CALL_SLOT_MS, Command, decodeReport, Status } from "../../../robot/agv-protocol.js";
import type { Cancellable } from "../link.js";
import type { Heard, Radio } from "./radio.js";

/** `garbled` is something that answers, and can hardly ever be read. */
export type Presence = "absent" | "single" | "doubled" | "garbled";

/** Even in perfect step, two robots give the same answer to a call only once in four times. */
const QUICK_CALLS = 4;
const SILENT_CALLS = 3;
const SLOW_CALLS = { cleanInARow: 5, most: 30 } as const;
/** Three slots, each with the few instructions that count it. */
const LINGER_MS = 3 * (CALL_SLOT_MS + 15);

/** Only a fresh program answers so. */
const isPresent = (value: number): boolean => decodeReport(value).status === Status.Lost;
const isClean = ({ answers, bursts }: Heard): boolean => answers.length === 1 && isPresent(answers[0]) && bursts <= 1;

export async function callRobot(radio: Radio, robot: number, { signal }: Cancellable): Promise<Presence> {
  let silent = 0;
  for (let clean = 0; clean < QUICK_CALLS; ) {
    signal?.throwIfAborted();
    const heard = await radio.ask(robot, Command.Call, { isPatient: clean === 0 && silent === SILENT_CALLS - 1 });
    if (isClean(heard)) clean++;
    // A program that has missed its restart is as good as absent, until the next.
    else if (heard.answers.some((value) => !isPresent(value))) return "absent";
    else if (heard.bursts > 0 || clean > 0) return callSlowly(radio, robot, { signal });
    else if (++silent === SILENT_CALLS) return "absent";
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
  if (counts.filter((count) => count > 1).length >= SILENT_CALLS) return "doubled";
  return "garbled";
}
