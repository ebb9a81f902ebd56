// What is known of the outputs' modes, directions and powers at each place in a task.

import { memoised } from "../../../common/memoise.js";
import { ALL_OUTPUTS, OUTPUT_NAMES, OutputDirection, OutputMode } from "../../bytecode/machine.js";
import { constantOf, statementsOf } from "../../ir/def-use.js";
import { blocksInOrder, nextBlocks, predecessorsIn } from "../../ir/graph.js";
import { type Block, calleeOf, isSub, type Statement, type SubCode, type TaskCode } from "../../ir/ir.js";

const OPS = ["setOutput", "setDirection", "setPower"] as const;

export interface Command {
  readonly op: (typeof OPS)[number];
  readonly mask: number;
  /** Absent for a power that is not constant. */
  readonly value: number | undefined;
}

/** The known value of each setting, indexed by `slotOf`. */
export type Settings = (number | undefined)[];

export const slotOf = (op: Command["op"], output: number): number => OPS.indexOf(op) * OUTPUT_NAMES.length + output;
export const outputsOf = ({ mask }: Command): number[] =>
  [...OUTPUT_NAMES.keys()].filter((output) => mask & (1 << output));
export const slotsOf = (command: Command): number[] => outputsOf(command).map((output) => slotOf(command.op, output));
export const flips = ({ op, value }: Command): boolean => op === "setDirection" && value === OutputDirection.flip;

export function commandOf(statement: Statement): Command | undefined {
  const op = statement.kind === "effect" ? OPS.find((it) => it === statement.op) : undefined;
  if (!op || statement.kind !== "effect") return undefined;
  const [bits] = statement.literals;
  const value = op === "setPower" ? constantOf(statement.operands[0]) : bits & ~ALL_OUTPUTS;
  return { op, mask: bits & ALL_OUTPUTS, value };
}

export function isOff(settings: Settings, output: number): boolean {
  const mode = settings[slotOf("setOutput", output)];
  return mode !== undefined && mode !== OutputMode.on;
}

/** A direction or a power for motors that are off has no observable effect yet. */
export function isInvisible(settings: Settings, command: Command): boolean {
  return command.op !== "setOutput" && outputsOf(command).every((output) => isOff(settings, output));
}

function disables(statement: Statement): boolean {
  return statement.kind === "effect" && statement.op === "setGlobalOutput" && !(statement.literals[0] & OutputMode.on);
}

const commandsIn = (statements: readonly Statement[]): Command[] => statements.flatMap((it) => commandOf(it) ?? []);

const common = (a: Settings, b: Settings): Settings => a.map((value, slot) => (value === b[slot] ? value : undefined));
const runnersOf = (task: TaskCode): readonly number[] => (isSub(task) ? task.callers : [task.number]);

export class OutputTracker {
  /** What the main task does before any other can run. */
  readonly prologue: ReadonlySet<Statement>;
  /** For each slot, the numbers of the tasks that set it after the prologue, themselves or in a sub. */
  private readonly writers = new Map<number, Set<number>>();
  /** What holds at every call of a sub, as far as the callers have been followed. */
  private readonly atCalls = new Map<SubCode, Settings>();
  /** What the prologue sets, and nothing ever sets otherwise. */
  private readonly lasting: Settings = [];
  /** Disabling an output changes its mode without a `setOutput`. */
  private readonly tracksModes: boolean;

  constructor(tasks: readonly TaskCode[]) {
    const [entry] = tasks[0].blocks;
    const end = entry.statements.findIndex((it) => it.kind === "effect" && ["startTask", "call"].includes(it.op));
    const runsOnce = predecessorsIn(tasks[0]).get(entry)?.length === 0;
    this.prologue = new Set(runsOnce ? entry.statements.slice(0, end < 0 ? undefined : end) : []);
    this.tracksModes = !tasks.flatMap(statementsOf).some(disables);

    for (const statement of this.prologue) this.pass(this.lasting, statement, tasks[0]);
    for (const task of tasks) {
      for (const command of commandsIn(statementsOf(task).filter((it) => !this.prologue.has(it)))) {
        for (const slot of slotsOf(command)) {
          this.writers.set(slot, new Set([...(this.writers.get(slot) ?? []), ...runnersOf(task)]));
          if (this.lasting[slot] !== command.value) this.lasting[slot] = undefined;
        }
      }
    }
  }

  /** Whether another task sets anything of this output. */
  isShared(output: number, task: TaskCode): boolean {
    return OPS.some((op) => this.isForeign(slotOf(op, output), task));
  }

  /** Turns the settings before a statement into those after it. */
  pass(settings: Settings, statement: Statement, task: TaskCode): void {
    const command = commandOf(statement);
    if (command && (this.tracksModes || command.op !== "setOutput")) {
      const flipped = (old: number | undefined): number | undefined =>
        old === undefined ? old : old ^ OutputDirection.forward;
      for (const slot of slotsOf(command)) settings[slot] = flips(command) ? flipped(settings[slot]) : command.value;
    }
    const callee = calleeOf(statement);
    if (callee) {
      this.atCalls.set(callee, common(this.atCalls.get(callee) ?? settings, settings));
      for (const [slot, value] of this.effectOf(callee)) settings[slot] = value;
    }
    if (this.prologue.has(statement)) return;
    for (const slot of settings.keys()) if (this.isForeign(slot, task)) settings[slot] = this.lasting[slot];
  }

  /** The settings as each block is entered. A sub must be asked about after all its callers. */
  entering(task: TaskCode): Map<Block, Settings> {
    if (isSub(task)) return this.flowFrom(this.atCalls.get(task) ?? [], task);
    return this.flowFrom(task.number === 0 ? [] : this.lasting, task);
  }

  /** The slots that a sub may set, and what each holds as it returns. */
  private readonly effectOf = memoised((sub: SubCode): Map<number, number | undefined> => {
    const ends = [...this.flowFrom([], sub)].filter(([{ exit }]) => exit.kind === "stop");
    for (const [{ statements }, settings] of ends) for (const it of statements) this.pass(settings, it, sub);
    const [first = [], ...others] = ends.map(([, settings]) => settings);
    const atReturn = others.reduce(common, first);
    const slots = commandsIn(statementsOf(sub)).flatMap(slotsOf);
    return new Map(slots.map((slot) => [slot, atReturn[slot]]));
  });

  private flowFrom(atStart: Settings, task: TaskCode): Map<Block, Settings> {
    const known = new Map<Block, Settings>([[task.blocks[0], [...atStart]]]);
    const pending = new Set(blocksInOrder(task).slice(0, 1));
    for (const block of pending) {
      pending.delete(block);
      const settings = [...(known.get(block) ?? [])];
      for (const statement of block.statements) this.pass(settings, statement, task);
      for (const next of nextBlocks(block)) {
        const isHandler = block.exit.kind === "guard" && next === block.exit.handler;
        const arriving = isHandler ? this.lasting : settings;
        const old = known.get(next);
        if (old?.every((value, slot) => value === undefined || value === arriving[slot])) continue;
        known.set(next, common(old ?? arriving, arriving));
        pending.add(next);
      }
    }
    return known;
  }

  private isForeign(slot: number, task: TaskCode): boolean {
    const writers = this.writers.get(slot);
    return writers !== undefined && runnersOf(task).some((it) => writers.size > Number(writers.has(it)));
  }
}
