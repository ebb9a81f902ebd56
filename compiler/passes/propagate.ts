// Within a block, reads a private variable's constant or original instead of its copy, and folds what that allows.
import { fold } from "../ir/fold.js";
import {
  type Assignment,
  constant,
  isPrivate,
  isStable,
  type MachineOp,
  type Operand,
  set,
  type TaskCode,
  type Variable,
  variableOf,
} from "../ir/ir.js";

/** The right-hand operand that changes nothing. */
const IDENTITIES: Readonly<Record<string, number>> = {
  add: 0,
  subtract: 0,
  multiply: 1,
  divide: 1,
  and: -1,
  or: 0,
} satisfies Record<MachineOp, number>;

export function propagate(task: TaskCode): void {
  for (const block of task.blocks) {
    const known = new Map<Variable, Operand>();
    const copies = new Map<Variable, Variable[]>();
    const substitute = <Step extends { readonly operands: readonly Operand[] }>(step: Step): Step => ({
      ...step,
      operands: step.operands.map((operand) => (operand.kind === "variable" && known.get(operand.variable)) || operand),
    });

    block.statements = block.statements.map((original) => {
      if (original.kind !== "assign") return substitute(original);
      const statement = simplify(substitute(original));
      const { target, op, operands } = statement;
      for (const stale of [target, ...(copies.get(target) ?? [])]) known.delete(stale);
      copies.delete(target);
      const source = variableOf(operands[0]);
      if (op === "set" && isPrivate(target) && isStable(operands[0]) && source !== target) {
        known.set(target, operands[0]);
        if (source) copies.set(source, [...(copies.get(source) ?? []), target]);
      }
      return statement;
    });
    block.exit = substitute(block.exit);
  }
}

function simplify(statement: Assignment): Assignment {
  const { op, target, operands, origin } = statement;
  const values = operands.flatMap((operand) => (operand.kind === "constant" ? [operand.value] : []));
  if (values.length === operands.length) return set(target, constant(fold(op, values)), origin);
  const right = operands.at(1);
  return right?.kind === "constant" && right.value === IDENTITIES[op] ? set(target, operands[0], origin) : statement;
}
