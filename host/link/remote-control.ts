// Drives as LEGO's remote control does. The firmware itself stops a motor whose button is no longer being repeated, so
// the robot stops even if the host dies or loses sight of it.
import { OUTPUT_NAMES, Source } from "../../compiler/bytecode/machine.js";
import { type Instruction, instruction } from "../../compiler/bytecode/opcodes.js";
import { RemoteButton } from "../../compiler/bytecode/settings.js";
import type { Link } from "./link.js";
import { stopAndBrake } from "./stop.js";
import { listen } from "./transport.js";

const IDLE_MS = 10;

/** The directions of the left wheel and the right. */
const MOVES = { forward: [1, 1], back: [-1, -1], left: [-1, 1], right: [1, -1] } as const;
export type Move = keyof typeof MOVES;

export interface DriveOptions {
  /** The outputs of the left wheel and the right, each `A`, `B` or `C`. */
  readonly wheels: readonly [string, string];
  readonly power: number;
  /** Asked again and again: what to do now, nothing to stand, or `quit`. */
  readonly wish: () => Move | "quit" | undefined;
  /** Told of each change, and once when the robot is ready. */
  readonly onMove?: (move: Move | undefined) => void;
}

const remote = (buttons: number): Instruction => instruction("remote", buttons >> 8, buttons & 0xff);

/** Stops the brick's program first, and leaves the outputs braked. */
export async function driveFreely(link: Link, { wheels, power, wish, onMove }: DriveOptions): Promise<void> {
  const outputs = wheels.map((name) => OUTPUT_NAMES.indexOf(name));
  const buttonOf = (direction: number, wheel: number): number =>
    1 << ((direction > 0 ? RemoteButton.forward : RemoteButton.reverse) + outputs[wheel]);
  await stopAndBrake(link);
  await link.request(instruction("setPower", (1 << outputs[0]) | (1 << outputs[1]), Source.constant, power));
  onMove?.(undefined);

  let move: Move | undefined;
  try {
    for (let wished = wish(); wished !== "quit"; wished = wish()) {
      if (wished !== move) {
        if (move) await link.send(remote(0));
        // The brake is acknowledged, so this also finds out whether the brick still hears.
        if (!wished) await stopAndBrake(link);
        move = wished;
        onMove?.(move);
      }
      if (move) await link.send(remote(buttonOf(MOVES[move][0], 0) | buttonOf(MOVES[move][1], 1)));
      else await listen(link.transport, IDLE_MS);
    }
  } catch (error) {
    // Without its buttons repeated, the robot stops by itself.
    await link.send(remote(0)).catch(() => undefined);
    throw error;
  }
  if (!move) return;
  await link.send(remote(0));
  await stopAndBrake(link);
}
