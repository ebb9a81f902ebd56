// What a snippet compiles to, for tests that say what the optimiser leaves.
import { disassemble } from "../../compiler/bytecode/disassemble.js";
import { sizeOfProgram } from "../../compiler/bytecode/program.js";
import { expectSameAsJs } from "./oracle.js";

export const instructionsOf = ({ chunks }) => chunks.flatMap(({ code }) => disassemble(code).map(({ text }) => text));

/** The snippet must also do what it does in JavaScript. `count` takes an instruction's name or a pattern. */
export function optimised(source, target) {
  const programs = [];
  expectSameAsJs(source, [{ target, verifiesIr: true }], { onCompiled: (compiled) => programs.push(compiled) });
  const [program] = programs;
  const instructions = instructionsOf(program);
  const count = (op) =>
    instructions.filter((it) => (op.test ? op.test(it) : it.split(" ")[0].replace(/Far$/, "") === op)).length;
  const subs = program.chunks.filter(({ kind }) => kind === "sub").length;
  return { program, instructions, count, subs, size: sizeOfProgram(program) };
}
