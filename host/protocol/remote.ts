// The frames of LEGO's remote control. None gets a reply.
import { type Instruction, instruction } from "../../compiler/bytecode/opcodes.js";

/** Bit numbers in the two bytes of `remote`, the first being the high one. */
export const RemoteButton = { message: 0, forward: 3, reverse: 6, program: 9, stop: 14, sound: 15 } as const;
/** A motor's button times out, and the motor brakes, this long after its last frame. Measured on an emulated processor. */
export const REMOTE_TIMEOUT_MS = 300;

/** `buttons` has a bit for each `RemoteButton` that is down. */
export function holding(buttons: number): Instruction {
  return instruction("remote", buttons >> 8, buttons & 0xff);
}

export const RELEASE: Instruction = holding(0);
