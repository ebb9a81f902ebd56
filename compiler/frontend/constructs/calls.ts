// Every call is inlined, with the function's parameters bound to what is known of the arguments.

import { ts } from "ts-morph";
import { errors } from "../../diagnostics/catalogue.js";
import { uncheckedUndefined } from "../analysis/unchecked-undefined.js";
import { Abandoned, type Arm, type Context, type Frame, type Sequencing } from "../context.js";
import { addStop, inBlock, reopenWatches } from "../debug-info/watches.js";
import { mayBeUndefined } from "../source/syntax.js";
import { newList } from "../values/cells.js";
import { branchOver, choiceOf, commonType, narrow, possible, soleOption } from "../values/choices.js";
import { merge } from "../values/merge.js";
import {
  type Argument,
  Arguments,
  type Builtin,
  type Closure,
  identityOf,
  type Keyed,
  POISON,
  type Receiver,
  Scope,
  UNDEFINED,
  type Value,
} from "../values/values.js";
import { AS_TASK, isAsync, sequencingOf } from "./async.js";
import { bindWithDefault } from "./declarations.js";
import { lowerReturn, lowerStatement } from "./statements.js";
import { evaluateList } from "./structures.js";

/** A function may call itself where constants end the recursion within this depth. */
const MAX_CALL_DEPTH = 64;

/** What the caller does with a call. */
type Usage = Pick<Frame, "isResultUnused" | "sequencing">;

/** Unwinds to the outermost call of a function that recurses without end, so that it is reported once. */
class EndlessRecursion extends Error {
  constructor(readonly outermost: Frame) {
    super();
  }
}

/** Unwinds a function of the API that has refused an argument which is one of a known few. */
class NeedsSpecialisation extends Error {
  constructor(
    readonly args: Arguments,
    readonly choice: Keyed<Value>,
  ) {
    super();
  }
}

export function call(context: Context, callee: Argument, node: ts.CallExpression, receiver: Value): Value {
  const { frame, builder } = context;
  const args = evaluateList(context, node.arguments);
  const { clock } = builder;
  const sequencing = (): Sequencing => sequencingOf(context, frame, node);
  try {
    return invoke(context, callee, args, node, isUnused(context, node), receiver, sequencing);
  } catch (error) {
    if (error instanceof Abandoned && builder.clock === clock) exploreCallbacks(context, args, node);
    throw error;
  }
}

/** Finds the errors in the functions that are written in a call which was refused. */
function exploreCallbacks(context: Context, args: readonly Argument[], site: ts.Node): void {
  for (const { value, node } of args) {
    if (value.kind === "closure" && value.node === node) exploreCall(context, value, [], site, POISON);
  }
}

/** Any argument that is not given is unknown. */
function exploreCall(
  context: Context,
  closure: Closure,
  args: readonly Argument[],
  site: ts.Node,
  receiver: Value,
): void {
  const unknown = closure.node.parameters.slice(args.length).map((): Argument => ({ value: POISON, node: site }));
  const given = new Arguments([...args, ...unknown], site);
  context.explore(() =>
    inline(
      context,
      closure,
      given,
      { isResultUnused: true, sequencing: AS_TASK },
      { value: receiver, home: closure.home },
    ),
  );
}

function isUnused(context: Context, node: ts.Node): boolean {
  const { parent } = node;
  if (ts.isExpressionStatement(parent) || ts.isVoidExpression(parent)) return true;
  if (ts.isReturnStatement(parent) || ts.isArrowFunction(parent)) return context.frame.isResultUnused === true;
  const passesItOn =
    ts.isParenthesizedExpression(parent) ||
    ts.isAwaitExpression(parent) ||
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
  receiver: Value = UNDEFINED,
  sequencing?: () => Sequencing,
): Value {
  if (!context.builder.reachable) return POISON;
  const value = narrow(context, callee.value);
  const given = new Arguments(args, site);
  if (value.kind === "closure" && isAsync(value.node) && !(sequencing?.().isAwaited || sequencing?.().isLast)) {
    if (sequencing) context.report(errors.notAwaited(), site);
    else context.report(errors.asyncCallback(), callee.node);
    exploreCall(context, value, args, site, receiver);
    return POISON;
  }
  if (value.kind === "closure")
    return inline(context, value, given, { isResultUnused, sequencing }, { value: receiver, home: value.home });
  if (value.kind === "builtin") return callBuiltin(context, value.call, given);
  if (value.kind !== "choice")
    return context.reject({ ...callee, value }, (found) => errors.wrongKind("a function", found));
  const callOne = (option: Value): Value =>
    invoke(context, { ...callee, value: option }, args, site, isResultUnused, receiver, sequencing);
  return branchOver(context, value, site, callOne, identityOf);
}

/** If it refuses an argument before it has emitted anything, it is called for each value that the argument may have. */
function callBuiltin(context: Context, builtin: Builtin, args: Arguments): Value {
  const { builder, beforeFailure } = context;
  const { clock } = builder;
  context.beforeFailure = (node): void => {
    const choice = args.all.map((it) => it.node === node && choiceOf(it.value)).find(Boolean);
    if (choice && builder.clock === clock) throw new NeedsSpecialisation(args, choice);
  };
  let choice: Keyed<Value>;
  try {
    return context.referents.add(builtin(args) ?? UNDEFINED, args.site);
  } catch (error) {
    if (!(error instanceof NeedsSpecialisation) || error.args !== args) throw error;
    choice = error.choice;
  } finally {
    context.beforeFailure = beforeFailure;
  }
  const decided = ({ value, node }: Argument): Argument => {
    const among = choiceOf(value);
    const isDecided = among?.selector === choice.selector;
    return { value: (isDecided && soleOption(possible(context, among))) || value, node };
  };
  const callOne = (): Value => callBuiltin(context, builtin, new Arguments(args.all.map(decided), args.site));
  return branchOver(context, choice, args.site, callOne, identityOf);
}

/** `prologue` runs between the parameters and the body. */
export function inline(
  context: Context,
  closure: Closure,
  args: Arguments,
  usage: Usage,
  receiver: Receiver,
  prologue?: () => void,
): Value {
  const { node, scope } = closure;
  const { builder, visible } = context;
  const { origin, call } = builder;
  const lowerBody = (): void => {
    reopenWatches(context, closure);
    bindParameters(context, node.parameters, args);
    builder.call = { callee: node, site: origin && { ...origin, visible, call } };
    prologue?.();
    const body = node.body ?? context.fail(errors.unsupported("a function with no body", "give it one"), node);
    if (ts.isBlock(body)) lowerStatement(context, body);
    else addStop(context, body);
    lowerReturn(context, ts.isBlock(body) ? undefined : body, node);
  };
  try {
    return inFrame(context, node, args.site, usage, () =>
      context.inScope(ts.isArrowFunction(node) ? new Scope(scope) : new Scope(scope, receiver), lowerBody),
    );
  } finally {
    builder.call = call;
  }
}

/** Lowers a call's work, and joins the paths on which it returns. */
export function inFrame(
  context: Context,
  callee: Frame["callee"],
  site: ts.Node,
  usage: Usage,
  work: () => void,
): Value {
  const { builder, frames } = context;
  if (frames.length > MAX_CALL_DEPTH) refuseDepth(context);
  const frame: Frame = { ...usage, callee, site, returns: [], targets: [] };
  frames.push(frame);
  try {
    inBlock(context, work);
  } catch (error) {
    if (!(error instanceof EndlessRecursion) || error.outermost !== frame) throw error;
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
    const rest = parameter.dotDotDotToken && args.all.slice(index).map(({ value }) => value);
    bindWithDefault(
      context,
      parameter,
      rest ? { value: newList(context, parameter, rest), node: args.site } : args.at(index),
    );
  }
}

/**
 * After a switch that covers every member of an enum, the end of the function or a `return` of the type `never` looks
 * reachable here, while the type checker rules it out. Where the types are trusted, such a path gets a value that fits.
 */
function withoutImpossibleEnds(context: Context, { callee, site, returns }: Frame): Frame["returns"] {
  if (!callee || ts.isClassLike(callee) || returns.length <= 1) return returns;
  const { checker } = context.sources;
  const signature = checker.getSignatureFromDeclaration(callee);
  const declared = signature && checker.getReturnTypeOfSignature(signature);
  const type = declared && (checker.getAwaitedType(declared) ?? declared);
  const mayEnd = !type || mayBeUndefined(type);
  const isImpossible = ({ node, value }: Arm): boolean => {
    if (!ts.isReturnStatement(node)) return value.kind === "undefined" && !mayEnd;
    return (
      node.expression !== undefined && (checker.getTypeAtLocation(node.expression).flags & ts.TypeFlags.Never) !== 0
    );
  };
  const first = returns.find((arm) => !isImpossible(arm))?.value;
  if (!first) return returns;
  const fits = (value: Value): boolean => commonType([first, value]) !== undefined;
  const stand: Value = first.kind === "dynamic" ? { kind: "constant", type: first.type, value: 0 } : first;
  return returns.map((arm) => {
    if (!isImpossible(arm) || fits(arm.value)) return arm;
    const missing = arm.value.kind === "undefined" ? uncheckedUndefined(context, site ?? callee) : undefined;
    return { ...arm, value: missing ?? stand };
  });
}

function refuseDepth(context: Context): never {
  const { frames } = context;
  const outermost = frames.find(
    (frame, index) => frames.findLastIndex(({ callee }) => callee === frame.callee) > index,
  );
  const again = frames.find((frame) => frame !== outermost && frame.callee === outermost?.callee);
  if (!outermost?.callee || !again?.site) throw context.tooLarge(`${MAX_CALL_DEPTH} calls, one inside another`);
  context.report(errors.recursion(ts.getNameOfDeclaration(outermost.callee)?.getText() ?? "this function"), again.site);
  throw new EndlessRecursion(outermost);
}
