import { unreachable } from "../../common/unreachable.js";
import { TASK_COUNT } from "../bytecode/machine.js";
import { variablesOf } from "./def-use.js";
import {
  type Block,
  isSub,
  type Load,
  type Operand,
  type Statement,
  type Store,
  type TaskCode,
  type Terminator,
  type Variable,
} from "./ir.js";

/** Blocks and variables are numbered as they appear. `@` marks a volatile variable, `%` any other. */
export function printIr(tasks: readonly TaskCode[]): string {
  const variables = new Set(tasks.flatMap((task) => [...variablesOf(task)]));
  const numbers = new Map([...variables].map((variable, index) => [variable, index]));
  return tasks.map((task) => printTask(task, numbers)).join("\n\n");
}

function printTask(task: TaskCode, numbers: ReadonlyMap<Variable, number>): string {
  const { number, name, blocks } = task;
  const labels = new Map<Block, string>(blocks.map((block, index) => [block, `b${index}`]));
  const variable = (it: Variable): string =>
    `${it.volatile ? "@" : "%"}${it.name ?? (it.storage === "timer" ? "timer" : "t")}.${numbers.get(it)}`;
  const operand = (it: Operand): string => {
    if (it.kind === "reading") return `${it.source}(${it.argument})`;
    if (it.kind === "constant") return String(it.value);
    return it.source ? `${it.source}(${variable(it.variable)})` : variable(it.variable);
  };
  const at = ({ operands, isIndirect }: Load | Store): string =>
    `${isIndirect ? "through" : "at"} ${operand(operands[0])}`;
  const step = (it: Statement | Terminator): string => {
    const operands = it.operands.map(operand);
    switch (it.kind) {
      case "assign":
        return `${variable(it.target)} = ${it.op === "set" ? "" : `${it.op} `}${operands.join(", ")}`;
      case "effect":
        return `${it.op} ${[...it.literals, ...operands].join(", ")}`.trimEnd();
      case "load":
        return `${variable(it.target)} = [${it.cells.map(operand).join(", ")}] ${at(it)}`;
      case "store":
        return `[${it.cells.map(variable).join(", ")}] ${at(it)} = ${operands[1]}`;
      case "probe":
        return `probe ${operands}`.trimEnd();
      case "guard":
        return `${it.op} ${it.mask} in ${labels.get(it.body)} else ${labels.get(it.handler)}`;
      case "countDown":
        return `countDown in ${labels.get(it.body)} else ${labels.get(it.done)}`;
      case "branch":
        return `if ${operands.join(` ${it.relation} `)} then ${labels.get(it.ifTrue)} else ${labels.get(it.ifFalse)}`;
      case "goto":
        return `goto ${labels.get(it.target)}`;
      case "stop":
      case "stopAll":
        return it.kind;
      default:
        return unreachable(it);
    }
  };
  const lines = blocks.flatMap((block) => [
    `${labels.get(block)}:`,
    ...[...block.statements, block.exit].map((it) => `  ${step(it)}`),
  ]);
  return [isSub(task) ? `sub ${number - TASK_COUNT}` : `task ${number} ${name}`, ...lines].join("\n");
}
