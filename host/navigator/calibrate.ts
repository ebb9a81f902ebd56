// Runs robot/calibrate.ts in a spare slot, and makes sense of what it finds.

import { UserError } from "../../common/user-error.js";
import type { Program } from "../../compiler/bytecode/program.js";
import { LEAST_CONTRAST, Step, Trouble } from "../../robot/calibrate-protocol.js";
import type { DownloadOptions } from "../link/brick.js";
import type { ConnectedBrick } from "../link/connected-brick.js";
import { readMemoryMap } from "../link/memory-map.js";
import { nextSteps } from "../link/next-steps.js";
import { ignoreNoReply, NoReplyError } from "../link/problems.js";
import type { Calibration, EyeLevels } from "../world/schema/world.js";
import type { MotorTests } from "./wiring.js";

/** A robot that spins turns its window away from the tower. */
const SILENCE_LIMIT_MS = 30_000;
/** More than the slowest robot takes for its longest step. */
const STALL_LIMIT_MS = 35_000;
const OPEN_INPUT_FROM = 1015;
const TESTED = { contrast: 48, slowest: 50, fastest: 400 } as const;
const PLACING = "Stand the robot with its axle over a crossing, and a line between its eyes.";

export interface CalibrateOptions extends DownloadOptions {
  /** robot/calibrate.ts, compiled for this brick. */
  readonly program: Program;
  /** The millimetres between the wheels. */
  readonly track: number;
  readonly onStep?: (step: Step) => void;
}

export interface Measurement {
  /** The left eye is the one on input 1. */
  readonly calibration: Required<Calibration>;
  readonly moves: MotorTests;
}

/** Warns of each figure that lies outside the range in which the AGV is known to arrive. */
export function calibrationWarnings({ leftEye, rightEye, speed }: Required<Calibration>): string[] {
  const contrast = Math.min(leftEye.tape - leftEye.floor, rightEye.tape - rightEye.floor);
  return [
    contrast < TESTED.contrast &&
      `Tape and floor are only ${contrast} raw apart. Use darker tape, or lower the sensors.`,
    speed > TESTED.fastest && `Above ${TESTED.fastest} mm/s the robot can miss a turn unnoticed. Gear it down.`,
    speed < TESTED.slowest &&
      `Under ${TESTED.slowest} mm/s the robot is very slow. Fit fresh batteries, or gear it up.`,
  ].filter((warning) => warning !== false);
}

/** Uses `slot`, or else an empty one. Afterwards that is empty, the motors are braked, and the selection is as it was. */
export async function calibrate(brick: ConnectedBrick, options: CalibrateOptions): Promise<Measurement> {
  const { program, track, signal, onProgress } = options;
  const selected = await brick.slots.selected({ signal });
  const slot = options.slot ?? (await emptySlot(brick, signal));
  const tidyUp = async (): Promise<void> => {
    await brick.clear({ slots: [slot] });
    await brick.slots.select(selected);
  };
  let measurement: Measurement;
  try {
    await brick.download(program, { slot, signal, onProgress });
    await brick.start({ slot, signal });
    const read = retryingReader(brick, signal);
    await awaitEnd(brick, read, options);
    measurement = await collect(read, track);
  } catch (error) {
    // Each of the program's moves has a time limit, so it stops even if it cannot be told to.
    await tidyUp().catch(() => undefined);
    throw error;
  }
  await tidyUp();
  return measurement;
}

async function emptySlot(brick: ConnectedBrick, signal: AbortSignal | undefined): Promise<number> {
  const map = await readMemoryMap(brick.link, { signal }).catch(ignoreNoReply);
  const index = map?.slots.findLastIndex(({ bytes }) => bytes === 0) ?? -1;
  if (index >= 0) return index + 1;
  const cause = map ? "all five hold programs" : "the link is too poor to find one";
  throw new UserError(`Calibrating needs an empty slot, and ${cause}. ${nextSteps.makeEmptySlot}`);
}

type Read = (name: string) => Promise<number>;

function retryingReader(brick: ConnectedBrick, signal: AbortSignal | undefined): Read {
  return async (name): Promise<number> => {
    const deadline = brick.now() + SILENCE_LIMIT_MS;
    for (;;) {
      try {
        return await brick.read(name, { signal });
      } catch (error) {
        if (!(error instanceof NoReplyError) || brick.now() > deadline) throw error;
      }
    }
  };
}

async function awaitEnd(brick: ConnectedBrick, read: Read, { onStep }: CalibrateOptions): Promise<void> {
  let step = 0;
  let steppedMs = brick.now();
  while (step !== Step.Done) {
    const trouble = await read("trouble");
    const latest = await read("step");
    if (trouble !== Trouble.None) throw new UserError(await explain(trouble, latest, read));
    if (latest !== step) {
      step = latest;
      steppedMs = brick.now();
      onStep?.(step);
    }
    if (brick.now() - steppedMs > STALL_LIMIT_MS)
      throw new UserError("The robot's program has stopped. Was the brick switched off, or Run pressed? Start again.");
  }
}

async function levelsOf(input: number, read: Read): Promise<EyeLevels> {
  return { floor: await read(`floor${input}`), tape: await read(`tape${input}`) };
}

async function explain(trouble: Trouble, step: Step, read: Read): Promise<string> {
  if (trouble === Trouble.Misplaced) return `A light sensor starts on the tape. ${PLACING}`;
  if (trouble === Trouble.OffCentre) return `The robot is not on the middle of a crossing. ${PLACING}`;
  if (trouble === Trouble.TimedOut) {
    if (step === Step.TryingRightMotor) return "The right motor does not turn the robot. Check that it is on output C.";
    return `The robot did not find the tape where it should be. ${PLACING} Leave it room to spin.`;
  }
  const eyes = [
    { input: 1, ...(await levelsOf(1, read)) },
    { input: 3, ...(await levelsOf(3, read)) },
  ];
  const blind = eyes.filter(({ floor, tape }) => tape - floor < LEAST_CONTRAST);
  const open = blind.filter(({ floor }) => floor >= OPEN_INPUT_FROM).map(({ input }) => `input ${input}`);
  if (open.length > 0) return `Nothing is connected to ${open.join(" or ")}. Put the light sensors on inputs 1 and 3.`;
  const readings = blind.map(({ input, floor, tape }) => `input ${input} read only ${floor} to ${tape}`).join(", and ");
  const motor = blind.length > 1 ? " If it did not move, check that the left motor is on output B." : "";
  return `The robot cannot tell tape from floor: ${readings}. ${PLACING} Use black tape on a pale floor, and lower the sensors.${motor}`;
}

async function collect(read: Read, track: number): Promise<Measurement> {
  const leftEye = await levelsOf(1, read);
  const rightEye = await levelsOf(3, read);
  const turns = await read("spinTurns");
  const speed = Math.round((turns * Math.PI * track * 10) / (await read("spinTenths")));
  const moves = {
    bTurnsTo1: (await read("bTurnsTo1")) !== 0,
    cTurnsTo1: (await read("cTurnsTo1")) !== 0,
    bIsForward: (await read("bIsForward")) !== 0,
  };
  return { calibration: { leftEye, rightEye, speed }, moves };
}
