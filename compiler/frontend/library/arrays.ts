// `Array` and the methods of arrays. A length is a constant, so each method is unrolled.
import { ts } from "ts-morph";
import { errors } from "../../diagnostics/catalogue.js";
import type { Problem } from "../../diagnostics/diagnostic.js";
import { type Block, constant, use } from "../../ir/ir.js";
import { invoke } from "../constructs/calls.js";
import { branchOnTruth, branchOrExplore, compare } from "../constructs/conditions.js";
import { readMember } from "../constructs/members.js";
import { itemAt, itemsOf, lengthOf, MAX_ITEMS, member } from "../constructs/structures.js";
import type { Arm, Context } from "../context.js";
import { wrapped } from "../source/syntax.js";
import { arithmetic, round } from "../values/arithmetic.js";
import { newList, readCell, writeCell } from "../values/cells.js";
import { choose, endArm, merge } from "../values/merge.js";
import {
  type Argument,
  type Arguments,
  type Builtin,
  booleanValue,
  fixedCell,
  HOLE,
  type List,
  leavesOf,
  numberValue,
  type Scalar,
  UNDEFINED,
  type Value,
} from "../values/values.js";

const RESIZING: readonly string[] = ["push", "pop", "shift", "unshift", "splice"];
const FILTERING: Problem = {
  ...errors.allocation("an array's filter()"),
  hint: "test each item in a for...of, or use find(); only `filter(...).length` needs no new array",
};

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

/** An iterator can be used only once and is no array, so it must be taken apart where it is made. */
function requireIteration(context: Context, call: ts.Node): void {
  const user = wrapped(call).parent;
  const isArrayFrom = ts.isCallExpression(user) && user.expression.getText() === "Array.from";
  if (ts.isForOfStatement(user) || ts.isSpreadElement(user) || isArrayFrom) return;
  context.fail(
    errors.unsupported("an iterator that is kept", "put it in a for...of, or spread it into an array"),
    call,
  );
}

function itemFromEitherEnd(context: Context, list: List, given: Argument): Value {
  const { builder } = context;
  const { node } = given;
  const { length } = list.cells;
  const index = round(context, node, "trunc", context.scalar(given));
  const operand = context.operand(index);
  const [notBelow, notNegative, fromEnd, fromStart, outside] = Array.from({ length: 5 }, () => builder.newBlock());
  builder.branch(operand, "<", constant(-length), outside, notBelow);
  if (builder.enter(notBelow)) builder.branch(operand, "<", constant(0), fromEnd, notNegative);
  if (builder.enter(notNegative)) builder.branch(operand, "<", constant(length), fromStart, outside);
  const read = (value: Scalar): Value => readMember(context, { subject: { value: list, node }, key: { value, node } });
  return choose(context, node, [
    [fromEnd, () => read(arithmetic(context, node, "+", index, numberValue(length)))],
    [fromStart, () => read(index)],
    [outside, () => UNDEFINED],
  ]);
}

/** One end of a slice, if it is given. */
function boundOf(context: Context, bound: Argument): number | undefined {
  if (bound.value.kind === "undefined") return undefined;
  const operand = context.operand(context.scalar(bound));
  if (operand.kind === "constant") return operand.value;
  return context.fail(errors.allocation("a slice whose ends are not constant"), bound.node);
}

/** Nothing else can know of an array that has no name yet, so the compiler may set its items itself. */
function changeInPlace(list: List, change: () => void): List {
  const { owner } = list;
  owner.isUnderConstruction = owner.name === undefined;
  change();
  owner.isUnderConstruction = false;
  return list;
}

/** Exchanges only neighbours, which keeps equal items in their order as JavaScript does. */
function sort(context: Context, list: List, args: Arguments): List {
  const { builder } = context;
  const { cells } = list;
  const node = args.site;
  if (args.at(0).value.kind === "undefined")
    context.fail(errors.unsupported("sorting as text", "pass a comparison, as in `sort((a, b) => a - b)`"), node);
  return changeInPlace(list, () => {
    for (let end = cells.length - 1; end > 0; end--) {
      for (let index = 0; index < end && builder.reachable; index++) {
        const first = readCell(context, cells[index]);
        const second = readCell(context, cells[index + 1]);
        const order = context.scalar({ value: callBack(context, args.at(0), node, [second, first]), node });
        builder.when(context.operand(order), "<", constant(0), () => {
          writeCell(context, cells[index], { value: second, node });
          writeCell(context, cells[index + 1], { value: first, node });
        });
      }
    }
  });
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
  const { cells } = list;
  const item = (index: number): Value => readCell(context, cells[index]);
  const items = (): Value[] => cells.map((_, index) => item(index));
  const visit = (args: Arguments, index: number, value: Value, isResultUnused?: boolean): Value =>
    callBack(context, args.at(0), args.site, [value, numberValue(index), list], isResultUnused);
  const iterator =
    (make: (site: ts.Node) => Value): Builtin =>
    ({ site }): Value => {
      requireIteration(context, site);
      return make(site);
    };
  const forwards = [...cells.keys()];
  const backwards = forwards.toReversed();

  type Test = (args: Arguments, index: number, value: Value, hit: Block, miss: Block) => void;
  const passes: Test = (args, index, value, hit, miss) => branchOnTruth(context, visit(args, index, value), hit, miss);
  const fails: Test = (args, index, value, hit, miss) => passes(args, index, value, miss, hit);
  const equals: Test = (args, _, value, hit, miss) =>
    compare(context, { value, node: args.site }, "===", args.at(0), hit, miss);

  const search =
    (
      test: Test,
      found: (index: number, value: Value) => Value,
      otherwise: Value,
      order: readonly number[] = forwards,
    ): Builtin =>
    (args): Value => {
      const { builder } = context;
      const arms: Arm[] = [];
      for (const index of order) {
        if (!builder.reachable) break;
        const value = item(index);
        const hit = builder.newBlock();
        const miss = builder.newBlock();
        branchOrExplore(context, args.site, hit, miss, () => test(args, index, value, hit, miss));
        if (builder.enter(hit)) endArm(context, arms, found(index, value), args.site);
        builder.enter(miss);
      }
      endArm(context, arms, otherwise, args.site);
      return merge(context, arms);
    };

  return {
    fill: (args) =>
      changeInPlace(list, () => {
        for (const cell of cells) writeCell(context, cell, args.at(0));
      }),
    reverse: ({ site }) =>
      changeInPlace(list, () => {
        for (const [index, value] of items().reverse().entries())
          writeCell(context, cells[index], { value, node: site });
      }),
    toReversed: ({ site }) => newList(context, site, items().reverse()),
    sort: (args) => sort(context, list, args),
    toSorted: (args) => sort(context, newList(context, args.site, items()), args),
    slice: (args) =>
      newList(context, args.site, items().slice(boundOf(context, args.at(0)), boundOf(context, args.at(1)))),
    concat({ all, site }): Value {
      const isArray = ({ value }: Argument): boolean => leavesOf(value).some(({ kind }) => kind === "list");
      return newList(context, site, [
        ...items(),
        ...all.flatMap((it) => (isArray(it) ? itemsOf(context, it) : [it.value])),
      ]);
    },
    at: (args) => itemFromEitherEnd(context, list, args.at(0)),
    keys: iterator((site) => newList(context, site, forwards.map(numberValue))),
    values: iterator(() => list),
    entries: iterator(() => ({ ...list, isEntries: true })),
    forEach(args): Value {
      for (const index of cells.keys()) visit(args, index, item(index), true);
      return UNDEFINED;
    },
    map: (args) =>
      newList(
        context,
        args.site,
        cells.map((_, index) => visit(args, index, item(index))),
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
    filter(args): Value {
      const user = wrapped(args.site).parent;
      if (!ts.isPropertyAccessExpression(user) || user.name.text !== "length") context.fail(FILTERING, args.site);
      const { builder } = context;
      const count = context.compute("set", constant(0));
      for (const index of forwards) {
        const hit = builder.newBlock();
        const miss = builder.newBlock();
        branchOrExplore(context, args.site, hit, miss, () => passes(args, index, item(index), hit, miss));
        if (builder.enter(hit)) context.store(count, use(context.compute("add", use(count), constant(1))));
        builder.enter(miss);
      }
      return { kind: "record", fields: new Map([["length", fixedCell(context.read(use(count)))]]) };
    },
    some: search(passes, () => booleanValue(true), booleanValue(false)),
    every: search(fails, () => booleanValue(false), booleanValue(true)),
    includes: search(equals, () => booleanValue(true), booleanValue(false)),
    indexOf: search(equals, numberValue, numberValue(-1)),
    lastIndexOf: search(equals, numberValue, numberValue(-1), backwards),
    findIndex: search(passes, numberValue, numberValue(-1)),
    findLastIndex: search(passes, numberValue, numberValue(-1), backwards),
    find: search(passes, (_, value) => value, UNDEFINED),
    findLast: search(passes, (_, value) => value, UNDEFINED, backwards),
  };
}
