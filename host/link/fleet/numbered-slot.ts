// One numbered brick, alone in view: making its number known, and lending part of its memory to another program.
import { UserError } from "../../../common/user-error.js";
import { encode } from "../../../compiler/bytecode/encoding.js";
import { type Chunk, isSameChunk } from "../../../compiler/bytecode/image.js";
import { mainTaskNumber } from "../../../compiler/bytecode/launcher.js";
import { Source } from "../../../compiler/bytecode/machine.js";
import { instruction } from "../../../compiler/bytecode/opcodes.js";
import { type Program, sizeOfProgram } from "../../../compiler/bytecode/program.js";
import { VIEWS } from "../../../compiler/bytecode/settings.js";
import { robotNumberOf } from "../../protocol/numbering.js";
import { NUMBERED_STAMP_BYTES, STAMP, withStamp } from "../../protocol/stamp.js";
import type { ConnectedBrick } from "../connected-brick.js";
import type { Cancellable, Link } from "../link.js";
import { readMemoryMap, type StoredSlot } from "../memory-map.js";
import { ignoreNoReply } from "../problems.js";
import { findStamped } from "../stored-build.js";
import { listen } from "../transport.js";

const BEEP = { hz: 880, hundredths: 15, pauseMs: 250 } as const;

/** Shows the number as the watch's hours, which every firmware can, and beeps so many times. */
export async function announceNumber(link: Link, number: number, options: Cancellable): Promise<void> {
  await link.request(instruction("selectView", Source.constant, VIEWS.indexOf("watch")), options);
  await link.request(instruction("setWatch", number, 0), options);
  for (let beeps = 0; beeps < number; beeps++) {
    await link.request(instruction("playTone", BEEP.hz, BEEP.hundredths), options);
    await link.exclusively(() => listen(link.transport, BEEP.pauseMs));
  }
}

export function looksNumbered({ chunks }: StoredSlot): boolean {
  return chunks.some((it) => isSameChunk(it, STAMP) && it.length === NUMBERED_STAMP_BYTES);
}

export interface GuestOptions extends Cancellable {
  /** The program that needs room, and the slot that it is to have, if that has been named. */
  readonly guest: Program;
  readonly slot?: number;
  /** From 1. A brick with another number is refused. */
  readonly robot?: number;
  /** The builds that the brick may hold, if this computer has not downloaded it lately. */
  readonly otherBuilds: () => Promise<Program[]>;
}

/** A numbered AGV leaves too little memory for `guest`. So some of its tasks are taken out for `job`, and put back after. */
export async function besideNumbered<Result>(
  brick: ConnectedBrick,
  options: GuestOptions,
  job: () => Promise<Result>,
): Promise<Result> {
  const { guest, robot, signal } = options;
  const slot = await brick.slots.selected({ signal });
  const map = await readMemoryMap(brick.link, { signal }).catch(ignoreNoReply);
  if (!map || !looksNumbered(map.slots[slot - 1])) return job();
  if (options.slot === slot)
    throw new UserError(`Slot ${slot} holds the robot's numbered AGV. Name another slot, or leave out --slot.`);
  await brick.stop();
  const find = (builds: readonly Program[]): Promise<Program | undefined> =>
    findStamped(brick, map.slots[slot - 1], builds, { signal, isStopped: true });
  const agv = (await find(brick.slots.recentDownloads())) ?? (await find(await options.otherBuilds()));
  const number = agv && robotNumberOf(agv.chunks);
  if (robot !== undefined && number !== undefined && number !== robot)
    throw new UserError(
      `The brick in view is robot ${number}, not ${robot}. Use --robot ${number}, or fetch robot ${robot}.`,
    );
  const freeBytes = map.freeBytes + (options.slot === undefined ? 0 : map.slots[options.slot - 1].bytes);
  const lackingBytes = sizeOfProgram({ chunks: withStamp(guest) }) - freeBytes;
  if (lackingBytes <= 0) return job();
  const again = `"rcxc download agv.ts --robot ${number ?? robot ?? "N"}"`;
  if (!agv)
    throw new UserError(
      `Slot ${slot} holds a numbered AGV that leaves too little memory, and it is a build that this computer could not put back. Run ${again} from here, and try again.`,
    );

  const putBack = async (): Promise<void> => {
    try {
      await brick.download(agv, { slot });
    } catch (error) {
      if (!(error instanceof UserError)) throw error;
      throw new UserError(`${error.message}\nThe robot's AGV could not be put back whole. Run ${again}.`);
    }
  };
  try {
    brick.slots.noteDownload(agv);
    await brick.download(shortened(agv, lackingBytes), { slot, signal });
    return await job();
  } finally {
    await putBack();
  }
}

/**
 * The main task goes first. It starts all others, so what is left cannot run. That exports nothing, so that no navigator
 * takes it for an AGV.
 */
function shortened(agv: Program, lackingBytes: number): Program {
  const rank = ({ number, code }: Chunk): number => (number === mainTaskNumber(agv) ? 0 : code.length);
  const stubs = new Map<Chunk, Chunk>();
  let freedBytes = 0;
  for (const task of agv.chunks.filter(({ kind }) => kind === "task").sort((a, b) => rank(a) - rank(b))) {
    if (freedBytes >= lackingBytes) break;
    const code = Uint8Array.from(encode(instruction("stopTask", task.number)));
    stubs.set(task, { ...task, code });
    freedBytes += task.code.length - code.length;
  }
  const chunks = agv.chunks.map((chunk) => stubs.get(chunk) ?? chunk);
  return { target: agv.target, chunks, symbols: [], shared: [], sourceMap: [] };
}
