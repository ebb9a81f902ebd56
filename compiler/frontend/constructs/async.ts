// An async function is inlined like any other. That is what JavaScript does too, as long as nothing else in the task can
// run while the function waits: when its call is awaited, or is the last thing that the task does.
import { ts } from "ts-morph";
import { errors } from "../../diagnostics/catalogue.js";
import type { Context, Frame, Sequencing } from "../context.js";
import { hasModifier, passedOn } from "../source/syntax.js";
import { leavesOf, type Value } from "../values/values.js";
import { evaluate } from "./expressions.js";
import { propertyOf } from "./members.js";
import { isInert } from "./statements.js";

export const AS_TASK = (): Sequencing => ({ isAwaited: false, isLast: true });

export const isAsync = (callee: Frame["callee"]): boolean =>
  callee !== undefined && hasModifier(callee, ts.ModifierFlags.Async);

export function sequencingOf(context: Context, frame: Frame, call: ts.CallExpression): Sequencing {
  const outer = frame.sequencing?.();
  const user = passedOn(call).parent;
  const isReturned = ts.isReturnStatement(user) || ts.isArrowFunction(user);
  const isAwaited = ts.isAwaitExpression(user) || (isReturned && (isAsync(frame.callee) || outer?.isAwaited === true));
  const ended = bodyEndedBy(call);
  const isLast = ended && ts.isSourceFile(ended) ? ended === context.sources.modules.at(-1) : ended && outer?.isLast;
  return { isAwaited, isLast: isLast === true };
}

/** The function or file that has nothing left to do after this expression. */
function bodyEndedBy(expression: ts.Node): ts.Node | undefined {
  const { parent } = passedOn(expression);
  if (ts.isAwaitExpression(parent) || ts.isVoidExpression(parent)) return bodyEndedBy(parent);
  if (ts.isReturnStatement(parent) || ts.isArrowFunction(parent)) return ts.findAncestor(parent, ts.isFunctionLike);
  return ts.isExpressionStatement(parent) ? bodyEndedAfter(parent) : undefined;
}

function bodyEndedAfter(statement: ts.Statement): ts.Node | undefined {
  const { parent } = statement;
  if (ts.isFunctionLike(parent)) return parent;
  if (ts.isIfStatement(parent)) return bodyEndedAfter(parent);
  if (!ts.isBlock(parent) && !ts.isSourceFile(parent) && !ts.isCaseClause(parent) && !ts.isDefaultClause(parent))
    return undefined;
  const next = parent.statements.slice(parent.statements.indexOf(statement) + 1).find((it) => !isInert(it));
  if (next && ts.isReturnStatement(next) && !next.expression) return ts.findAncestor(next, ts.isFunctionLike);
  if (ts.isSourceFile(parent)) return next ? undefined : parent;
  if (ts.isBlock(parent)) return next ? undefined : bodyEndedAfter(parent);
  const leavesSwitch = next ? ts.isBreakStatement(next) && !next.label : parent.parent.clauses.at(-1) === parent;
  return leavesSwitch ? bodyEndedAfter(parent.parent.parent) : undefined;
}

export function evaluateAwait(context: Context, node: ts.AwaitExpression): Value {
  // JavaScript runs the other imports while one waits.
  if (!ts.findAncestor(node, ts.isFunctionLike) && node.getSourceFile() !== context.sources.modules.at(-1)) {
    const hint = "export an async function, and await it in the main file";
    context.report(errors.unsupported("`await` at the top level of an imported file", hint), node);
  }
  const value = evaluate(context, node.expression);
  if (leavesOf(value).some((it) => it.kind === "record" && propertyOf(it, "then")))
    context.fail(errors.unsupported("awaiting an object with a `then`", "await a call of an async function"), node);
  return value;
}
