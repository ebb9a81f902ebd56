// An unchecked `undefined` is one that the types rule out, and that can still occur: any number passes for an enum, and
// narrowing overlooks what a function assigns. It is kept where the program tests for it. Elsewhere the type is trusted.
import { ts } from "ts-morph";
import { addTo } from "../../../common/add-to.js";
import { errors } from "../../diagnostics/catalogue.js";
import { readsOf, stepsOf, writesOf } from "../../ir/def-use.js";
import { type TaskCode, use, type Variable } from "../../ir/ir.js";
import type { Context } from "../context.js";
import { isWrapper, mayBeUndefined, unwrap } from "../source/syntax.js";
import { branchOver, commonType, gather, keepOptions, mapOptions } from "../values/choices.js";
import { storedOperand, textChoice } from "../values/strings.js";
import {
  identityOf,
  type Keyed,
  leavesOf,
  UNDEFINED,
  UNSET,
  uncheckedIn,
  uncheckedOf,
  type Value,
} from "../values/values.js";
import type { UncheckedUndefined } from "./mutability.js";

/** How one run of lowering has seen the program use each unchecked undefined. */
export class UncheckedUses {
  readonly raised: Set<UncheckedUndefined> = new Set();
  /** Those that a condition or a comparison could tell from a value. */
  readonly compared: Set<UncheckedUndefined> = new Set();
  /** Those that `??`, `?.`, a default or a comparison with undefined asks for. */
  readonly sought: Set<UncheckedUndefined> = new Set();
  /** The variables that are tested for undefined, which none can hold. */
  readonly tested: Set<Variable> = new Set();
  /** The variables that have a flag, which answers such a test in their place. */
  readonly flagged: Set<Variable> = new Set();
  /** The variables that hold a value whose missing case was dropped. */
  readonly dropped: { readonly variable: Variable; readonly unchecked: UncheckedUndefined; readonly node: ts.Node }[] =
    [];

  /** Trusts the types for those that nothing tests, or after an error for those only compared. Says if there were any. */
  settle(hasFailed: boolean): boolean {
    const unsought = [...this.raised].filter((unchecked) => !this.sought.has(unchecked));
    const unseen = unsought.filter((unchecked) => !this.compared.has(unchecked));
    const trusted = unseen.length === 0 && hasFailed ? unsought : unseen;
    for (const unchecked of trusted) unchecked.isTrusted = true;
    return trusted.length > 0;
  }
}

/** The undefined that this lookup or function gives if its types are wrong. Nothing once they are trusted. */
export function uncheckedUndefined(context: Context, node: ts.Node): Value | undefined {
  const site = context.siteOf(node);
  site.unchecked ??= { isTrusted: false, refusedAt: new Set() };
  if (site.unchecked.isTrusted) return undefined;
  context.uncheckedUses.raised.add(site.unchecked);
  return { kind: "undefined", unchecked: site.unchecked };
}

const isAsserted = (node: ts.Node): boolean =>
  ts.isNonNullExpression(node) || (isWrapper(node) && isAsserted(node.expression));

/** Where a test or a `!` has ruled undefined out of an optional value's type, what is left of it is unchecked. */
export function asNarrowed(context: Context, value: Value, expression: ts.Expression): Value {
  if (value.kind !== "choice" || value.isText) return value;
  const isRuledOut = (leaf: Value): boolean =>
    leaf === UNSET || (leaf.kind === "undefined" && !leaf.unchecked && isAsserted(expression));
  const isAffected = (it: Value): boolean => leavesOf(it).some(isRuledOut);
  if (!isAffected(value) || mayBeUndefined(context.sources.checker.getTypeAtLocation(expression))) return value;

  const missing = uncheckedUndefined(context, expression);
  const unchecked = missing && uncheckedOf(missing);
  if (unchecked) unchecked.isNarrowed = true;
  const convert = (it: Value): Value => {
    if (it.kind !== "choice" || !isAffected(it)) return isRuledOut(it) ? (missing ?? it) : it;
    if (missing) return { kind: "choice", ...mapOptions(it, convert) };
    const kept = keepOptions(it, (option) => !isRuledOut(option));
    const isNested = [...kept.options.values()].some(isAffected);
    return isNested ? branchOver(context, kept, expression, convert, identityOf) : gather(context, kept, expression);
  };
  return convert(value);
}

/** A flag records the undefined, so the type must not be trusted. */
export function noteUndefinedIsKept({ uncheckedUses }: Context, value: Value): void {
  for (const unchecked of uncheckedIn(value)) uncheckedUses.sought.add(unchecked);
}

/** What a chain with `?.` gives when this link ends it. */
export function undefinedOf(link: Value): Value {
  const missing = leavesOf(link).filter(({ kind }) => kind === "undefined");
  return missing.every(uncheckedOf) ? missing[0] : UNDEFINED;
}

function variableOf(value: Value): Variable | undefined {
  if (value.kind === "dynamic") return value.variable;
  return value.kind === "choice" && value.isText ? value.selector : undefined;
}

export function noteComparison({ uncheckedUses }: Context, value: Value): void {
  for (const unchecked of uncheckedIn(value)) uncheckedUses.compared.add(unchecked);
}

export function noteTestForUndefined(context: Context, value: Value): void {
  const variable = variableOf(value);
  const unchecked = uncheckedOf(value);
  if (variable) context.uncheckedUses.tested.add(variable);
  else if (unchecked) context.uncheckedUses.sought.add(unchecked);
  else if (value.kind === "choice") for (const option of value.options.values()) noteTestForUndefined(context, option);
}

/** Has the simulator check that the selector lies among the keys that are left. */
export function probeKeys(context: Context, { selector, options }: Keyed<unknown>): void {
  const min = Math.min(...options.keys());
  const max = Math.max(...options.keys());
  context.builder.emit({ kind: "probe", operands: [use(selector)] }, [{ kind: "range", what: "the index", min, max }]);
}

/** The value without the unchecked undefined for which an earlier run refused this use of it. */
export function withoutRefused(context: Context, value: Value, expression: ts.Expression): Value {
  const node = unwrap(expression);
  return without(context, value, node, (unchecked) => unchecked.refusedAt.has(node));
}

/** The value without its unchecked undefined, if only that keeps a variable from holding it. */
export function asStorable(context: Context, value: Value, node: ts.Node): Value {
  const sure = leavesOf(value).filter((leaf) => !uncheckedOf(leaf));
  return sure.length > 0 && commonType(sure) ? without(context, value, node, () => true) : value;
}

function without(
  context: Context,
  value: Value,
  node: ts.Node,
  isDropped: (unchecked: UncheckedUndefined) => boolean,
): Value {
  if (value.kind !== "choice" || context.uncheckedUses.raised.size === 0) return value;
  const droppedFrom = (it: Value): UncheckedUndefined[] => uncheckedIn(it).filter(isDropped);
  const dropped = droppedFrom(value);
  if (dropped.length === 0) return value;
  const kept = keepOptions(value, (option) => option.kind === "choice" || droppedFrom(option).length === 0);
  if (kept !== value) probeKeys(context, kept);
  const isNested = [...kept.options.values()].some((option) => droppedFrom(option).length > 0);
  const left = isNested
    ? branchOver(context, kept, node, (option) => without(context, option, node, isDropped), identityOf)
    : gather(context, kept, node);
  const result = traceable(context, left);
  const variable = variableOf(result);
  if (variable) for (const unchecked of dropped) context.uncheckedUses.dropped.push({ variable, unchecked, node });
  return result;
}

/** Puts a known value in a variable, so that its copies can be followed. */
function traceable(context: Context, value: Value): Value {
  const isPlain = value.kind === "string" || (value.kind === "constant" && !value.flaw);
  if (!isPlain) return value;
  const variable = context.compute("set", storedOperand(context, value));
  if (value.kind === "string") return textChoice(context, variable, [value.text]);
  const source = { selector: variable, options: new Map([[value.value, value]]) };
  return { kind: "dynamic", type: value.type, variable, source };
}

/** The variables whose value may be copied to where the program tests it for undefined. */
export function testedVariables({ uncheckedUses }: Context, tasks: readonly TaskCode[]): ReadonlySet<Variable> {
  const tested = new Set(uncheckedUses.tested);
  if (tested.size === 0) return tested;
  const sources = new Map<Variable, Variable[]>();
  for (const step of tasks.flatMap(stepsOf)) {
    if (step.kind === "assign" && step.op !== "set") continue;
    // The first operand of a load or a store is its index.
    const copied = readsOf(
      step.kind === "load" || step.kind === "store" ? { ...step, operands: step.operands.slice(1) } : step,
    );
    for (const target of writesOf(step)) addTo(sources, target, ...copied);
  }
  for (const variable of uncheckedUses.flagged) sources.delete(variable);
  for (const variable of tested) for (const source of sources.get(variable) ?? []) tested.add(source);
  return tested;
}

/** Reports a value that lost its missing case on its way into a variable, if the program goes on to look for it. */
export function checkDropped(context: Context, tested: ReadonlySet<Variable>): void {
  for (const { variable, unchecked, node } of context.uncheckedUses.dropped) {
    if (!tested.has(variable)) continue;
    context.uncheckedUses.sought.add(unchecked);
    context.report(errors.notStorable("undefined"), node);
  }
}
