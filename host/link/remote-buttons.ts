// The frames of LEGO's remote control. None gets a reply.
import { type Instruction, instruction } from "../../compiler/bytecode/opcodes.js";

/** `buttons` has a bit for each `RemoteButton` that is down. */
export function holding(buttons: number): Instruction {
  return instruction("remote", buttons >> 8, buttons & 0xff);
}

export const RELEASE: Instruction = holding(0);
