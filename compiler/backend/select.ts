// Instruction selection: reshapes the IR until each statement is one instruction that this firmware obeys.
import type { Target } from "../bytecode/machine.js";
import {
  type Assignment,
  type Effect,
  type Exit,
  isPrivate,
  isStable,
  temporary as newTemporary,
  type Operand,
  type Statement,
  set,
  type TaskCode,
  type Unit,
  use,
  type Variable,
  variableOf,
} from "../ir/ir.js";
import { Liveness, rewriteStatements, stepBackward } from "../ir/liveness.js";
import { accepts } from "./operands.js";

const COMMUTATIVE: ReadonlySet<string> = new Set(["add", "multiply", "and", "or"]);

export function select(unit: Unit, target: Target, debug: boolean): void {
  for (const task of unit.tasks) {
    const temporary = (step: Statement): Variable => newTemporary(step.origin ?? task.origin);
    fuseOperands(task, target, debug);
    rewriteStatements(task, (statement, live) =>
      statement.kind === "assign"
        ? toTwoAddress(orderOperands(statement, live, target), temporary)
        : statement.kind === "effect"
          ? loadOperand(statement, target, temporary)
          : [],
    );
  }
}

/** Turns `t = sensor; if t > 5` into `if sensor > 5`, where the instruction takes that source. */
function fuseOperands(task: TaskCode, target: Target, debug: boolean): void {
  const liveness = new Liveness(task);
  for (const block of task.blocks) {
    const live = liveness.after(block);
    const pending = [...block.statements];
    const fuse = <Step extends Statement | Exit>(step: Step): Step => {
      const load = pending.at(-1);
      if (load?.kind === "assign" && load.op === "set" && isPrivate(load.target) && !(debug && load.target.name)) {
        const uses = step.operands.map((operand) => variableOf(operand) === load.target);
        const position = uses.indexOf(true);
        const lastUse = !live.has(load.target) || (step.kind === "assign" && step.target === load.target);
        const onlyUse = position >= 0 && uses.lastIndexOf(true) === position;
        const keepsOrder = step.operands.slice(0, position).every(isStable);
        if (lastUse && onlyUse && keepsOrder && accepts(target, step, position, load.operands[0])) {
          pending.pop();
          return fuse({ ...step, operands: step.operands.with(position, load.operands[0]) });
        }
      }
      stepBackward(live, step);
      return step;
    };
    block.exit = fuse(block.exit);
    const reversed: Statement[] = [];
    for (let statement = pending.pop(); statement; statement = pending.pop()) reversed.push(fuse(statement));
    block.statements = reversed.reverse();
  }
}

/** Puts on the left the operand whose variable the result can take over. */
function orderOperands(statement: Assignment, live: ReadonlySet<Variable>, target: Target): Assignment {
  if (!COMMUTATIVE.has(statement.op)) return statement;
  const [left, right] = statement.operands;
  const fitness = (operand: Operand): number => {
    const variable = variableOf(operand);
    if (variable === statement.target) return 2;
    return variable && isPrivate(variable) && !live.has(variable) ? 1 : 0;
  };
  const swap = fitness(right) > fitness(left) && accepts(target, statement, 1, left);
  return swap ? { ...statement, operands: [right, left] } : statement;
}

/** The firmware has only `x op= value`. A volatile target is still written in one store. */
function toTwoAddress(statement: Assignment, temporary: (step: Statement) => Variable): Statement[] {
  const { target, operands, origin } = statement;
  const [left, right] = operands;
  if (operands.length === 1 || variableOf(left) === target) return [statement];
  const work = !isPrivate(target) || variableOf(right) === target ? temporary(statement) : target;
  const steps = [set(work, left, origin), { ...statement, target: work, operands: [use(work), right] }];
  return work === target ? steps : [...steps, set(target, use(work), origin)];
}

/** Passes through a variable what an effect cannot read directly. */
function loadOperand(statement: Effect, target: Target, temporary: (step: Statement) => Variable): Statement[] {
  const operand = statement.operands.at(0);
  if (!operand) return [statement];
  const logged = statement.op === "log";
  const mayBeLocal = target === "rcx2" && operand.kind === "variable" && isPrivate(operand.variable);
  if (accepts(target, statement, 0, operand) && !(logged && mayBeLocal)) return [statement];
  const carrier = temporary(statement);
  carrier.global = logged;
  return [set(carrier, operand, statement.origin), { ...statement, operands: [use(carrier)] }];
}
