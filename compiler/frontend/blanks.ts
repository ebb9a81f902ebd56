// Variables that are declared without a value. The brick has no `undefined`, so a 0 or false stands in for it, and
// must never be read.
import { ts } from "ts-morph";
import { errors } from "../diagnostics/catalogue.js";
import {
  assignsTo,
  type Block,
  firstStore,
  readsOf,
  type Step,
  successors,
  type TaskCode,
  type Variable,
} from "../ir/ir.js";
import type { Context } from "./context.js";
import { alternativesOf, hasModifier, mentionsOf } from "./syntax.js";
import { booleanValue, numberValue, POISON, UNDEFINED, type Value } from "./values.js";

export function standIn(context: Context, declaration: ts.VariableDeclaration): Value {
  if (!context.isAssigned(declaration)) return UNDEFINED;
  const type = context.sources.checker.getTypeAtLocation(declaration.name);
  const isAll = (flags: ts.TypeFlags): boolean => alternativesOf(type).every((it) => it.flags & flags);
  if (isAll(ts.TypeFlags.BooleanLike)) return booleanValue(false);
  if (isAll(ts.TypeFlags.NumberLike)) return numberValue(0);
  const hint = "give it a first value, or the type number or boolean";
  context.report(errors.unsupported("a variable that starts as undefined", hint), declaration.name);
  return POISON;
}

/** Reports the stand-ins that may be read. `variablesAtFirstStart` tells which were made with tasks already running. */
export function checkBlanks(context: Context, tasks: readonly TaskCode[], variablesAtFirstStart: number): void {
  const unchecked = new Set([...new Set(context.blanks.values())].filter((it) => !isCheckedByTypeScript(it)));
  for (const [variable, declaration] of context.blanks) {
    if (!unchecked.has(declaration)) continue;
    if (!mayBeReadFirst(variable, tasks, variable.id >= variablesAtFirstStart)) continue;
    const what = `${declaration.name.getText()}, which may be read while it is still undefined,`;
    context.report(errors.unsupported(what, "give it a first value where it is declared"), declaration.name);
  }
}

/** The type checker proves that a read follows a store only within one function, and where no `!` says to trust it. */
function isCheckedByTypeScript(declaration: ts.VariableDeclaration): boolean {
  if (declaration.exclamationToken || hasModifier(declaration, ts.ModifierFlags.Export)) return false;
  const bodyOf = (node: ts.Node): ts.Node => ts.findAncestor(node, ts.isFunctionLike) ?? node.getSourceFile();
  const body = bodyOf(declaration);
  return mentionsOf(declaration.name.getText(), body).every(
    (node) => bodyOf(node) === body && !ts.isNonNullExpression(node.parent) && !ts.isExportSpecifier(node.parent),
  );
}

/** Follows every way from the stand-in's store, into the tasks that it starts too, as far as the next store. */
function mayBeReadFirst(variable: Variable, tasks: readonly TaskCode[], othersMayRun: boolean): boolean {
  const reads = (step: Step): boolean => readsOf(step).includes(variable);
  const pending = new Set<Block>();
  const scan = ({ statements, exit }: Block, from: number): boolean => {
    for (const statement of statements.slice(from)) {
      if (reads(statement)) return true;
      if (assignsTo(statement, variable)) return false;
      if (statement.kind === "effect" && statement.op === "startTask")
        pending.add(tasks[statement.literals[0]].blocks[0]);
    }
    for (const next of successors(exit)) pending.add(next);
    return reads(exit);
  };

  const owner = tasks.find((task) => firstStore(task, variable));
  const declared = owner && firstStore(owner, variable);
  if (!declared) return false;
  if (othersMayRun) for (const task of tasks.slice(1)) if (task !== owner) pending.add(task.blocks[0]);
  if (scan(declared.block, declared.index + 1)) return true;
  for (const block of pending) if (scan(block, 0)) return true;
  return false;
}
