// Where several paths through the code meet, each with a value.
import type { ts } from "ts-morph";
import { errors } from "../../diagnostics/catalogue.js";
import { type Block, constant, type Operand, use } from "../../ir/ir.js";
import type { Arm, Context } from "../context.js";
import { choiceOf, commonType } from "./choices.js";
import { storedOperand, textChoice, textsOf } from "./strings.js";
import { identityOf, isScalar, POISON, type StoredType, type Value } from "./values.js";

/** The keys of a choice inside another are renumbered, unless they lie further apart than this. */
const MAX_KEY_SPAN = 1000;

/** A phi node: the value where the arms meet, and what each arm must store for it. */
interface Phi {
  readonly value: Value;
  readonly store?: (arm: Arm) => void;
}

/** Ends the present path with a value, if it can be reached. */
export function endArm(context: Context, arms: Arm[], value: Value, node: ts.Node): void {
  const block = context.builder.suspend();
  if (block) arms.push({ block, value, node });
}

/** Lowers each path that something leads to, and joins them. */
export function choose(context: Context, node: ts.Node, ways: readonly (readonly [Block, () => Value])[]): Value {
  const arms: Arm[] = [];
  for (const [block, lower] of ways) if (context.builder.enter(block)) endArm(context, arms, lower(), node);
  return merge(context, arms);
}

/** The value stays known if every arm gives the same one. Otherwise each stores its own, or the key to it. */
export function merge(context: Context, arms: readonly Arm[]): Value {
  const { builder } = context;
  if (arms.length <= 1) {
    builder.resume(arms.at(0)?.block);
    return arms.at(0)?.value ?? POISON;
  }
  const { value, store } = phiOf(context, arms);
  const join = builder.newBlock();
  for (const arm of arms) {
    builder.resume(arm.block);
    if (store) context.attempt(arm.node, undefined, () => store(arm));
    builder.jump(join);
  }
  builder.enter(join);
  return value;
}

function phiOf(context: Context, arms: readonly Arm[]): Phi {
  const values = arms.map(({ value }) => value);
  const [first] = values;
  if (values.some(({ kind }) => kind === "poison")) return { value: POISON };
  if (values.every((value) => identityOf(value) === identityOf(first))) return { value: first };
  const type = commonType(values);
  if (type) return inOneVariable(context, values, type);
  const mixed = values.every(isScalar) && arms.find(({ value }) => !commonType([first, value]));
  if (!mixed) return asChoice(context, values);
  context.report(errors.mixedTypes(), mixed.node);
  return { value: POISON };
}

function inOneVariable(context: Context, values: readonly Value[], type: StoredType): Phi {
  const variable = context.newVariable();
  const store = ({ value }: Arm): void => context.store(variable, storedOperand(context, value));
  if (type === "string") return { value: textChoice(context, variable, values.flatMap(textsOf)), store };
  const candidates = values.flatMap((value) => [...(choiceOf(value)?.options.values() ?? [value])]);
  const constants = candidates.filter((it) => it.kind === "constant");
  context.handle(candidates.length);
  const options = new Map(constants.map((it) => [it.value, it]));
  const source = constants.length === candidates.length ? { selector: variable, options } : undefined;
  return { value: { kind: "dynamic", type, variable, source }, store };
}

function asChoice(context: Context, values: readonly Value[]): Phi {
  const selector = context.newVariable();
  const options = new Map<number, Value>();
  const keys = new Map<unknown, () => Operand>();
  let next = 0;
  for (const value of values) {
    if (keys.has(identityOf(value))) continue;
    const start = next;
    const inner = value.kind === "choice" && !value.isText ? [...value.options.keys()] : [];
    const low = Math.min(...inner);
    const high = Math.max(...inner);
    if (value.kind === "choice" && inner.length > 0 && start + high - low < MAX_KEY_SPAN) {
      for (const [key, option] of value.options) options.set(key - low + start, option);
      keys.set(value, () => use(context.compute("add", use(value.selector), constant(start - low))));
      next += high - low + 1;
    } else {
      options.set(next++, value);
      keys.set(identityOf(value), () => constant(start));
    }
  }
  context.handle(options.size);
  const store = ({ value }: Arm): void => context.store(selector, keys.get(identityOf(value))?.() ?? constant(0));
  return { value: { kind: "choice", selector, options }, store };
}
