// The program in extended static single assignment form: a node for each value, a phi where paths meet, and a pi for
// what a test tells of a value. The analyses of numbers work on this graph, and never walk the blocks.
import { addTo } from "../../../common/add-to.js";
import { memoised } from "../../../common/memoise.js";
import { mirrored, negated } from "../../ir/fold.js";
import { type BlockLoop, blocksInOrder, loopsOf, nextBlocks, writtenIn } from "../../ir/graph.js";
import {
  type Block,
  type Branch,
  isPlaceholder,
  type NumberOp,
  type Operand,
  type Range,
  type Relation,
  type Statement,
  type Step,
  type TaskCode,
  type Variable,
} from "../../ir/ir.js";
import { Liveness } from "../../ir/liveness.js";
import { areIdentical } from "../../ir/rewrite.js";
import { Sharing } from "./sharing.js";

/** Says that `through(value + offset)` stands in this relation to a pi's second input. */
export interface Test {
  readonly relation: Relation;
  readonly offset: number;
  readonly through?: "abs" | "square";
  readonly tested: ValueNode;
  /** The edge on which it holds. */
  readonly block: Block;
  readonly to: Block;
}

export interface ValueNode {
  readonly id: number;
  /** A load is a phi of its cells. */
  readonly op: NumberOp | "constant" | "input" | "phi" | "pi";
  readonly inputs: ValueNode[];
  /** A constant's value. */
  readonly value?: number;
  /** An input's range, if the API gives one. */
  readonly range?: Range;
  /** Where it is held. */
  readonly variable?: Variable;
  /** The statement that computes it. */
  readonly step?: Statement;
  readonly block?: Block;
  /** A phi's inputs from this one on are carried: around `loop`, or with no loop from any task at any time. */
  readonly carriedFrom?: number;
  readonly loop?: BlockLoop;
  readonly test?: Test;
  /** It equals that node plus a constant. */
  readonly alias?: { readonly root: ValueNode; readonly offset: number };
}

interface Load {
  readonly index: ValueNode;
  readonly node: ValueNode;
}

/** A load is compared with this many before it, and their indexes to this depth. */
const RECENT_LOADS = 8;
const MAX_INDEX_DEPTH = 4;

type State = Map<Variable, ValueNode>;

export const aliasOf = (node: ValueNode): NonNullable<ValueNode["alias"]> => node.alias ?? { root: node, offset: 0 };

export function areSameValue(a: ValueNode, b: ValueNode): boolean {
  return aliasOf(a).root === aliasOf(b).root && aliasOf(a).offset === aliasOf(b).offset;
}

/** Whether they are one value, or are worked out alike from the same values. */
function areAlike(a: ValueNode, b: ValueNode, depth: number): boolean {
  if (a.op === "constant") return a.value === b.value;
  if (areSameValue(a, b)) return a.carriedFrom !== 0;
  if (depth === 0 || a.op !== b.op || a.step?.kind !== "assign") return false;
  return a.inputs.every((input, position) => areAlike(input, b.inputs[position], depth - 1));
}

export const isCopy = ({ op }: ValueNode): boolean => op === "set" || op === "phi" || op === "pi";
export const isClamp = ({ op }: ValueNode): boolean => op === "min" || op === "max";

/** The inputs whose values flow into the node. A pi's second input only bounds it. */
export const sourcesOf = ({ op, inputs }: ValueNode): ValueNode[] => (op === "pi" ? inputs.slice(0, 1) : inputs);

export class ValueGraph {
  readonly nodes: ValueNode[] = [];
  readonly operandsOf: Map<Step, readonly ValueNode[]> = new Map();
  readonly resultOf: Map<Step, ValueNode> = new Map();
  readonly definitionsOf: Map<Variable, ValueNode[]> = new Map();
  /** The values that a block leaves in variables which may still be read. */
  readonly valuesAfter: Map<Block, ValueNode[]> = new Map();
  readonly sharing: Sharing;

  constructor(readonly tasks: readonly TaskCode[]) {
    this.sharing = new Sharing(tasks);
    for (const task of tasks) this.addTask(task);
    for (const [variable, phi] of this.anyStores) phi.inputs.push(...(this.definitionsOf.get(variable) ?? []));
  }

  readonly usersOf: (node: ValueNode) => readonly ValueNode[] = (node) => this.users(this).get(node) ?? [];

  private readonly users = memoised(({ nodes }: ValueGraph) => {
    const users = new Map<ValueNode, ValueNode[]>();
    for (const node of nodes) for (const input of node.inputs) addTo(users, input, node);
    return users;
  });

  /** The operands of each branch that tests it. */
  readonly comparisonsOf: (node: ValueNode) => readonly (readonly ValueNode[])[] = (node) =>
    this.comparisons(this).get(node) ?? [];

  private readonly comparisons = memoised(({ operandsOf }: ValueGraph) => {
    const comparisons = new Map<ValueNode, (readonly ValueNode[])[]>();
    for (const [{ kind }, sides] of operandsOf)
      if (kind === "branch") for (const side of sides) addTo(comparisons, side, sides);
    return comparisons;
  });

  /** The nodes, and all that they flow into through the users that `passes` accepts. */
  descendantsOf(nodes: readonly ValueNode[], passes: (user: ValueNode) => boolean): Set<ValueNode> {
    const all = new Set(nodes);
    for (const node of all)
      for (const user of this.usersOf(node)) if (passes(user) && sourcesOf(user).includes(node)) all.add(user);
    return all;
  }

  /** For a variable that another task may have written, the phi of all that is ever stored in it. */
  private readonly anyStores = new Map<Variable, ValueNode>();

  private readonly loads: Load[] = [];

  private add(node: Omit<ValueNode, "id">): ValueNode {
    const { op, inputs, value, range, variable, step, block, carriedFrom, loop, test, alias } = node;
    // One shape for all nodes keeps the solver's loops quick.
    const id = this.nodes.length;
    this.nodes.push({ id, op, inputs, value, range, variable, step, block, carriedFrom, loop, test, alias });
    return this.nodes[id];
  }

  private addTask(task: TaskCode): void {
    const liveness = new Liveness(task);
    const loops = new Map(loopsOf(task).map((loop) => [loop.header, loop]));
    const atStart: State = new Map();
    for (const [variable, stores] of this.sharing.handedOverTo(task)) {
      const inputs = stores.flatMap((store) => this.resultOf.get(store) ?? []);
      atStart.set(variable, this.add({ op: "phi", inputs, variable }));
    }
    const arriving = new Map<Block, State[]>([[task.blocks[0], [atStart]]]);
    const headerPhis = new Map<Block, State>();
    const handlerPhis: [ValueNode, readonly Statement[]][] = [];

    for (const block of blocksInOrder(task)) {
      const state = this.join(arriving.get(block) ?? [], task);
      const isLive = (variable: Variable): boolean => variable.volatile || liveness.before(block).has(variable);
      const loop = loops.get(block);
      if (loop) headerPhis.set(block, this.enterLoop(state, loop, task, isLive));
      for (const [variable, stores] of this.sharing.interruptedAt(block)) {
        if (!isLive(variable) || !this.sharing.isFollowedBy(task, variable)) continue;
        const phi = this.add({ op: "phi", inputs: [this.valueIn(state, variable, task)], variable });
        handlerPhis.push([phi, stores]);
        state.set(variable, phi);
      }
      for (const statement of block.statements) this.addStatement(statement, state, task, block);
      const { exit } = block;
      this.operandsOf.set(
        exit,
        exit.operands.map((operand) => this.read(operand, state, task)),
      );
      for (const [position, next] of nextBlocks(block).entries()) {
        const live = liveness.before(next);
        const kept: State = new Map();
        for (const [variable, node] of state) if (variable.volatile || live.has(variable)) kept.set(variable, node);
        addTo(this.valuesAfter, block, ...kept.values());
        if (exit.kind === "branch") this.refine(kept, block, exit, position === 0);
        const phis = headerPhis.get(next);
        if (!phis) addTo(arriving, next, kept);
        for (const [variable, phi] of phis ?? []) phi.inputs.push(this.valueIn(kept, variable, task));
      }
    }
    for (const [phi, stores] of handlerPhis) phi.inputs.push(...stores.flatMap((it) => this.resultOf.get(it) ?? []));
  }

  private join(states: readonly State[], task: TaskCode): State {
    if (states.length === 1) return states[0];
    const joined: State = new Map();
    for (const variable of new Set(states.flatMap((state) => [...state.keys()]))) {
      const inputs = [...new Set(states.map((state) => this.valueIn(state, variable, task)))];
      const alias = inputs.every((it) => areSameValue(it, inputs[0])) ? aliasOf(inputs[0]) : undefined;
      joined.set(variable, inputs.length === 1 ? inputs[0] : this.add({ op: "phi", inputs, variable, alias }));
    }
    return joined;
  }

  private enterLoop(state: State, loop: BlockLoop, task: TaskCode, isLive: (variable: Variable) => boolean): State {
    const phis: State = new Map();
    for (const variable of writtenIn(loop)) {
      if (!isLive(variable) || !this.sharing.isFollowedBy(task, variable)) continue;
      const inputs = [this.valueIn(state, variable, task)];
      const phi = this.add({ op: "phi", inputs, variable, loop, carriedFrom: 1, block: loop.header });
      phis.set(variable, phi);
      state.set(variable, phi);
    }
    return phis;
  }

  private valueIn(state: State, variable: Variable, task: TaskCode): ValueNode {
    if (variable.external || variable.storage === "timer") return this.add({ op: "input", inputs: [] });
    const known = state.get(variable);
    if (known) return known;
    // A phi with no input stands for a variable that has not been set on this path.
    if (!variable.volatile || this.sharing.isSetFirstBy(task, variable))
      return this.add({ op: "phi", inputs: [], variable });
    const phi = this.anyStores.get(variable) ?? this.add({ op: "phi", inputs: [], variable, carriedFrom: 0 });
    this.anyStores.set(variable, phi);
    return phi;
  }

  private read(operand: Operand, state: State, task: TaskCode): ValueNode {
    if (operand.kind === "variable") return this.valueIn(state, operand.variable, task);
    if (operand.kind === "constant") return this.add({ op: "constant", inputs: [], value: operand.value });
    return this.add({ op: "input", inputs: [], range: operand.range });
  }

  private addStatement(step: Statement, state: State, task: TaskCode, block: Block): void {
    const read = (operand: Operand): ValueNode => this.read(operand, state, task);
    const operands = isPlaceholder(step) ? [read({ kind: "constant", value: 0 })] : step.operands.map(read);
    this.operandsOf.set(step, operands);
    if (step.kind === "effect" || step.kind === "probe") return;
    const targets = step.kind === "store" ? step.cells : [step.target];
    const [variable] = targets;
    if (variable.external || variable.storage === "timer") return;
    const op = step.kind === "assign" ? (step.exactOp ?? step.op) : step.kind === "load" ? "phi" : "set";
    const inputs = step.kind === "load" ? step.cells.map(read) : operands.slice(step.kind === "store" ? 1 : 0);
    const alias = step.kind === "load" ? this.earlierLoad(operands[0], inputs) : this.aliasFor(op, inputs);
    const node = this.add({ op, inputs, variable, step, block, alias });
    this.resultOf.set(step, node);
    if (step.kind === "load") this.loads.push({ index: operands[0], node });
    for (const target of new Set(targets)) {
      addTo(this.definitionsOf, target, node);
      if (!this.sharing.isFollowedBy(task, target)) continue;
      const before = step.kind === "store" ? this.valueIn(state, target, task) : undefined;
      state.set(target, before ? this.add({ op: "phi", inputs: [before, node], variable: target }) : node);
    }
  }

  /** `levels[i] += (raw - levels[i]) / 4` reads one item twice. */
  private earlierLoad(index: ValueNode, cells: readonly ValueNode[]): ValueNode["alias"] {
    if (cells.some(({ carriedFrom }) => carriedFrom === 0)) return undefined;
    const isSame = ({ index: other, node }: Load): boolean =>
      areIdentical(node.inputs, cells) && areAlike(index, other, MAX_INDEX_DEPTH);
    const earlier = this.loads.slice(-RECENT_LOADS).find(isSame);
    return earlier && aliasOf(earlier.node);
  }

  private aliasFor(op: ValueNode["op"], [a, b]: readonly ValueNode[]): ValueNode["alias"] {
    const shift = op === "set" ? 0 : op === "add" || op === "subtract" ? b.value : undefined;
    // Two reads of a variable that another task writes may differ.
    if (shift === undefined || a.op === "constant" || a.carriedFrom === 0 || !Number.isFinite(shift)) return undefined;
    const { root, offset } = aliasOf(a);
    return { root, offset: op === "subtract" ? offset - shift : offset + shift };
  }

  /** Gives a pi to each variable whose value the test bears on. */
  private refine(state: State, block: Block, branch: Branch, holds: boolean): void {
    const to = holds ? branch.ifTrue : branch.ifFalse;
    const sides = this.operandsOf.get(branch) ?? [];
    const asTested = holds ? branch.relation : negated(branch.relation);
    for (const [position, tested] of sides.entries()) {
      if (tested.op === "constant" || tested.carriedFrom === 0) continue;
      const relation = position === 0 ? asTested : mirrored(asTested);
      const subjects: [ValueNode, Test["through"]][] = [[tested, undefined]];
      const { root, offset } = aliasOf(tested);
      const isSquare = root.op === "multiply" && areSameValue(root.inputs[0], root.inputs[1]);
      if (offset === 0 && relation[0] === "<" && (isSquare || root.op === "abs"))
        subjects.push([root.inputs[0], isSquare ? "square" : "abs"]);
      for (const [subject, through] of subjects) {
        for (const [variable, node] of state) {
          const alias = aliasOf(node);
          if (alias.root !== aliasOf(subject).root) continue;
          const test = { relation, offset: aliasOf(subject).offset - alias.offset, through, tested, block, to };
          state.set(variable, this.add({ op: "pi", inputs: [node, sides[1 - position]], variable, test, alias }));
        }
      }
    }
  }
}

/** The nodes and all that flows into them through those that `passes` accepts. */
export function ancestorsOf(nodes: readonly ValueNode[], passes: (node: ValueNode) => boolean): ValueNode[] {
  const all = new Set(nodes);
  for (const it of all) if (passes(it)) for (const source of sourcesOf(it)) all.add(source);
  return [...all];
}
