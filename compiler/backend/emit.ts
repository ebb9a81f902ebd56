// Turns selected and allocated IR into blocks of machine instructions.

import { unreachable } from "../../common/unreachable.js";
import { MAX_INT, MIN_INT, Source, TestRelation, wrap16 } from "../bytecode/machine.js";
import { type CostModel, costModelOf } from "../ir/cost-model.js";
import { readsAndWritesOf } from "../ir/def-use.js";
import { holds, mirrored, negated } from "../ir/fold.js";
import { blocksInStructure, nextBlocks } from "../ir/graph.js";
import {
  type Assignment,
  type Block,
  type Branch,
  constant,
  isCompound,
  type Operand,
  type Relation,
  type Statement,
  type Step,
  type TaskCode,
  use,
  type Variable,
} from "../ir/ir.js";
import { Liveness } from "../ir/liveness.js";
import { includes, mayOverflow, rangeOf } from "../ir/range.js";
import { handlersOf } from "../ir/regions.js";
import type { Plan } from "../plan.js";
import type { Allocation } from "./allocate.js";
import { type Code, type CodeBlock, type CodeTerminator, END, type Value } from "./code.js";
import type { LocationLists } from "./location-lists.js";
import { sourceOf } from "./operands.js";
import { countsDown, withSaving } from "./short-forms.js";

export function namedPlaces(variables: Iterable<Variable>, allocation: Allocation): [number, string][] {
  return [...variables].flatMap((variable): [number, string][] => {
    const place = allocation.get(variable);
    return variable.name && variable.storage === "variable" && place !== undefined ? [[place, variable.name]] : [];
  });
}

export class Emitter {
  private readonly costs: CostModel;
  private readonly blocks: ReadonlyMap<Block, CodeBlock>;
  private readonly volatile: readonly Variable[];

  constructor(
    private readonly task: TaskCode,
    private readonly allocation: Allocation,
    private readonly locationLists: Pick<LocationLists, "before">,
    private readonly plan: Plan,
    /** The simulator's replay counts the readings of a volatile variable, even one that is only stored back. */
    private readonly isReplayed: boolean,
  ) {
    this.costs = costModelOf(task, plan.speed);
    const empty = (block: Block, rank: number): CodeBlock => ({
      codes: [],
      terminators: [],
      weight: this.costs.at(block),
      rank,
    });
    this.blocks = new Map(blocksInStructure(task).map((block, rank) => [block, empty(block, rank)]));
    this.volatile = [...allocation.keys()].filter((it) => it.volatile);
  }

  /** Returns the entry block. */
  run(): CodeBlock {
    const liveness = new Liveness(this.task);
    const held = handlersOf(this.task, "acquire");
    for (const [block, emitted] of this.blocks) {
      const isHolding = held.has(block);
      const common = { ...this.commonTo(block.exit, liveness.after(block)), isHolding };
      const codes: Code[] = block.exit.kind === "stopAll" ? [{ ...common, op: "stopAllTasks" }] : [];
      liveness.walk(block, (statement, live) => {
        const code = this.statement(statement);
        if (code) codes.push(withSaving({ ...this.commonTo(statement, live), ...code, isHolding }, this.plan));
        else this.foldInto(codes, statement);
        return [statement];
      });
      emitted.codes = codes.reverse();
      emitted.terminators = this.terminators(block, common);
    }
    return this.blockFor(this.task.blocks[0]);
  }

  /** `b = a; b -= 1` is one instruction where the two share a place. As it begins, `a` is still readable. */
  private foldInto(reversed: Code[], vanished: Statement): void {
    const next = reversed.at(-1);
    if (!next?.origin || next.origin !== vanished.origin) return;
    reversed[reversed.length - 1] = { ...next, locations: () => this.locationLists.before(this.task, vanished) };
  }

  private commonTo(step: Step, liveAfter: ReadonlySet<Variable>): Omit<Code, "op"> {
    const live = [...liveAfter];
    const { volatile, allocation } = this;
    const names = (): Record<number, string> =>
      Object.fromEntries(namedPlaces([...volatile, ...live, ...readsAndWritesOf(step)], allocation));
    const { origin, otherOrigins, checks } = step;
    const locations: Code["locations"] = () => this.locationLists.before(this.task, step);
    return { literals: [], values: [], origin, otherOrigins, checks, names, locations };
  }

  private blockFor(block: Block): CodeBlock {
    return this.blocks.get(block) ?? END;
  }

  private value(operand: Operand): Value {
    const source = sourceOf(operand);
    if (operand.kind === "constant") return { source, argument: operand.value };
    const argument = operand.kind === "reading" ? operand.argument : this.allocation.get(operand.variable);
    if (argument === undefined) throw new Error("a variable was not allocated");
    return { source, argument };
  }

  private statement(statement: Statement): (Partial<Code> & Pick<Code, "op">) | undefined {
    const values = statement.operands.map((operand) => this.value(operand));
    switch (statement.kind) {
      case "assign":
        return this.assignment(statement, values.slice(-1));
      case "effect":
        // As a value, a frequency can become a sub's parameter.
        if (statement.op === "playTone" && this.plan.target === "rcx2") {
          const [hz, ...literals] = statement.literals;
          return { op: "playVariableTone", literals, values: [this.value(constant(hz))] };
        }
        return { op: statement.op, literals: statement.literals, values };
      case "store":
        return { op: "setSource", values: [{ ...values[0], source: Source.indirect }, values[1]] };
      case "probe":
        return { op: "probe", values };
      case "load":
        throw new Error("a load was not selected");
      default:
        return unreachable(statement);
    }
  }

  private assignment(assignment: Assignment, values: readonly Value[]): (Partial<Code> & Pick<Code, "op">) | undefined {
    const { op, operands, checks = [] } = assignment;
    if (op === "forget") return undefined;
    if (isCompound(op)) throw new Error(`${op} was not expanded`);
    const { source, argument: target } = this.value(use(assignment.target));
    if (source === Source.timer) return { op: "clearTimer", literals: [target] };
    const changesNothing = op === "set" && values[0].source === source && values[0].argument === target;
    if (changesNothing && !(this.isReplayed && assignment.target.volatile && !assignment.target.isPassed))
      return undefined;
    const risks = [
      ...(mayOverflow(assignment) ? ["overflow"] : []),
      ...(op === "divide" && includes(rangeOf(operands[1]), 0) ? ["zeroDivisor"] : []),
    ];
    const isChecked = risks.every((risk) => checks.some(({ kind }) => kind === risk));
    return { op, target, values, safety: risks.length === 0 ? "safe" : isChecked ? "checked" : "unchecked" };
  }

  private terminators(block: Block, common: Omit<Code, "op">): CodeTerminator[] {
    const { exit } = block;
    const ways = nextBlocks(block).map(
      (next, position): CodeTerminator => ({ other: this.blockFor(next), weight: this.costs.along(block, position) }),
    );
    switch (exit.kind) {
      case "goto":
        return ways;
      case "stop":
        return [{ other: END, weight: 0 }];
      case "stopAll":
        return [];
      case "countDown":
        return [{ ...ways[0], code: { ...common, op: "countDown" }, taken: ways[1].other }];
      case "guard": {
        const literals = exit.op === "monitor" ? [Source.constant, wrap16(exit.mask)] : [exit.mask];
        return [{ ...ways[0], code: { ...common, op: exit.op, literals }, taken: ways[1].other }];
      }
      case "branch":
        return this.tests(block, exit, ways, common);
      default:
        return unreachable(exit);
    }
  }

  /** A test for each outcome that can be tested. Between two variables, `<` and `>` cannot. */
  private tests(
    block: Block,
    { operands, relation }: Branch,
    ways: readonly CodeTerminator[],
    common: Omit<Code, "op">,
  ): CodeTerminator[] {
    const [left, right] = operands;
    if (left.kind === "constant" && right.kind === "constant")
      return [ways[holds(relation, left.value, right.value) ? 0 : 1]];
    const terminators = [negated(relation), relation].flatMap((tested, position): CodeTerminator[] => {
      const condition = this.condition(tested, left, right);
      return condition
        ? [{ ...ways[position], code: { ...common, op: "test", ...condition }, taken: ways[1 - position].other }]
        : [];
    });
    const last = this.blockFor(block).codes.at(-1);
    const fused = terminators.filter(({ code }) => last && code && countsDown(last, code, this.plan));
    return fused.length > 0 ? fused : terminators;
  }

  private condition(relation: Relation, left: Operand, right: Operand): Pick<Code, "literals" | "values"> | undefined {
    if (right.kind === "constant") return this.condition(mirrored(relation), right, left);
    if (relation === "<" || relation === ">") {
      if (left.kind !== "constant" || left.value === (relation === "<" ? MAX_INT : MIN_INT)) return undefined;
      return this.condition(`${relation}=`, constant(left.value + (relation === "<" ? 1 : -1)), right);
    }
    return { literals: [TestRelation[relation]], values: [this.value(left), this.value(right)] };
  }
}
