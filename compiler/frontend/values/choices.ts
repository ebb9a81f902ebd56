// Values that are picked at run time from a known few: by an index, a key or a condition.
import type { ts } from "ts-morph";
import { type Block, constant, type Operand, use } from "../../ir/ir.js";
import { Abandoned, type Context } from "../context.js";
import { readContent } from "./cells.js";
import { choose } from "./merge.js";
import { optionalValue } from "./optionals.js";
import { gatherReferences } from "./references.js";
import { storedOperand, textChoice, textsOf } from "./strings.js";
import {
  type Content,
  identityOf,
  isKnown,
  type Keyed,
  POISON,
  type StoredType,
  storedTypeOf,
  type Value,
} from "./values.js";

const MAX_ARMS = 500;
/** A table may have this many times as many places as options. */
const MAX_SPARSENESS = 4;

export function mapOptions<From, To>({ selector, options }: Keyed<From>, map: (option: From) => To): Keyed<To> {
  return { selector, options: new Map([...options].map(([key, option]) => [key, map(option)])) };
}

export function keepOptions<Option>(
  keyed: Keyed<Option>,
  keep: (option: Option, key: number) => boolean,
): Keyed<Option> {
  const kept = [...keyed.options].filter(([key, option]) => keep(option, key));
  return kept.length === 0 || kept.length === keyed.options.size ? keyed : { ...keyed, options: new Map(kept) };
}

/** Leaves out the options that the tests on the way here have ruled out. */
export function possible<Option>(context: Context, keyed: Keyed<Option>): Keyed<Option> {
  const excluded = context.builder.excluded(keyed.selector);
  return excluded ? keepOptions(keyed, (_, key) => !excluded.has(key)) : keyed;
}

export function narrow(context: Context, value: Value): Value {
  if (value.kind !== "choice") return value;
  const left = possible(context, value);
  if (left === value) return value;
  const only = soleOption(left);
  if (only) return narrow(context, only);
  return value.isText ? { ...value, options: left.options } : (tryToGather(context, left) ?? value);
}

/** The few values that this one is known to be among. */
export function choiceOf(value: Value): Keyed<Value> | undefined {
  if (value.kind === "choice") return value.source ?? value;
  return value.kind === "dynamic" ? value.source : undefined;
}

export function soleOption<Option extends Content>({ options }: Keyed<Option>): Option | undefined {
  const [first, ...rest] = options.values();
  const identity = identityOf(first);
  return rest.every((option) => identityOf(option) === identity) ? first : undefined;
}

/** The type of variable that can hold any of them. */
export function commonType(contents: readonly Content[]): StoredType | undefined {
  const type = storedTypeOf(contents[0]);
  return contents.every((content) => storedTypeOf(content) === type) ? type : undefined;
}

/** The options side by side, and the position of the chosen one. Nothing if their keys lie too far apart. */
export function tableOf<Option>(
  context: Context,
  { selector, options }: Keyed<Option>,
): { readonly cells: readonly Option[]; readonly index: Operand } | undefined {
  const first = Math.min(...options.keys());
  const last = Math.max(...options.keys());
  if (last - first >= options.size * MAX_SPARSENESS || ![...options.keys()].every(Number.isInteger)) return undefined;
  const cells: Option[] = [];
  for (let key = first; key <= last; key++) cells.push(options.get(key) ?? cells[cells.length - 1]);
  return { cells, index: use(first === 0 ? selector : context.compute("subtract", use(selector), constant(first))) };
}

/** The value of the chosen one. Numbers, booleans and strings take one load, and anything else stays a choice. */
export function gather(context: Context, keyed: Keyed<Content>, node: ts.Node): Value {
  return tryToGather(context, keyed) ?? branchOver(context, keyed, node, (it) => readContent(context, it), identityOf);
}

function tryToGather(context: Context, keyed: Keyed<Content>): Value | undefined {
  const contents = [...keyed.options.values()];
  if (contents.some(({ kind }) => kind === "poison")) return POISON;
  const only = soleOption(keyed);
  if (only) return readContent(context, only);
  if (contents.some((it) => it.kind === "stored" && it.flag)) return tryToGatherOptional(context, keyed);
  const values = (): Keyed<Value> => mapOptions(keyed, (content) => readContent(context, content));
  const type = commonType(contents);
  if (!type) return gatherReferences(context, keyed) ?? { kind: "choice", ...values() };

  const table = tableOf(context, keyed);
  if (!table) return undefined;
  const variable = context.load(
    table.cells.map((content) => storedOperand(context, content)),
    table.index,
  );
  const source = contents.every(isKnown) ? values() : undefined;
  if (type !== "string") return { kind: "dynamic", type, variable, source };
  return { ...textChoice(context, variable, contents.flatMap(textsOf)), source };
}

/** The flags are one table, and the values another. */
function tryToGatherOptional(context: Context, keyed: Keyed<Content>): Value | undefined {
  const values = mapOptions(keyed, (it): Content => (it.kind === "stored" ? { ...it, flag: undefined } : it));
  if (!commonType([...values.options.values()])) return undefined;
  const flags = tableOf(
    context,
    mapOptions(keyed, (it) => (it.kind === "stored" && it.flag ? use(it.flag) : constant(1))),
  );
  if (!flags) return undefined;
  const flag = context.load(flags.cells, flags.index);
  const present = tryToGather(context, values);
  return present && optionalValue(context, flag, present);
}

/**
 * Branches once for each class of options. Gives a function for each path that starts it and says which
 * option stands for its class.
 */
function split<Option>(
  context: Context,
  keyed: Keyed<Option>,
  classify: (option: Option) => unknown,
): (readonly [Block, () => Option])[] {
  const { builder } = context;
  const { selector, options } = possible(context, keyed);
  const ways = new Map<unknown, { readonly block: Block; readonly option: Option; readonly keys: Set<number> }>();
  const runs: { readonly block: Block; readonly from: number }[] = [];
  for (const [key, option] of [...options].sort(([a], [b]) => a - b)) {
    const group = classify(option);
    const way = ways.get(group) ?? { block: builder.newBlock(), option, keys: new Set() };
    ways.set(group, way);
    way.keys.add(key);
    if (runs.at(-1)?.block !== way.block) runs.push({ block: way.block, from: key });
  }
  if (ways.size > MAX_ARMS) throw context.tooLarge(`${MAX_ARMS} ways for one choice`);
  context.handle(options.size * ways.size);

  const search = (low: number, high: number): void => {
    if (low === high) {
      builder.jump(runs[low].block);
      return;
    }
    const middle = Math.ceil((low + high) / 2);
    const below = builder.newBlock();
    const above = builder.newBlock();
    builder.branch(use(selector), "<", constant(runs[middle].from), below, above);
    if (builder.enter(below)) search(low, middle - 1);
    if (builder.enter(above)) search(middle, high);
  };
  search(0, runs.length - 1);
  return [...ways.values()].map(({ block, option, keys }) => {
    const start = (): Option => {
      builder.exclude(
        selector,
        [...options.keys()].filter((key) => !keys.has(key)),
      );
      return option;
    };
    return [block, start];
  });
}

/** Lowers `test`, which jumps away, once for each class of options. */
export function branchOnOptions(
  context: Context,
  keyed: Keyed<Value>,
  test: (option: Value) => void,
  classify: (option: Value) => unknown,
): void {
  const { builder } = context;
  const failed = builder.newBlock();
  for (const [block, start] of split(context, keyed, classify)) {
    if (!builder.enter(block)) continue;
    context.orElse(undefined, () => test(start()));
    builder.jump(failed);
  }
  // After an error every option stays possible, so that the errors of each are found further on.
  if (builder.enter(failed)) throw new Abandoned();
}

/** Lowers `work` once for each class of options, and joins the results. */
export function branchOver<Option>(
  context: Context,
  keyed: Keyed<Option>,
  node: ts.Node,
  work: (option: Option) => Value,
  classify: (option: Option) => unknown,
): Value {
  const ways = split(context, keyed, classify).map(
    ([block, start]) => [block, () => context.attempt(node, POISON, () => work(start()))] as const,
  );
  return choose(context, node, ways);
}
