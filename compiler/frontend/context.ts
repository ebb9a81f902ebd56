// The state of lowering, which runs the program at compile time as far as it can and emits IR for the rest.

import { ts } from "ts-morph";
import { memoised } from "../../common/memoise.js";
import type { Target } from "../bytecode/machine.js";
import { errors } from "../diagnostics/catalogue.js";
import { type Diagnostics, type Problem, Refusal, type Span } from "../diagnostics/diagnostic.js";
import { rulesOf } from "../ir/fold.js";
import {
  type Assignment,
  type Block,
  constant,
  EXACT_OPS,
  type NumberOp,
  type Operand,
  type Rule,
  set,
  use,
  type Variable,
} from "../ir/ir.js";
import type { Origin, ScopeChain, Watch } from "../ir/origin.js";
import { Copying } from "./analysis/copying.js";
import type { LoweringFacts, Site } from "./analysis/mutability.js";
import { Referents } from "./analysis/referents.js";
import { UncheckedUses } from "./analysis/unchecked-undefined.js";
import { Builder } from "./builder.js";
import type { Sources } from "./source/load.js";
import { assignedBy, type FunctionNode, forEachNode, unwrap } from "./source/syntax.js";
import {
  type Argument,
  type Dynamic,
  describe,
  type Flaw,
  isScalar,
  type LateWrite,
  leavesOf,
  type Owner,
  type ProgramPoint,
  type Scalar,
  type ScalarType,
  Scope,
  storedTypeOf,
  uncheckedIn,
  type Value,
} from "./values/values.js";

const MAX_STEPS = 100_000;
const MAX_OPERATIONS = 20_000;
/** For all runs of lowering together. */
const MAX_TOTAL_STEPS = 400_000;
/** Handling this many items of arrays and choices counts as one step. */
const ITEMS_PER_STEP = 10;

const indexRule = (length: number): Rule => ({ kind: "range", what: "the index", min: 0, max: length - 1 });

export interface LoweringOptions {
  readonly target: Target;
  readonly debug: boolean;
  /** As in the plan. */
  readonly hasFullDebugInfo: boolean;
}

/** Abandons one expression or statement, whose error has been reported. */
export class Abandoned extends Error {}

/** A variable that stands in for undefined until it is first set. */
export interface UnsetVariable {
  readonly owner: Owner;
  readonly field: string;
  /** The tasks that may be running when it is made. */
  readonly started: readonly number[];
}

/** One of the paths to a place where values meet, such as the end of a function. */
export interface Arm extends Argument {
  readonly block: Block;
}

export interface JumpTarget {
  readonly labels: readonly string[];
  /** A labelled block is left only by a `break` that names it. */
  readonly takesPlainBreak: boolean;
  readonly breakTo: Block;
  readonly continueTo?: Block;
}

/** Why nothing else in its task can run while a call waits. An async function needs one of these reasons. */
export interface Sequencing {
  readonly isAwaited: boolean;
  /** Nothing follows it in its task. */
  readonly isLast: boolean;
}

/** A call that is being inlined. */
export interface Frame {
  /** Only an async call asks for it. */
  readonly sequencing?: () => Sequencing;
  readonly callee?: FunctionNode | ts.ClassLikeDeclaration;
  readonly site?: ts.Node;
  /** If so, its paths may return values that could not be merged. */
  readonly isResultUnused?: boolean;
  readonly returns: Arm[];
  readonly targets: JumpTarget[];
}

export class Context {
  readonly globals: Scope = new Scope();
  scope: Scope = this.globals;
  builder: Builder = this.newBuilder();
  readonly frames: Frame[] = [{ returns: [], targets: [] }];
  /** How many loops and tasks are around the present code, any of which may run it again. */
  repeatDepth: number = 0;
  variableCount: number = 0;
  readonly unsetVariables: Map<Variable, UnsetVariable> = new Map();
  /** The copies of optional values, of their flags and of references. */
  readonly optionalReads: Set<Variable> = new Set();
  readonly watches: Watch[] = [];
  visible: ScopeChain | undefined;
  pointCount: number = 0;
  /** The blocks of each task that uses a cell after a late write. */
  readonly lateUses: Map<LateWrite, Set<readonly Block[]>> = new Map();
  readonly uncheckedUses: UncheckedUses = new UncheckedUses();
  readonly textCodes: Map<string, number> = new Map();
  /** The key of each value that `Object.values` or `Object.entries` has taken from an object. */
  readonly listedKeys: Map<Value, string> = new Map();
  readonly referents: Referents = new Referents(this);
  readonly copying: Copying = new Copying(this);
  /** Identifies the region around the present code, which may be abandoned at any step. */
  region: symbol | undefined;
  /** Hears of an error before it is reported, and may throw to try another way. */
  beforeFailure: ((node: ts.Node) => void) | undefined;
  readonly mainOrigin: Span;
  private body: symbol = Symbol();
  private bodyCount: number = 0;
  /** The loops and tasks around the present code, each numbered by when it was begun. */
  private readonly openBodies: number[] = [];
  /** The innermost node that is being lowered. */
  private lowering: ts.Node | undefined;
  private steps: number = 0;
  private operations: number = 0;

  constructor(
    readonly sources: Sources,
    readonly options: LoweringOptions,
    readonly diagnostics: Pick<Diagnostics, "any" | "report">,
    readonly facts: LoweringFacts,
  ) {
    const main = sources.modules[sources.modules.length - 1];
    this.mainOrigin = sources.spanOf(main.statements.find((node) => !ts.isImportDeclaration(node)) ?? main);
  }

  get frame(): Frame {
    return this.frames[this.frames.length - 1];
  }

  siteOf(node: ts.Node): Site {
    return this.frames.reduce((outer, { site }) => (site ? outer.within(site) : outer), this.facts.root).within(node);
  }

  newBuilder(): Builder {
    const onStep = (): void => {
      if (++this.operations > MAX_OPERATIONS) throw this.tooLarge(`${MAX_OPERATIONS} operations`);
    };
    return new Builder(onStep, ({ file, lines, line, column, length, isStop, logged, channel }, call): Origin => {
      const point = this.pointCount++;
      const { visible } = this;
      return { file, lines, line, column, length, isStop, logged, channel, point, store: point, visible, call };
    });
  }

  /** Follows imports, re-exports and a package's declarations to the symbol that they stand for. */
  resolve(symbol: ts.Symbol): ts.Symbol {
    const { checker, implementations } = this.sources;
    // `export default x` copies x, where every other export is a live view.
    const isCopy = symbol.declarations?.some(ts.isExportAssignment);
    const isAlias = symbol.flags & ts.SymbolFlags.Alias && !isCopy && checker.getAliasedSymbol(symbol).declarations;
    const next = isAlias ? checker.getImmediateAliasedSymbol(symbol) : implementations.get(symbol);
    return next ? this.resolve(next) : checker.getExportSymbolOfSymbol(symbol);
  }

  /** The node under which a scope keeps this symbol's binding. */
  readonly keyOf: (symbol: ts.Symbol) => ts.Node | undefined = memoised((symbol: ts.Symbol) => {
    const { valueDeclaration, declarations } = this.resolve(symbol);
    return valueDeclaration ?? declarations?.find(ts.isExportAssignment);
  });

  /** In `{ speed }` the name means the variable, not the field. */
  readonly symbolOf: (name: ts.Node) => ts.Symbol | undefined = memoised((name: ts.Node) => {
    const { checker } = this.sources;
    const { parent } = name;
    const isShorthand = ts.isShorthandPropertyAssignment(parent) && parent.name === name;
    return isShorthand ? checker.getShorthandAssignmentValueSymbol(parent) : checker.getSymbolAtLocation(name);
  });

  declarationOf(name: ts.Node): ts.Node | undefined {
    const symbol = this.symbolOf(name);
    return symbol && this.keyOf(symbol);
  }

  isAssigned(declaration: ts.Node): boolean {
    this.facts.assigned ??= this.findAssigned();
    return this.facts.assigned.has(declaration);
  }

  private findAssigned(): Set<ts.Node | undefined> {
    const assigned = new Set<ts.Node | undefined>();
    for (const file of this.sources.checked) {
      forEachNode(file, (node) => {
        for (const target of assignedBy(node)) if (ts.isIdentifier(target)) assigned.add(this.declarationOf(target));
      });
    }
    return assigned;
  }

  report(problem: Problem, node: ts.Node): void {
    this.diagnostics.report(problem, this.sources.spanOf(node), this.callsTo(node));
  }

  /** The calls that have led to the node, innermost first. One that has the callback written in it says nothing new. */
  private callsTo(node: ts.Node): Span[] {
    const isAround = (outer: ts.Node | undefined): boolean => ts.findAncestor(node, (it) => it === outer) !== undefined;
    const frames = this.frames.slice(0, this.frames.findLastIndex(({ callee }) => isAround(callee)) + 1);
    const sites = new Set(frames.flatMap(({ site }) => (site && !isAround(site) ? [site] : [])));
    return [...sites].reverse().map((site) => this.sources.spanOf(site));
  }

  fail(problem: Problem, node: ts.Node): never {
    this.beforeFailure?.(node);
    this.report(problem, node);
    throw new Abandoned();
  }

  /** Fails because a value is of the wrong kind, unless it is wrong only through an earlier error. */
  reject({ value, node }: Argument, problem: (found: string) => Problem): never {
    if (value.kind === "poison") throw new Abandoned();
    const use = ts.isExpression(node) ? unwrap(node) : node;
    for (const unchecked of uncheckedIn(value)) {
      if (unchecked.refusedAt.has(use)) continue;
      unchecked.refusedAt.add(use);
      this.facts.isStale = true;
    }
    return this.fail((value.kind === "choice" ? errors.chosenAtRunTime : problem)(describe(value)), node);
  }

  /** Fails because no variable can hold the value. Of a choice, it names the option that is to blame. */
  rejectUnstorable({ value, node }: Argument, problem: (found: string) => Problem): never {
    const leaves = leavesOf(value);
    const undefinedLeaf = leaves.find(({ kind }) => kind === "undefined");
    const reference = leaves.find((leaf) => leaf.kind !== "undefined" && !storedTypeOf(leaf));
    const culprit = reference ?? undefinedLeaf ?? leaves.find((leaf) => !isScalar(leaf));
    return culprit ? this.reject({ value: culprit, node }, problem) : this.fail(errors.mixedTypes(), node);
  }

  private spend(steps: number): void {
    this.steps += steps;
    this.facts.steps += steps;
    if (this.steps > MAX_STEPS) throw this.tooLarge(`${MAX_STEPS} expressions and statements`);
    if (this.isSpent) throw this.tooLarge(`${MAX_TOTAL_STEPS} steps in finding out which fields change`);
  }

  /** There is no time for another run of lowering. */
  get isSpent(): boolean {
    return this.facts.steps > MAX_TOTAL_STEPS;
  }

  /** Counts work on many items toward the limit. */
  handle(items: number): void {
    this.spend(items / ITEMS_PER_STEP);
  }

  /** Lowers one node. After an error in it, lowering goes on with `fallback`, to find the other errors. */
  attempt<Result>(node: ts.Node, fallback: Result, work: () => Result): Result {
    this.spend(1);
    const { builder, lowering } = this;
    const outer = builder.origin;
    this.lowering = node;
    builder.origin = this.facts.spans.get(node) ?? this.sources.spanOf(node);
    this.facts.spans.set(node, builder.origin);
    try {
      return this.orElse(fallback, work);
    } finally {
      builder.origin = outer;
      this.lowering = lowering;
    }
  }

  orElse<Result>(fallback: Result, work: () => Result): Result {
    try {
      return work();
    } catch (error) {
      if (error instanceof Abandoned) return fallback;
      throw error;
    }
  }

  /** Lowers part of something that was refused, for the errors that it may hold. What follows stays reachable. */
  explore(work: () => void): void {
    if (this.builder.reachable)
      this.builder.when(use(this.newVariable()), "!=", constant(0), () => this.orElse(undefined, work));
  }

  inScope<Result>(scope: Scope, work: () => Result): Result {
    const outer = this.scope;
    this.scope = scope;
    try {
      return work();
    } finally {
      this.scope = outer;
    }
  }

  repeating(work: () => void): void {
    const outer = this.body;
    this.body = Symbol();
    this.repeatDepth++;
    this.openBodies.push(++this.bodyCount);
    try {
      work();
    } finally {
      this.openBodies.pop();
      this.repeatDepth--;
      this.body = outer;
    }
  }

  now(): ProgramPoint {
    return { body: this.body, clock: this.builder.clock, starts: this.builder.started.length, bodies: this.bodyCount };
  }

  /** Whether a loop or task around the present code began between the two, so that only the later one can come again. */
  repeatsBetween(earlier: ProgramPoint, later: ProgramPoint): boolean {
    return this.openBodies.some((body) => earlier.bodies < body && body <= later.bodies);
  }

  /** Whether the present code runs just once after that moment, and before all that is lowered later in its task. */
  followsOnce({ body, clock }: ProgramPoint): boolean {
    return body === this.body && this.builder.isOnlyPathSince(clock);
  }

  newVariable(storage: Variable["storage"] = "variable", origin: Span | undefined = this.builder.origin): Variable {
    return { id: this.variableCount++, storage, origin: origin ?? this.mainOrigin };
  }

  /** Emits an operation into a new variable. */
  compute(wanted: NumberOp, ...operands: readonly Operand[]): Variable {
    const target = this.newVariable();
    const exactOp = EXACT_OPS.find((it) => it === wanted);
    const op = wanted === "int16" ? "set" : exactOp ? "divide" : (wanted as Assignment["op"]);
    this.builder.emit({ kind: "assign", op, exactOp, target, operands }, rulesOf(op));
    return target;
  }

  /** Reads the cell at a run-time position, which counts from 0, into a new variable. */
  load(cells: readonly Operand[], index: Operand): Variable {
    const target = this.newVariable();
    this.builder.emit({ kind: "load", target, cells, operands: [index] }, [indexRule(cells.length)]);
    return target;
  }

  storeAt(cells: readonly Variable[], index: Operand, value: Operand): void {
    this.builder.emit({ kind: "store", cells, operands: [index, value] }, [indexRule(cells.length)]);
  }

  /** Has the simulator check an index that no load or store takes as it is. */
  probeIndex(index: Operand, length: number): void {
    this.builder.emit({ kind: "probe", operands: [index] }, [indexRule(length)]);
  }

  /** Reads something once, now. */
  read(operand: Operand, type: ScalarType = "number"): Dynamic {
    return { kind: "dynamic", type, variable: this.compute("set", operand) };
  }

  store(target: Variable, value: Operand): void {
    this.builder.emit(set(target, value));
  }

  scalar(argument: Argument): Scalar {
    return isScalar(argument.value) ? argument.value : this.rejectUnstorable(argument, errors.notStorable);
  }

  /** A scalar as an operand of the IR. */
  operand(value: Scalar): Operand {
    if (value.kind === "dynamic") return use(value.variable);
    if (value.flaw) this.failAtUse(value.flaw);
    return constant(value.value + 0);
  }

  /** A flawed constant is an error only where it is used, so that line is blamed, and the hint names the other. */
  private failAtUse({ problem, node }: Flaw): never {
    const { file, line } = this.sources.spanOf(node);
    const user = this.lowering ?? node;
    const at = this.sources.spanOf(user);
    if (ts.findAncestor(node, (it) => it === user) || (at.file === file && at.line === line)) this.fail(problem, node);
    return this.fail({ ...problem, hint: `${problem.hint}; the value comes from ${file}:${line}` }, user);
  }

  tooLarge(limit: string): Refusal {
    const site = this.frames.at(1)?.site;
    return new Refusal(
      errors.expansion(limit),
      site ? this.sources.spanOf(site) : (this.builder.origin ?? this.mainOrigin),
    );
  }
}
