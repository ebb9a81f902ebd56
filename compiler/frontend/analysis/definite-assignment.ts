// Definite assignment, for variables and fields that start without a value. A 0 stands in for `undefined`. If it
// may be read, the variable needs a flag.
import { ts } from "ts-morph";
import { errors } from "../../diagnostics/catalogue.js";
import { assignsTo, firstStore, readsOf } from "../../ir/def-use.js";
import { type Block, type Step, successors, type TaskCode, type Variable } from "../../ir/ir.js";
import { withThoseStarted } from "../../ir/tasks.js";
import type { Context } from "../context.js";
import { pathOf } from "../debug-info/naming.js";
import { alternativesOf, hasModifier, mentionsOf } from "../source/syntax.js";
import { factsOf } from "../values/cells.js";
import { makeOptional } from "../values/optionals.js";
import type { StoredType } from "../values/values.js";

const TYPES: readonly (readonly [StoredType, ts.TypeFlags])[] = [
  ["boolean", ts.TypeFlags.BooleanLike],
  ["number", ts.TypeFlags.NumberLike],
  ["string", ts.TypeFlags.StringLiteral | ts.TypeFlags.String],
];

/** The type of variable that the name's own type calls for, if it is unambiguous. */
export function declaredType(context: Context, name: ts.Identifier): StoredType | undefined {
  const types = alternativesOf(context.sources.checker.getTypeAtLocation(name));
  return TYPES.find(([, flags]) => types.every((it) => it.flags & flags))?.[0];
}

/** Reports the stand-ins that may be read. A switch can miss where TypeScript is sure, so a test for that counts. */
export function checkDefiniteAssignment(
  context: Context,
  tasks: readonly TaskCode[],
  tested: ReadonlySet<Variable>,
): void {
  const names = new Set([...context.unsetVariables.values()].map(({ owner }) => owner.node));
  const unchecked = new Set([...names].filter((name) => !isCheckedByTypeScript(context, name)));
  for (const [variable, { owner, field, started }] of context.unsetVariables) {
    if (!(unchecked.has(owner.node) || tested.has(variable)) || !mayBeReadFirst(variable, tasks, started)) continue;
    const fieldFacts = factsOf(owner, field);
    // A record's type says that it has every key, so there a test for undefined speaks for the type.
    if (fieldFacts.admitsUndefined || (owner.kind === "object" && tested.has(variable))) {
      makeOptional(context, fieldFacts);
      continue;
    }
    const what = `${pathOf(owner.name?.text ?? "this", owner, field)}, which may be read while it is still undefined,`;
    const hint = "give it a first value where it is declared, or add `| undefined` to its type and test for that";
    context.report(errors.unsupported(what, hint), owner.node);
  }
}

/** The type checker proves that a read follows a store only within one function, and where no `!` says to trust it. */
function isCheckedByTypeScript(context: Context, name: ts.Node): boolean {
  const declaration = name.parent;
  if (!ts.isIdentifier(name) || !ts.isVariableDeclaration(declaration)) return false;
  if (declaration.initializer || !declaredType(context, name)) return false;
  if (declaration.exclamationToken || hasModifier(declaration, ts.ModifierFlags.Export)) return false;
  const bodyOf = (node: ts.Node): ts.Node =>
    ts.findAncestor(node, (it) => ts.isFunctionLike(it) || ts.isClassLike(it)) ?? node.getSourceFile();
  const body = bodyOf(declaration);
  return mentionsOf(declaration.name.getText(), body).every(
    (node) => bodyOf(node) === body && !ts.isNonNullExpression(node.parent) && !ts.isExportSpecifier(node.parent),
  );
}

/** Follows every path from the stand-in's store, into the tasks that it starts too, as far as the next store. */
function mayBeReadFirst(variable: Variable, tasks: readonly TaskCode[], started: readonly number[]): boolean {
  const reads = (step: Step): boolean => readsOf(step).includes(variable);
  const pending = new Set<Block>();
  const start = (number: number): void => {
    if (number < tasks.length) pending.add(tasks[number].blocks[0]);
  };
  const scan = ({ statements, exit }: Block, from: number): boolean => {
    for (const statement of statements.slice(from)) {
      if (reads(statement)) return true;
      if (assignsTo(statement, variable)) return false;
      if (statement.kind === "effect" && statement.op === "startTask") start(statement.literals[0]);
    }
    for (const next of successors(exit)) pending.add(next);
    return reads(exit);
  };

  const owner = tasks.find((task) => firstStore(task, variable));
  const declared = owner && firstStore(owner, variable);
  if (!declared) return false;
  for (const number of withThoseStarted(tasks, started)) if (tasks[number] !== owner) start(number);
  if (scan(declared.block, declared.index + 1)) return true;
  for (const block of pending) if (scan(block, 0)) return true;
  return false;
}
