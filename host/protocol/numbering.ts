// The number of a robot in a fleet, as it stands in the code of its AGV.
import { instructionsIn } from "../../compiler/bytecode/disassemble.js";
import { decode, encode, lengthOf } from "../../compiler/bytecode/encoding.js";
import type { Chunk } from "../../compiler/bytecode/image.js";
import { Source } from "../../compiler/bytecode/machine.js";
import type { Instruction } from "../../compiler/bytecode/opcodes.js";
import { Blank, encodeAnswer, encodePoll, MAX_FLEET } from "../../robot/agv-protocol.js";

/** From 1, or 0 for a build that still has its blanks. Nothing for any other program. */
export function robotNumberOf(chunks: readonly Chunk[]): number | undefined {
  const all = chunks.flatMap(({ code }) => instructionsIn(code));
  for (const { op, args } of all) {
    const number = args[2] - Blank.Tag;
    if (op !== "set" || args[1] !== Source.constant || number < 0 || number > MAX_FLEET) continue;
    const sends = (it: Instruction): boolean => it.op === "sendMessage" && it.args[1] === args[0];
    if (all.some(sends)) return number;
  }
  return undefined;
}

/** Whether it is a numbered build with every blank where `withRobotNumber` finds it. */
export function hasBlanks(chunks: readonly Chunk[]): boolean {
  const all = chunks.flatMap(({ code }) => instructionsIn(code));
  const isOnlyIn = (op: Instruction["op"], blank: number): boolean => {
    const users = all.filter(({ args }) => args[1] === Source.constant && Math.abs(args[2]) === blank);
    return users.length > 0 && users.every((it) => it.op === op && it.args[2] === blank);
  };
  return robotNumberOf(chunks) === 0 && isOnlyIn("subtract", Blank.Polls) && isOnlyIn("add", Blank.Answers);
}

/** Fills in the blanks. Every instruction keeps its address, so all that is known of the build still holds. */
export function withRobotNumber(chunks: readonly Chunk[], number: number): Chunk[] {
  const constants = new Map<string, number>([
    [`set ${Blank.Tag}`, Blank.Tag + number],
    [`subtract ${Blank.Polls}`, encodePoll(number - 1, 0)],
    [`add ${Blank.Answers}`, encodeAnswer(number - 1, 0)],
  ]);
  const filled = ({ op, args }: Instruction): Instruction | undefined => {
    if (op === "setWatch" && args[0] === Blank.Hours && args[1] === 0) return { op, args: [number, 0] };
    const value = args[1] === Source.constant ? constants.get(`${op} ${args[2]}`) : undefined;
    return value === undefined ? undefined : { op, args: [args[0], args[1], value] };
  };
  return chunks.map((chunk) => {
    const code = Uint8Array.from(chunk.code);
    for (let address = 0; address < code.length; address += lengthOf(code[address])) {
      const blank = decode(code, address);
      const instruction = blank && filled(blank);
      if (instruction) code.set(encode(instruction), address);
    }
    return { ...chunk, code };
  });
}
