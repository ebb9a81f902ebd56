// On rcx2, lays each table's cells in a row of the brick's variables, so that an index becomes a variable's number.

import { addTo } from "../../../common/add-to.js";
import { GLOBAL_COUNT, LOCAL_COUNT } from "../../bytecode/machine.js";
import { ASSIGN_BYTES, CELL_BYTES, costModelOf } from "../../ir/cost-model.js";
import { cellVariablesOf, constantOf, isAccess, variablesOf } from "../../ir/def-use.js";
import { Interference } from "../../ir/interference.js";
import {
  constant,
  goto,
  type Load,
  type Store,
  set,
  type TaskCode,
  temporary,
  use,
  type Variable,
} from "../../ir/ir.js";
import { exactly } from "../../ir/range.js";
import { replaceStatements } from "../../ir/writer.js";
import type { Plan } from "../../plan.js";
import { probeOf } from "../apply-ranges.js";
import { emitLinear, runsOf, strideOf } from "./search.js";

/** Globals that a table of constants must leave to other uses. */
const SPARED_GLOBALS = 4;

interface AccessSite {
  readonly task: TaskCode;
  readonly access: Load | Store;
  readonly weight: number;
}

export function placeTables(tasks: readonly TaskCode[], plan: Plan): boolean {
  const sites = tasks
    .flatMap((task) => sitesIn(task, plan))
    .sort((a, b) => b.access.cells.length - a.access.cells.length);
  if (sites.length === 0) return false;
  const places = new RowAllocator(tasks);
  for (const { task, access } of sites) {
    const cells = cellsOf(access);
    // One global is spared if it can be, since only a global can be logged.
    if (cells?.every(({ fixed }) => fixed === undefined) && !places.lay(cells, task, 1)) places.lay(cells, task, 0);
  }
  const stored = plan.optimises ? storeConstants(tasks[0], sites, places) : new Map<Load | Store, Variable[]>();

  for (const task of tasks) {
    replaceStatements(task, (statement, writer) => {
      if (!isAccess(statement)) return false;
      const cells = stored.get(statement) ?? cellsOf(statement);
      const first = cells?.[0].fixed;
      const stride = cells && strideOf(cells.map(({ fixed }) => fixed));
      if (!cells || first === undefined || !stride) return false;
      for (const probe of probeOf(statement)) writer.emit(probe);
      const operands = statement.operands.with(0, emitLinear(writer, statement.operands[0], first, stride));
      const indirect = { operands, isIndirect: true, checks: undefined };
      if (statement.kind === "store") writer.emit({ ...statement, ...indirect });
      else writer.emit({ ...statement, ...indirect, cells: cells.map(use) });
      return true;
    });
  }
  return sites.some(({ access }) => stored.has(access) || cellsOf(access)?.some(({ fixed }) => fixed !== undefined));
}

function sitesIn(task: TaskCode, { speed }: Plan): AccessSite[] {
  const found = task.blocks.flatMap((block) =>
    block.statements.flatMap((access) => (isAccess(access) ? [{ access, block }] : [])),
  );
  if (found.length === 0) return [];
  const costs = costModelOf(task, speed);
  return found.map(({ access, block }) => ({ task, access, weight: costs.at(block) }));
}

/** Undefined unless they are all variables, and all different. */
function cellsOf(access: Load | Store): readonly Variable[] | undefined {
  const cells = cellVariablesOf(access);
  return new Set(cells).size === access.cells.length ? cells : undefined;
}

/** Stores a table of constants in variables at start-up, where that is cheaper than searching it. */
function storeConstants(
  main: TaskCode,
  sites: readonly AccessSite[],
  places: RowAllocator,
): Map<Load | Store, Variable[]> {
  const byValues = new Map<string, AccessSite[]>();
  for (const site of sites) {
    const values = site.access.kind === "load" ? site.access.cells.map(constantOf) : [undefined];
    if (!values.includes(undefined)) addTo(byValues, values.join(), site);
  }
  const stored = new Map<Load | Store, Variable[]>();
  for (const [key, users] of byValues) {
    const values = key.split(",").map(Number);
    const savings = users.map(({ access, weight }) => {
      const runs = runsOf(access).length;
      return (runs - 1) * CELL_BYTES - ASSIGN_BYTES + weight * (Math.log2(runs) - 1);
    });
    if (savings.reduce((sum, saving) => sum + saving) <= values.length * ASSIGN_BYTES) continue;
    const cells = values.map(
      (value): Variable => ({ ...temporary(main.origin), volatile: true, range: exactly(value) }),
    );
    if (!places.lay(cells, main, SPARED_GLOBALS)) continue;
    const statements = cells.map((cell, at) => set(cell, constant(values[at])));
    main.blocks.unshift({ statements, exit: goto(main.blocks[0], undefined) });
    for (const { access } of users) stored.set(access, cells);
  }
  return stored;
}

class RowAllocator {
  private readonly holders = new Map<number, { readonly variable: Variable; readonly task: TaskCode }[]>();
  private readonly interference = new Map<TaskCode, Interference>();
  private readonly volatile = new Set<Variable>();

  constructor(tasks: readonly TaskCode[]) {
    for (const task of tasks) {
      for (const variable of variablesOf(task)) {
        if (variable.fixed !== undefined) this.hold(variable, task, variable.fixed);
        if (variable.volatile && variable.storage === "variable") this.volatile.add(variable);
      }
    }
  }

  /** Takes the lowest row that is free, since at 0 an index needs no offset. */
  lay(cells: readonly Variable[], task: TaskCode, sparedGlobals: number): boolean {
    const waiting = [...this.volatile].filter((it) => it.fixed === undefined && !cells.includes(it)).length;
    for (let first = 0; first + cells.length <= GLOBAL_COUNT + LOCAL_COUNT.rcx2; first++) {
      const taken = new Set([...this.holders.keys(), ...cells.map((_, at) => first + at)]);
      const left = GLOBAL_COUNT - [...taken].filter((place) => place < GLOBAL_COUNT).length - waiting;
      if (left < sparedGlobals || !cells.every((cell, at) => this.isOpen(first + at, cell, task))) continue;
      for (const [at, cell] of cells.entries()) this.hold(cell, task, first + at);
      return true;
    }
    return false;
  }

  private isOpen(place: number, cell: Variable, task: TaskCode): boolean {
    if (place >= GLOBAL_COUNT && (cell.volatile || cell.global)) return false;
    return (this.holders.get(place) ?? []).every(({ variable, task: owner }) => {
      if (owner !== task) return place >= GLOBAL_COUNT;
      if (cell.volatile || variable.volatile) return false;
      const interference = this.interference.get(task) ?? new Interference(task);
      this.interference.set(task, interference);
      return !interference.overflow && !interference.of(cell).has(variable);
    });
  }

  private hold(variable: Variable, task: TaskCode, place: number): void {
    variable.fixed = place;
    addTo(this.holders, place, { variable, task });
  }
}
