// Instruction selection: reshapes the IR until each statement is one instruction that this firmware obeys.

import { MIN_INT, type Target, wrap16 } from "../bytecode/machine.js";
import { constantOf, isAccess, readsOf, variableOf } from "../ir/def-use.js";
import {
  type Assignment,
  constant,
  type Effect,
  type Operand,
  type Statement,
  set,
  type TaskCode,
  temporary,
  use,
  type Variable,
} from "../ir/ir.js";
import { Liveness, rewriteStatements } from "../ir/liveness.js";
import { withoutStore } from "../ir/origin.js";
import { isPrivate, isStable, touchesFixed } from "../ir/purity.js";
import { rangeOf } from "../ir/range.js";
import { changeEach, updateBlock } from "../ir/rewrite.js";
import { replaceStatements, type Writer } from "../ir/writer.js";
import { isCommutative } from "../passes/algebra.js";
import { optimising, type Phase } from "../passes/manager.js";
import type { Plan } from "../plan.js";
import { fuseOperands } from "./fuse.js";
import { accepts } from "./operands.js";

export const SELECTION: Phase = {
  passes: [
    { name: "select-pointers", run: (task) => replaceStatements(task, throughPointer) },
    { name: "negate-products", run: addNegatedProducts, when: optimising },
    { name: "fuse-operands", run: fuseOperands },
    { name: "two-address", run: legalise, produces: "selected" },
  ],
};

function legalise(task: TaskCode, plan: Plan): boolean {
  return rewriteStatements(task, (statement, live) => {
    const spare = (): Variable => temporary(statement.origin ?? task.origin);
    if (statement.kind === "assign") return toTwoAddress(orderOperands(statement, live, plan.target), plan, spare);
    return statement.kind === "effect" ? loadOperand(statement, plan, spare) : [statement];
  });
}

/** An indirect load is an operand like any other. The pointer of a load or a store has to be a variable. */
function throughPointer(statement: Statement, writer: Writer): boolean {
  if (!isAccess(statement)) return false;
  const pointer = variableOf(statement.operands[0]) ?? writer.copy(statement.operands[0]);
  const cell: Operand = { kind: "variable", variable: pointer, source: "indirect" };
  if (statement.kind === "store") writer.emit({ ...statement, operands: statement.operands.with(0, use(pointer)) });
  else writer.assign(statement.target, "set", [{ ...cell, cells: statement.cells }]);
  return true;
}

/** A remainder ends in `a - q * k`. As `q * -k + a`, it needs no copy of an `a` that lives on. */
function addNegatedProducts(task: TaskCode): boolean {
  const liveness = new Liveness(task);
  return changeEach(task.blocks, (block) => {
    const statements = [...block.statements];
    let index = statements.length;
    liveness.walk(block, (statement, live) => {
      const product = statements[--index - 1];
      if (statement.kind !== "assign" || statement.op !== "subtract") return [statement];
      if (product?.kind !== "assign" || product.op !== "multiply") return [statement];
      const [minuend, subtrahend] = statement.operands;
      const factor = constantOf(product.operands[1]);
      const { target } = product;
      const isLastUse = variableOf(subtrahend) === target && isPrivate(target) && !live.has(target);
      const isUnchecked = !statement.checks?.length && !product.checks?.length;
      if (factor !== undefined && isLastUse && isUnchecked && variableOf(minuend) !== target) {
        statements[index - 1] = {
          ...withoutStore(product),
          operands: product.operands.with(1, constant(wrap16(-factor))),
        };
        statements[index] = { ...statement, op: "add", operands: [minuend, use(target)] };
      }
      return [statement];
    });
    return updateBlock(block, statements);
  });
}

/** Commutes the operands so that the result can reuse the left one's variable. */
function orderOperands(statement: Assignment, live: ReadonlySet<Variable>, target: Target): Assignment {
  if (!isCommutative(statement)) return statement;
  const [left, right] = statement.operands;
  const fitness = (operand: Operand): number => {
    const variable = variableOf(operand);
    if (variable === statement.target) return 2;
    return variable && isPrivate(variable) && !live.has(variable) ? 1 : 0;
  };
  const swap = fitness(right) > fitness(left) && accepts(target, statement, 1, left);
  return swap ? { ...statement, operands: [right, left] } : statement;
}

/** The firmware has only `x op= value`. A target that others can see is still written in one store. */
function toTwoAddress(statement: Assignment, { isDebug }: Plan, spare: () => Variable): Statement[] {
  const { op, target, operands, origin } = statement;
  const [left, right] = operands;
  if (operands.length < 2 || variableOf(left) === target) return [statement];
  const holding = (variable: Variable): Operand => ({ kind: "variable", variable, range: rangeOf(left) });
  if (variableOf(right) === target && isCommutative(statement)) {
    const loaded = spare();
    return [set(loaded, left, origin), { ...statement, operands: [right, holding(loaded)] }];
  }
  const isInvisible = isPrivate(target) && !(isDebug && target.name);
  const isPlain = isStable(left) && !touchesFixed(statement);
  if (variableOf(right) === target && op === "subtract" && isInvisible && isPlain && rangeOf(right).min > MIN_INT) {
    const negation: Assignment = { kind: "assign", op: "multiply", target, operands: [right, constant(-1)], origin };
    return [negation, { ...statement, op: "add", operands: [use(target), left] }];
  }
  const sharesPlace = (it: Variable): boolean => it === target || (it.fixed !== undefined && it.fixed === target.fixed);
  const work = isInvisible && !readsOf({ ...statement, operands: [right] }).some(sharesPlace) ? target : spare();
  const steps = [set(work, left, origin), { ...statement, target: work, operands: [holding(work), right] }];
  return work === target ? steps : [...steps, set(target, use(work), origin)];
}

/** Passes through a variable what an effect cannot read directly. */
function loadOperand(statement: Effect, { target, isDebug }: Plan, spare: () => Variable): Statement[] {
  const operand = statement.operands.at(0);
  if (!operand) return [statement];
  const logged = statement.op === "log";
  const variable = variableOf(operand);
  // Only a global can be logged, and its number is all that identifies the entry in the datalog.
  const needsCarrier =
    (target === "rcx2" || isDebug) && variable?.storage === "variable" && (!variable.volatile || variable.isPassed);
  if (accepts(target, statement, 0, operand) && !(logged && needsCarrier)) return [statement];
  const carrier = spare();
  carrier.global = logged;
  return [set(carrier, operand, statement.origin), { ...statement, operands: [use(carrier)] }];
}
