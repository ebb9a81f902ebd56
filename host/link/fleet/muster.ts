// From bricks in any state to a fleet that waits for its first orders. No wheel turns meanwhile.
import { UserError } from "../../../common/user-error.js";
import { Source } from "../../../compiler/bytecode/machine.js";
import { instruction } from "../../../compiler/bytecode/opcodes.js";
import { FINGERPRINT_VARIABLE } from "../../../compiler/bytecode/program.js";
import { Command, MAX_FLEET, Notice, ON_OFFER, Status } from "../../../robot/agv-protocol.js";
import { STAMP, WAKE } from "../../protocol/stamp.js";
import type { StartOptions } from "../brick.js";
import { noEcho } from "../diagnosis.js";
import type { Channel, Link } from "../link.js";
import { LinkError } from "../problems.js";
import { checkSlot } from "../slots.js";
import { pressStopButton } from "../stop.js";
import { listen } from "../transport.js";
import type { Radio } from "./radio.js";
import { callRobot } from "./roll-call.js";

/** A robot may miss a wake, so it is called missing only after this many. */
const WAKES = 5;
/** Nobody would miss a double, or a robot too many, that has slept through the wake. So each is sent this often. */
const WAKE_REPEATS = 4;
/** From a wake until the program listens. */
const STARTING_MS = 250;
const ATTEMPTS = 20;
const ORDER_VARIABLE = 1;

export interface Tower {
  readonly link: Link;
  readonly channel: Channel;
  readonly radio: Radio;
}

export async function muster(
  tower: Tower,
  settings: readonly (readonly number[])[],
  options: StartOptions,
): Promise<void> {
  if (settings.length > MAX_FLEET)
    throw new UserError(`One tower guides at most ${MAX_FLEET} robots, and the lot has ${settings.length}. Use fewer.`);
  checkSlot(options.slot);
  try {
    await callRoll(tower, settings.length, options);
    for (const [robot, own] of settings.entries()) await enlist(tower, robot, own, options);
  } catch (error) {
    await pressStopButton(tower.channel).catch(() => undefined);
    throw error;
  }
}

async function callRoll(tower: Tower, size: number, options: StartOptions): Promise<void> {
  const absentAmong = async (robots: readonly number[]): Promise<number[]> => {
    const absentees: number[] = [];
    for (const robot of robots) {
      const presence = await callRobot(tower.radio, robot, options);
      if (presence === "doubled") throw doubled(robot + 1);
      if (presence === "garbled") throw garbled(robot + 1);
      if (presence === "absent") absentees.push(robot);
    }
    return absentees;
  };
  const numbers = Array.from({ length: MAX_FLEET }, (_, robot) => robot);
  const [wanted, others] = [numbers.slice(0, size), numbers.slice(size)];
  let missing = wanted;
  await pressStopButton(tower.channel);
  for (let wakes = 0; wakes < WAKES && missing.length > 0; wakes++) {
    await wake(tower, options);
    const foundBefore = wanted.filter((robot) => !missing.includes(robot));
    missing = await absentAmong(missing);
    // This wake may have stopped one of those, or started its double.
    if (missing.length === 0) missing = await absentAmong(foundBefore);
  }
  const { transport } = tower.link;
  if (!tower.radio.hasHeardTower && missing.length > 0 && transport.kind !== "usb") throw noEcho(transport);
  const unused = await absentAmong(others);
  const extra = others.filter((robot) => !unused.includes(robot));
  const problems = [...missing.map((it) => absent(it + 1, options)), ...extra.map((it) => tooMany(it + 1, size))];
  if (problems.length === 0) return;
  throw missing.length > 0 ? new LinkError("noBrick", problems.join("\n")) : new UserError(problems.join("\n"));
}

/** Runs every brick's stamp. Only that of a numbered build then starts its program. */
async function wake({ link, channel, radio }: Tower, { slot, signal }: StartOptions): Promise<void> {
  signal?.throwIfAborted();
  // Selecting stops a program, so none of these may come after a start.
  for (let repeats = 0; slot !== undefined && repeats < WAKE_REPEATS; repeats++)
    await radio.broadcast(channel, instruction("selectSlot", slot - 1));
  // The two opcodes take turns, so neither is answered from a brick's reply cache.
  for (let repeats = 0; repeats < WAKE_REPEATS; repeats++) {
    await radio.broadcast(channel, instruction("set", FINGERPRINT_VARIABLE, Source.constant, WAKE));
    await radio.broadcast(channel, instruction("startTask", STAMP.number));
  }
  await listen(link.transport, STARTING_MS);
}

/** Enlisting also clears `order`, so what the robot then finds on offer is meant for it. */
async function enlist(
  { channel, radio }: Tower,
  robot: number,
  settings: readonly number[],
  { signal }: StartOptions,
): Promise<void> {
  const persist = async (wanted: number, setting?: number): Promise<void> => {
    for (let attempt = 0; attempt < ATTEMPTS; attempt++) {
      signal?.throwIfAborted();
      // The poll that follows makes the brick forget this request, so that the next is not taken for a repeat.
      if (setting !== undefined)
        await radio.broadcast(channel, instruction("set", ORDER_VARIABLE, Source.constant, setting + ON_OFFER));
      const { answers } = await radio.ask(robot, Command.Enlist);
      if (answers.includes(wanted)) return;
    }
    throw new LinkError(
      "noBrick",
      `Robot ${robot + 1} answered the roll call, but then did not confirm its settings. See that it is on and faces the tower, and start again.`,
    );
  };
  await persist(Status.Waiting);
  for (const setting of settings) await persist(Notice.SettingTaken, setting);
}

function absent(number: number, { slot }: StartOptions): string {
  const place = slot === undefined ? "the selected slot" : `slot ${slot}`;
  return (
    `Robot ${number} does not answer. Switch it on, and turn its dark window to the tower. If ${place} does not hold ` +
    `its numbered AGV, put it alone in view and run "rcxc download agv.ts --robot ${number}".`
  );
}

function tooMany(number: number, size: number): string {
  return `Robot ${number} answers, but the lot has only ${size}, so the others would not keep clear of it. Add it to the lot's robots, or switch it off and take it away.`;
}

function doubled(number: number): UserError {
  return new UserError(
    `Two bricks answer as robot ${number}. Put one of them alone in view, and give it another number with "rcxc download agv.ts --robot N".`,
  );
}

function garbled(number: number): LinkError {
  return new LinkError(
    "garbled",
    `The answers of robot ${number} are garbled. See that no two bricks show ${number}.00, stop any program that sends messages, and shade the tower and the robots from sunlight and lamps.`,
  );
}
