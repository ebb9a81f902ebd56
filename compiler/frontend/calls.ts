// Every call is inlined, with the function's parameters bound to what is known of the arguments.
import { ts } from "ts-morph";
import { errors } from "../diagnostics/catalogue.js";
import type { Arm, Context, Frame } from "./context.js";
import { bindWithDefault } from "./declarations.js";
import { merge } from "./merge.js";
import { evaluateRounded } from "./operators.js";
import { lowerReturn, lowerStatement } from "./statements.js";
import { evaluateList } from "./structures.js";
import { alternativesOf } from "./syntax.js";
import { type Argument, Arguments, type Closure, isScalar, POISON, Scope, UNDEFINED, type Value } from "./values.js";

/** A function may call itself where constants end the recursion within this depth. */
const MAX_CALL_DEPTH = 64;

/** Unwinds to the outermost call of a function that recurses without end, so that it is reported once. */
class Runaway extends Error {
  constructor(readonly outermost: Frame) {
    super();
  }
}

export function call(context: Context, callee: Argument, node: ts.CallExpression): Value {
  const rounding = callee.value.kind === "builtin" ? callee.value.call.rounding : undefined;
  const rounded = rounding && node.arguments.length === 1 && evaluateRounded(context, node.arguments[0], rounding);
  return invoke(
    context,
    callee,
    rounded ? [rounded] : evaluateList(context, node.arguments),
    node,
    isUnused(context, node),
  );
}

function isUnused(context: Context, node: ts.Node): boolean {
  const { parent } = node;
  if (ts.isExpressionStatement(parent) || ts.isVoidExpression(parent)) return true;
  if (ts.isReturnStatement(parent) || ts.isArrowFunction(parent)) return context.frame.isResultUnused === true;
  const passesItOn =
    ts.isParenthesizedExpression(parent) ||
    (ts.isConditionalExpression(parent) && parent.condition !== node) ||
    (ts.isBinaryExpression(parent) && parent.right === node && ["&&", "||"].includes(parent.operatorToken.getText()));
  return passesItOn && isUnused(context, parent);
}

export function invoke(
  context: Context,
  callee: Argument,
  args: readonly Argument[],
  site: ts.Node,
  isResultUnused: boolean = false,
): Value {
  const { value } = callee;
  if (!context.builder.reachable) return POISON;
  if (value.kind === "closure") return inline(context, value, new Arguments(args, site), isResultUnused);
  if (value.kind !== "builtin") return context.reject(callee, (found) => errors.wrongKind("a function", found));
  return value.call(new Arguments(args, site)) ?? UNDEFINED;
}

function inline(context: Context, { node, scope }: Closure, args: Arguments, isResultUnused: boolean): Value {
  const { builder, frames } = context;
  if (frames.length > MAX_CALL_DEPTH) refuseDepth(context);
  const frame: Frame = { callee: node, site: args.site, isResultUnused, returns: [], targets: [] };
  frames.push(frame);
  try {
    context.inScope(new Scope(scope), () => {
      bindParameters(context, node.parameters, args);
      const body = node.body ?? context.fail(errors.unsupported("a function with no body", "give it one"), node);
      if (ts.isBlock(body)) lowerStatement(context, body);
      lowerReturn(context, ts.isBlock(body) ? undefined : body, node);
    });
  } catch (error) {
    if (!(error instanceof Runaway) || error.outermost !== frame) throw error;
    builder.resume(builder.newBlock());
    return POISON;
  } finally {
    frames.pop();
  }
  return merge(context, withoutImpossibleEnds(context, frame));
}

function bindParameters(context: Context, parameters: readonly ts.ParameterDeclaration[], args: Arguments): void {
  // A parameter named `this` is only a type.
  for (const [index, parameter] of parameters.filter(({ name }) => name.getText() !== "this").entries()) {
    const rest: Value = { kind: "list", items: args.all.slice(index).map(({ value }) => value) };
    bindWithDefault(context, parameter, parameter.dotDotDotToken ? { value: rest, node: args.site } : args.at(index));
  }
}

/**
 * After a switch that covers every member of an enum, the end of the function or a `return` of the type `never` looks
 * reachable here, while the type checker knows better. Its word is taken, and such a way gets a value that fits.
 */
function withoutImpossibleEnds(context: Context, { callee, returns }: Frame): Frame["returns"] {
  if (!callee || returns.length <= 1) return returns;
  const { checker } = context.sources;
  const signature = checker.getSignatureFromDeclaration(callee);
  const type = signature && checker.getReturnTypeOfSignature(signature);
  const canBeUndefined = ts.TypeFlags.VoidLike | ts.TypeFlags.Unknown | ts.TypeFlags.Any;
  const mayEnd = !type || alternativesOf(type).some(({ flags }) => flags & canBeUndefined);
  const isImpossible = ({ node, value }: Arm): boolean => {
    if (!ts.isReturnStatement(node)) return value.kind === "undefined" && !mayEnd;
    return (
      node.expression !== undefined && (checker.getTypeAtLocation(node.expression).flags & ts.TypeFlags.Never) !== 0
    );
  };
  const first = returns.find((arm) => !isImpossible(arm))?.value;
  if (!first) return returns;
  const fits = (value: Value): boolean => isScalar(value) && isScalar(first) && value.type === first.type;
  const stand: Value = first.kind === "dynamic" ? { kind: "constant", type: first.type, value: 0, exact: 0 } : first;
  return returns.map((arm) => (isImpossible(arm) && !fits(arm.value) ? { ...arm, value: stand } : arm));
}

function refuseDepth(context: Context): never {
  const { frames } = context;
  const outermost = frames.find(
    (frame, index) => frames.findLastIndex(({ callee }) => callee === frame.callee) > index,
  );
  const again = frames.find((frame) => frame !== outermost && frame.callee === outermost?.callee);
  if (!outermost?.callee || !again?.site) throw context.tooLarge(`${MAX_CALL_DEPTH} calls, one inside another`);
  context.report(errors.recursion(ts.getNameOfDeclaration(outermost.callee)?.getText() ?? "this function"), again.site);
  throw new Runaway(outermost);
}
