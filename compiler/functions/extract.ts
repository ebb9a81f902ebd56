// Makes one sub of some copies of a function, and a call of each copy.

import { TASK_COUNT } from "../bytecode/machine.js";
import { readsAndWritesOf, variableOf } from "../ir/def-use.js";
import { blocksInOrder } from "../ir/graph.js";
import {
  type Block,
  effect,
  goto,
  newBlock,
  type Operand,
  redirect,
  type Step,
  type SubCode,
  set,
  temporary,
  use,
  type Variable,
} from "../ir/ir.js";
import { type Origin, type ScopeChain, type Watch, watchesAt } from "../ir/origin.js";
import { rangeOf, union } from "../ir/range.js";
import { removeDeadCode } from "../passes/dead-code.js";
import { type Copy, isCommon, RETURN } from "./copies.js";
import { argumentsOf, type Signature, signatureOf, slotOf } from "./signature.js";

/** `blockFor` gives the block that now stands for one of those in which the copies were found. */
export function extractSub(
  copies: readonly Copy[],
  number: number,
  isExclusive: boolean,
  blockFor: (block: Block) => Block,
): SubCode {
  const [first] = copies;
  const signature = signatureOf(copies);
  const origin = first.nodes[0].step.origin ?? first.task.origin;
  const passed = (): Variable => ({ ...temporary(origin), volatile: true, isPassed: true });
  const calls = copies.map((_, index) => argumentsOf(signature, copies, index));
  const inputs = calls[0].map((_, at) => ({ ...passed(), range: calls.map((it) => rangeOf(it[at])).reduce(union) }));
  const outputs = signature.readLater.map(passed);
  const sub: SubCode = {
    number: TASK_COUNT + number,
    name: `sub of line ${origin.line}`,
    origin,
    blocks: bodyOf(copies, signature, inputs, outputs),
    callers: [...new Set(copies.map(({ task }) => task.number))],
    inputs,
    outputs,
    isExclusive,
  };
  sub.blocks = [...blocksInOrder(sub)];
  // What only dead code reads is not passed.
  removeDeadCode(sub);
  // A timer that the sub and its callers both use must not look unused to either.
  for (const { step } of first.nodes) for (const it of readsAndWritesOf(step).filter(isCommon)) it.volatile = true;

  for (const [index, { call, entry, exit, nodes, written, liveAfter }] of copies.entries()) {
    const before = call.site && { ...call.site, point: nodes[0].step.origin?.point };
    const results = signature.readLater.map((at, output) => set(written[at], use(outputs[output]), call.site));
    blockFor(entry).statements = [
      ...inputs.map((input, at) => set(input, calls[index][at], before)),
      { ...effect("call", [number]), callee: sub, origin: before },
      ...results.filter(({ target }) => liveAfter.has(target)),
    ];
    blockFor(entry).exit = goto(blockFor(exit), call.site);
  }
  return sub;
}

/** Only the entry is listed. */
function bodyOf(
  copies: readonly Copy[],
  { parameters, readFirst, readLater }: Signature,
  inputs: readonly Variable[],
  outputs: readonly Variable[],
): Block[] {
  const [{ nodes, written, task }] = copies;
  // The first copy's variables may live on in its task. These keep their ids, by which a debugger finds them.
  const renamed = new Map(written.map((variable) => [variable, { ...variable }]));
  const own = (variable: Variable): Variable => renamed.get(variable) ?? variable;
  const holders = parameters.map(({ values }) => ({
    ...temporary(task.origin),
    global: variableOf(values[0])?.global,
  }));
  const holderAt = new Map(parameters.flatMap(({ slots }, at) => slots.map((slot) => [slot, holders[at]])));
  const scopeOf = commonScopes(copies);

  const stepAt = (node: number): Step => {
    const steps = copies.map((copy) => copy.nodes[node].step);
    const [step] = steps;
    const operands = step.operands.map((operand, position): Operand => {
      const range = steps.map((it) => rangeOf(it.operands[position])).reduce(union);
      const variable = holderAt.get(slotOf(node, position));
      if (variable) return { kind: "variable", variable, range };
      if (operand.kind === "constant") return operand;
      return operand.kind === "reading"
        ? { ...operand, range }
        : { ...operand, variable: own(operand.variable), range };
    });
    const origin = step.origin && { ...step.origin, visible: scopeOf(steps.map((it) => it.origin)) };
    if (step.kind === "assign") return { ...step, operands, origin, target: own(step.target) };
    return { ...step, operands, origin };
  };

  const unscoped = (origin: Origin | undefined): Origin | undefined =>
    origin && { ...origin, visible: undefined, store: undefined, point: undefined };
  const end = newBlock();
  const last = unscoped(nodes.findLast(({ next }) => next.includes(RETURN))?.step.origin);
  end.statements = readLater.map((at, index) => set(outputs[index], use(own(written[at])), last));
  const blocks = nodes.map(newBlock);
  for (const [node, { next }] of nodes.entries()) {
    const step = stepAt(node);
    const following = next.map((it) => (it === RETURN ? end : blocks[it]));
    if ("ifTrue" in step) blocks[node].exit = redirect(step, (_, position) => following[position]);
    else if (step.kind === "assign" || step.kind === "effect" || step.kind === "probe") {
      blocks[node].statements = [step];
      blocks[node].exit = goto(following[0], unscoped(step.origin));
    }
  }
  const start = unscoped(nodes[0].step.origin);
  const receivers = [...holders, ...readFirst.map((at) => own(written[at]))];
  return [{ statements: receivers.map((it, at) => set(it, use(inputs[at]), start)), exit: goto(blocks[0], start) }];
}

/** Gives what tells, from a step's origin in each copy, the names that mean the same there whoever has called. */
function commonScopes(copies: readonly Copy[]): (origins: readonly (Origin | undefined)[]) => ScopeChain | undefined {
  const corresponds = (watch: Watch, other: Watch, { written }: Copy): boolean => {
    if (other.declaration.key !== watch.declaration.key || other.constant !== watch.constant) return false;
    const index = watch.variable ? copies[0].written.indexOf(watch.variable) : -1;
    if (index < 0) return other.variable === watch.variable;
    return (
      other.variable === written[index] &&
      JSON.stringify(watch.variable?.format) === JSON.stringify(written[index].format)
    );
  };
  let latest: readonly (Origin | undefined)[] = [];
  let chain: ScopeChain | undefined;
  return (origins) => {
    if (origins.every((it, at) => it?.visible === latest[at]?.visible)) return chain;
    latest = origins;
    const [first, ...others] = origins.map((it) => (it ? watchesAt(it) : []));
    chain = first
      .filter((watch) => others.every((all, at) => all.some((other) => corresponds(watch, other, copies[at + 1]))))
      .reduceRight<ScopeChain | undefined>((outer, watch) => ({ watch, outer }), undefined);
    return chain;
  };
}
