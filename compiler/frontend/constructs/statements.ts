import { ts } from "ts-morph";
import { errors } from "../../diagnostics/catalogue.js";
import type { Context, JumpTarget } from "../context.js";
import { addStop, inBlock } from "../debug-info/watches.js";
import { endArm } from "../values/merge.js";
import { POISON, UNDEFINED } from "../values/values.js";
import { evaluateClass } from "./classes.js";
import { branchOrExplore, compare, decide } from "./conditions.js";
import { bind, declareVariables } from "./declarations.js";
import { evaluate, evaluateArgument } from "./expressions.js";
import { lowerForOf, lowerLoop } from "./loops.js";
import { declareEnum } from "./structures.js";

/** Statements with nothing to do where they stand. */
const INERT: readonly ts.SyntaxKind[] = [
  ts.SyntaxKind.FunctionDeclaration,
  ts.SyntaxKind.InterfaceDeclaration,
  ts.SyntaxKind.TypeAliasDeclaration,
  ts.SyntaxKind.ImportDeclaration,
  ts.SyntaxKind.ExportDeclaration,
  ts.SyntaxKind.EmptyStatement,
];

export const isInert = ({ kind }: ts.Statement): boolean => INERT.includes(kind);

/** A debugger holds at the statements inside these, or on each of their turns. */
const STOP_ELSEWHERE: readonly ts.SyntaxKind[] = [
  ts.SyntaxKind.Block,
  ts.SyntaxKind.WhileStatement,
  ts.SyntaxKind.ForOfStatement,
  ts.SyntaxKind.ForInStatement,
];

/** A function declaration can be called from above. */
export function hoistFunctions(context: Context, statements: readonly ts.Statement[]): void {
  for (const node of statements) {
    if (!ts.isFunctionDeclaration(node) || !node.body) continue;
    const key = (node.name && context.declarationOf(node.name)) ?? node;
    context.scope.bind(key, context.referents.add({ kind: "closure", node, scope: context.scope }, node));
  }
}

export function lowerStatement(context: Context, node: ts.Statement, labels: readonly string[] = []): void {
  if (!context.builder.reachable || isInert(node)) return;
  context.attempt(node, undefined, () => {
    if (!STOP_ELSEWHERE.includes(node.kind)) addStop(context, node);
    if (ts.isExpressionStatement(node)) lowerEffects(context, node.expression);
    else if (ts.isVariableStatement(node)) declareVariables(context, node.declarationList);
    else if (ts.isBlock(node)) {
      hoistFunctions(context, node.statements);
      lowerBlock(context, node.statements);
    } else if (ts.isIfStatement(node)) lowerIf(context, node);
    else if (ts.isForOfStatement(node) || ts.isForInStatement(node)) lowerForOf(context, node, labels);
    else if (ts.isForStatement(node) || ts.isWhileStatement(node) || ts.isDoStatement(node))
      inBlock(context, () => lowerLoop(context, node, labels));
    else if (ts.isSwitchStatement(node)) lowerSwitch(context, node);
    else if (ts.isLabeledStatement(node)) lowerLabelled(context, node, labels);
    else if (ts.isBreakOrContinueStatement(node)) lowerJump(context, node);
    else if (ts.isReturnStatement(node)) lowerReturn(context, node.expression, node);
    else if (ts.isEnumDeclaration(node)) declareEnum(context, node);
    else if (ts.isClassDeclaration(node)) context.scope.bind(node, evaluateClass(context, node));
    else if (ts.isExportAssignment(node)) context.scope.bind(node, evaluate(context, node.expression));
    else refuseStatement(context, node);
  });
}

/** The statements inside it may hold errors of their own. */
function refuseStatement(context: Context, node: ts.Statement): void {
  context.report(errors.unsupported("this kind of statement", "see docs/language.md for what can"), node);
  if (ts.isTryStatement(node)) {
    const caught = node.catchClause?.variableDeclaration;
    if (caught) bind(context, caught.name, { value: POISON, node });
    for (const block of [node.tryBlock, node.catchClause?.block, node.finallyBlock]) {
      if (block) context.explore(() => lowerStatement(context, block));
    }
  }
}

function lowerBlock(context: Context, statements: readonly ts.Statement[]): void {
  inBlock(context, () => {
    for (const statement of statements) lowerStatement(context, statement);
  });
}

/** An expression whose value is not used, so that `ready && go()` needs none. */
export function lowerEffects(context: Context, expression: ts.Expression): void {
  const after = context.builder.newBlock();
  if (ts.isConditionalExpression(expression)) {
    lowerBranches(
      context,
      expression.condition,
      () => lowerEffects(context, expression.whenTrue),
      () => lowerEffects(context, expression.whenFalse),
    );
  } else {
    decide(context, expression, after, after);
    context.builder.enter(after);
  }
}

export function lowerReturn(context: Context, result: ts.Expression | undefined, at: ts.Node): void {
  const { returns, isResultUnused } = context.frame;
  if (result && isResultUnused) lowerEffects(context, result);
  endArm(context, returns, result && !isResultUnused ? evaluate(context, result) : UNDEFINED, at);
}

function lowerIf(context: Context, { expression, thenStatement, elseStatement }: ts.IfStatement): void {
  lowerBranches(
    context,
    expression,
    () => lowerStatement(context, thenStatement),
    () => elseStatement && lowerStatement(context, elseStatement),
  );
}

function lowerBranches(context: Context, condition: ts.Expression, ifTrue: () => void, ifFalse: () => void): void {
  const { builder } = context;
  const yes = builder.newBlock();
  const no = builder.newBlock();
  const after = builder.newBlock();
  decide(context, condition, yes, no);
  if (builder.enter(yes)) ifTrue();
  builder.jump(after);
  if (builder.enter(no)) ifFalse();
  builder.enter(after);
}

export function withJumpTarget(context: Context, target: JumpTarget, work: () => void): void {
  const { targets } = context.frame;
  targets.push(target);
  work();
  targets.pop();
}

function lowerSwitch(context: Context, { expression, caseBlock: { clauses } }: ts.SwitchStatement): void {
  const { builder } = context;
  const subject = evaluateArgument(context, expression);
  hoistFunctions(
    context,
    clauses.flatMap(({ statements }) => statements),
  );
  const bodies = clauses.map(() => builder.newBlock());
  const after = builder.newBlock();
  for (const [index, clause] of clauses.entries()) {
    if (!ts.isCaseClause(clause)) continue;
    const next = builder.newBlock();
    branchOrExplore(context, clause.expression, bodies[index], next, () =>
      compare(context, subject, "===", evaluateArgument(context, clause.expression), bodies[index], next),
    );
    builder.enter(next);
  }
  builder.jump(bodies[clauses.findIndex(ts.isDefaultClause)] ?? after);
  withJumpTarget(context, { labels: [], takesPlainBreak: true, breakTo: after }, () => {
    for (const [index, { statements }] of clauses.entries()) {
      builder.enter(bodies[index]);
      lowerBlock(context, statements);
    }
  });
  builder.enter(after);
}

function lowerLabelled(context: Context, { label, statement }: ts.LabeledStatement, outer: readonly string[]): void {
  const after = context.builder.newBlock();
  withJumpTarget(context, { labels: [label.text], takesPlainBreak: false, breakTo: after }, () =>
    lowerStatement(context, statement, [...outer, label.text]),
  );
  context.builder.enter(after);
}

function lowerJump(context: Context, node: ts.BreakOrContinueStatement): void {
  const label = node.label?.text;
  const isBreak = ts.isBreakStatement(node);
  const target = context.frame.targets.findLast(
    ({ labels, takesPlainBreak, continueTo }) =>
      (label ? labels.includes(label) : takesPlainBreak) && (isBreak || continueTo),
  );
  const block = isBreak ? target?.breakTo : target?.continueTo;
  context.builder.jump(block ?? context.fail(errors.unsupported("a jump out of a function", "use return"), node));
}
