// `Array` and the methods of arrays. A length is a constant, so each method is unrolled.
import type { ts } from "ts-morph";
import { errors } from "../../diagnostics/catalogue.js";
import type { Block } from "../../ir/ir.js";
import { invoke } from "../constructs/calls.js";
import { branchOnTruth, branchOrExplore, compare } from "../constructs/conditions.js";
import { itemAt, lengthOf, MAX_ITEMS, member } from "../constructs/structures.js";
import type { Arm, Context } from "../context.js";
import { newList, readCell, writeCell } from "../values/cells.js";
import { endArm, merge } from "../values/merge.js";
import {
  type Argument,
  type Arguments,
  type Builtin,
  booleanValue,
  HOLE,
  type List,
  numberValue,
  UNDEFINED,
  type Value,
} from "../values/values.js";

const RESIZING: readonly string[] = ["push", "pop", "shift", "unshift", "splice", "filter"];

function checkedLength(context: Context, length: Argument): number {
  const operand = context.operand(context.scalar(length));
  if (operand.kind !== "constant") return context.fail(errors.allocation("a length that is not constant"), length.node);
  if (!Number.isInteger(operand.value)) return context.fail(errors.notWhole("a length"), length.node);
  if (operand.value >= 0 && operand.value <= MAX_ITEMS) return operand.value;
  return context.fail(errors.outOfRange("the length", operand.value, 0, MAX_ITEMS), length.node);
}

export function createArray(context: Context): Value {
  const make = (args: Arguments): Value =>
    newList(context, args.site, new Array<Value>(checkedLength(context, args.at(0))).fill(HOLE));

  const from = (args: Arguments): Value => {
    const source = args.at(0);
    const map = args.at(1);
    const isShape = source.value.kind === "record";
    const length = isShape
      ? checkedLength(context, { ...source, value: member(context, source, "length", source.node) })
      : lengthOf(context, source);
    const items = Array.from({ length }, (_, index): Value => {
      const item = isShape ? member(context, source, String(index), source.node) : itemAt(context, source, index);
      return map.value.kind === "undefined" ? item : callBack(context, map, args.site, [item, numberValue(index)]);
    });
    return newList(context, args.site, items);
  };
  return { kind: "builtin", call: make, statics: { from } };
}

function callBack(
  context: Context,
  callback: Argument,
  site: ts.Node,
  values: readonly Value[],
  isResultUnused?: boolean,
): Value {
  const args = values.map((value) => ({ value, node: site }));
  return invoke(context, callback, args, site, isResultUnused);
}

export function arrayMethod(context: Context, list: List, name: string, at: ts.Node): Value {
  if (RESIZING.includes(name)) return context.fail(errors.allocation(`an array's ${name}()`), at);
  const table = methodsOf(context, list);
  if (!Object.hasOwn(table, name)) return context.fail(errors.unsupported(`an array's ${name}`, "use for...of"), at);
  // JavaScript's methods skip the items that were never set.
  if (name !== "fill" && list.cells.some(({ content }) => content === HOLE)) context.fail(errors.emptyItems(), at);
  return { kind: "builtin", call: table[name] };
}

function methodsOf(context: Context, list: List): Readonly<Record<string, Builtin>> {
  const { cells, owner } = list;
  const item = (index: number): Value => readCell(context, cells[index]);
  const visit = (args: Arguments, index: number, isResultUnused?: boolean): Value =>
    callBack(context, args.at(0), args.site, [item(index), numberValue(index), list], isResultUnused);

  type Test = (args: Arguments, index: number, hit: Block, miss: Block) => void;
  const passes: Test = (args, index, hit, miss) => branchOnTruth(context, visit(args, index), hit, miss);
  const fails: Test = (args, index, hit, miss) => passes(args, index, miss, hit);
  const equals: Test = (args, index, hit, miss) =>
    compare(context, { value: item(index), node: args.site }, "===", args.at(0), hit, miss);

  const search =
    (test: Test, found: (index: number) => Value, otherwise: Value): Builtin =>
    (args): Value => {
      const { builder } = context;
      const arms: Arm[] = [];
      for (let index = 0; index < cells.length && builder.reachable; index++) {
        const hit = builder.newBlock();
        const miss = builder.newBlock();
        branchOrExplore(context, args.site, hit, miss, () => test(args, index, hit, miss));
        if (builder.enter(hit)) endArm(context, arms, found(index), args.site);
        builder.enter(miss);
      }
      endArm(context, arms, otherwise, args.site);
      return merge(context, arms);
    };

  return {
    fill(args): Value {
      // Nothing else can know of an array that has no name yet.
      owner.isUnderConstruction = owner.name === undefined;
      for (const cell of cells) writeCell(context, cell, args.at(0));
      owner.isUnderConstruction = false;
      return list;
    },
    forEach(args): Value {
      for (const index of cells.keys()) visit(args, index, true);
      return UNDEFINED;
    },
    map: (args) =>
      newList(
        context,
        args.site,
        cells.map((_, index) => visit(args, index)),
      ),
    reduce(args): Value {
      const hasFirst = args.all.length > 1;
      if (!hasFirst && cells.length === 0) {
        context.fail(errors.unsupported("reduce() of an empty array", "give it a first value"), args.site);
      }
      let total = hasFirst ? args.at(1).value : item(0);
      for (let index = hasFirst ? 0 : 1; index < cells.length; index++) {
        total = callBack(context, args.at(0), args.site, [total, item(index), numberValue(index), list]);
      }
      return total;
    },
    some: search(passes, () => booleanValue(true), booleanValue(false)),
    every: search(fails, () => booleanValue(false), booleanValue(true)),
    includes: search(equals, () => booleanValue(true), booleanValue(false)),
    indexOf: search(equals, numberValue, numberValue(-1)),
    findIndex: search(passes, numberValue, numberValue(-1)),
  };
}
