// Drives as LEGO's remote control does. The firmware itself brakes a motor 300 ms after its button's last frame, so
// the robot stops even if the host dies or loses sight of it.
import { OUTPUT_NAMES, OutputMode, Source } from "../../compiler/bytecode/machine.js";
import { instruction } from "../../compiler/bytecode/opcodes.js";
import { holding, RELEASE, REMOTE_TIMEOUT_MS, RemoteButton } from "../protocol/remote.js";
import type { ConnectedBrick } from "./connected-brick.js";
import { listen } from "./transport.js";

const IDLE_MS = 10;

/** The directions of the left wheel and the right. */
const MOVES = { forward: [1, 1], back: [-1, -1], left: [-1, 1], right: [1, -1] } as const;
export type Move = keyof typeof MOVES;

export interface DriveOptions {
  /** The outputs of the left wheel and the right, each `A`, `B` or `C`. */
  readonly wheels: readonly [string, string];
  readonly power: number;
  /** Is polled for the move to make now. It gives nothing to stand still, or `quit`. */
  readonly nextMove: () => Move | "quit" | undefined;
  /** Called at each change, and once when the robot is ready. */
  readonly onMove?: (move: Move | undefined) => void;
}

/** Stops the brick's program first, and leaves the outputs braked. */
export async function driveFreely(
  brick: ConnectedBrick,
  { wheels, power, nextMove, onMove }: DriveOptions,
): Promise<void> {
  const { link } = brick;
  const outputs = wheels.map((name) => OUTPUT_NAMES.indexOf(name));
  const bothWheels = (1 << outputs[0]) | (1 << outputs[1]);
  const buttonOf = (direction: number, wheel: number): number =>
    1 << ((direction > 0 ? RemoteButton.forward : RemoteButton.reverse) + outputs[wheel]);
  await brick.stop();
  await brick.slots.undoOverrides();
  await link.request(instruction("setPower", bothWheels, Source.constant, power));
  onMove?.(undefined);

  let move: Move | undefined;
  let heldUntilMs = Number.NEGATIVE_INFINITY;
  try {
    for (let next = nextMove(); next !== "quit"; next = nextMove()) {
      if (next !== move) {
        // If the last release was lost, its buttons count as held until they time out, and pressing them does nothing.
        if (move || brick.now() < heldUntilMs) await link.send(RELEASE);
        // The brake is acknowledged, so this also finds out whether the brick still receives.
        if (!next) await link.request(instruction("setOutput", OutputMode.brake | bothWheels));
        move = next;
        onMove?.(move);
      }
      if (move) {
        await link.send(holding(buttonOf(MOVES[move][0], 0) | buttonOf(MOVES[move][1], 1)));
        heldUntilMs = brick.now() + REMOTE_TIMEOUT_MS;
      } else await listen(link.transport, IDLE_MS);
    }
  } catch (error) {
    // Without its buttons repeated, the robot stops by itself.
    await link.send(RELEASE).catch(() => undefined);
    throw error;
  }
  if (!move) return;
  await link.send(RELEASE);
  await brick.stop();
}
