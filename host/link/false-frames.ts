// A frame has no marker that its content cannot imitate. So some bytes of a block can pass for a frame of their own: to
// the brick, which looks for a request anew after a damaged byte, and to the host, in the echo.
import { lengthOf } from "../../compiler/bytecode/encoding.js";
import { opNamed, specOf } from "../../compiler/bytecode/opcodes.js";
import { frame, HEADER, Status, TOGGLE_BIT, unframe } from "../protocol/frame.js";

/** Even a harmless request makes the brick forget the block, and firmware 0309 is then silent on its repeats. */
export type Avoided = "all" | "harmful";

/** Whether a block's frame, with either toggle bit, holds a request to be avoided or the block's own acknowledgement. */
export function hasFalseFrame([opcode, ...operands]: readonly number[], requests: Avoided): boolean {
  return [opcode, opcode ^ TOGGLE_BIT].some((opcodeByte) => {
    const bytes = frame([opcodeByte, ...operands]).subarray(HEADER.length + 1);
    return bytes.some((byte, at) => {
      const code = byte & ~TOGGLE_BIT;
      if (byte === (opcodeByte ^ 0xff) && unframe(bytes, at, 2)?.[1] === Status.ok) return true;
      const op = opNamed(code);
      const isAvoided = requests === "all" ? !HEADER.includes(byte) : op && specOf(op).harmful;
      return isAvoided && unframe(bytes, at, lengthOf(code)) !== undefined;
    });
  });
}
