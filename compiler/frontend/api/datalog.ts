// The program's own datalog, and the name of the channel that each of its values belongs to.

import { ts } from "ts-morph";
import { MAX_INT } from "../../bytecode/machine.js";
import { errors } from "../../diagnostics/catalogue.js";
import { effect } from "../../ir/ir.js";
import type { Context } from "../context.js";
import { ownFieldsOf } from "../library/objects.js";
import { unwrap } from "../source/syntax.js";
import { type Argument, type Arguments, leavesOf, methods, type Value } from "../values/values.js";
import { constantIn, wordOperand } from "./arguments.js";
import { requireOnce } from "./command.js";
import type { Resources } from "./resources.js";

const textOf = (node: ts.Node): string => node.getText().replace(/\s+/g, " ");

export function createDatalog(context: Context, resources: Resources, args: Arguments): Value {
  requireOnce(context, "the datalog", args);
  if (resources.datalogSize !== undefined) context.fail(errors.secondDatalog(), args.site);
  resources.datalogSize = constantIn(context, args.at(0), "the datalog's size", 0, MAX_INT);

  const log = (argument: Argument, logged: string, channel: string | undefined): void => {
    const { builder } = context;
    const { origin } = builder;
    const operand = wordOperand(context, argument, "the logged value");
    builder.origin = origin && { ...origin, logged, channel };
    builder.emit(effect("log", [], [operand]));
    builder.origin = origin;
  };
  const addSample = (sample: Argument): void => {
    // Every field is read before the first is logged, as they would be for a call.
    for (const [key, value] of ownFieldsOf(context, sample)) {
      resources.sampleKeys.add(key);
      log({ value, node: sample.node }, key, key);
    }
  };
  const add = (given: Arguments): undefined => {
    const argument = given.at(0);
    if (leavesOf(argument.value).every(({ kind }) => kind === "record")) addSample(argument);
    else log(argument, textOf(argument.node), channelOf(context, argument));
  };
  return methods("the datalog", { add });
}

/** A number that is written out is a mark, and no reading, so it has no channel. */
function channelOf(context: Context, { value, node }: Argument): string | undefined {
  const text = textOf(node);
  if (!Number.isNaN(Number(text))) return undefined;
  if (!isPassedOn(context, node)) return text.replace(/\.get\(\)$/, "");
  const name = context.listedKeys.get(value) ?? (value.kind === "dynamic" ? value.variable.name : undefined);
  // The items of an array are as likely to be a batch of one reading.
  return name === undefined || name.endsWith("]") ? text : name;
}

/** A parameter or the item of a for...of stands for one value after another, whose own names say more. */
function isPassedOn({ sources }: Context, node: ts.Node): boolean {
  const name = ts.isExpression(node) ? unwrap(node) : node;
  const declared = ts.isIdentifier(name) ? sources.checker.getSymbolAtLocation(name)?.valueDeclaration : undefined;
  if (!declared) return false;
  const whole = ts.isBindingElement(declared) ? ts.walkUpBindingElementsAndPatterns(declared) : declared;
  return ts.isParameter(whole) || (ts.isVariableDeclaration(whole) && ts.isForOfStatement(whole.parent.parent));
}
