// Drops the motor commands that are redundant or have no observable effect, and merges those that can be one.

import { findLoops } from "../../../common/graph-loops.js";
import { OutputMode } from "../../bytecode/machine.js";
import { sameOperand, statementsOf } from "../../ir/def-use.js";
import { nextBlocks } from "../../ir/graph.js";
import type { Block, Statement, TaskCode } from "../../ir/ir.js";
import { isStable } from "../../ir/purity.js";
import { handlersOf } from "../../ir/regions.js";
import { updateBlock } from "../../ir/rewrite.js";
import {
  type Command,
  commandOf,
  flips,
  isInvisible,
  isOff,
  OutputTracker,
  outputsOf,
  type Settings,
  slotsOf,
} from "./settings.js";

export function trimOutputCommands(tasks: readonly TaskCode[]): boolean {
  if (!tasks.flatMap(statementsOf).some(commandOf)) return false;
  let changed = false;
  for (const trim of [dropRedundant, dropInvisible, joinCommands]) {
    const tracker = new OutputTracker(tasks);
    for (const task of tasks) {
      const regions = handlersOf(task);
      for (const [block, settings] of tracker.entering(task)) {
        const before = block.statements.map((statement) => {
          const copy = [...settings];
          tracker.pass(settings, statement, task);
          return copy;
        });
        const mayBeStopped = task.number !== 0 || regions.has(block);
        if (updateBlock(block, trim({ task, block, before, tracker, mayBeStopped }))) changed = true;
      }
    }
  }
  return changed;
}

interface BlockContext {
  readonly task: TaskCode;
  readonly block: Block;
  /** The settings before each of the block's statements. */
  readonly before: readonly Settings[];
  readonly tracker: OutputTracker;
  /** An interruption or a stop may come between any two statements, and later code then sees the settings. */
  readonly mayBeStopped: boolean;
}

function dropRedundant({ block, before }: BlockContext): Statement[] {
  return block.statements.filter((statement, index) => {
    const command = commandOf(statement);
    return command?.value === undefined || slotsOf(command).some((slot) => before[index][slot] !== command.value);
  });
}

function dropInvisible(context: BlockContext): Statement[] {
  const { task, block, before, tracker, mayBeStopped } = context;
  return block.statements.filter((statement, index) => {
    const command = commandOf(statement);
    if (mayBeStopped || !command || command.op === "setOutput") return true;
    if (statement.checks?.length || !statement.operands.every(isStable)) return true;
    // A set-up command need only take effect before time passes or the motor is switched on.
    const isSetUp = !statement.origin && tracker.prologue.has(statement);
    const isShared = outputsOf(command).some((it) => tracker.isShared(it, task));
    if (!isSetUp && (isShared || !isInvisible(before[index], command))) return true;
    return outputsOf(command).some((output) => isEverVisible(context, index, command, output));
  });
}

/** Follows every path from a command, until the same setting of this output is made again. */
function isEverVisible(context: BlockContext, index: number, { op }: Command, output: number): boolean {
  const { task, block, before, tracker } = context;
  /** The edges on which the motor may still be running, as an earlier program left it. */
  const running = new Map<Block, Block[]>();
  const stopped = new Set<Block>();
  const ways: [Block, number, boolean][] = [[block, index + 1, isOff(before[index], output)]];
  following: for (const [here, from, wasOff] of ways) {
    let off = wasOff;
    for (const statement of here.statements.slice(from)) {
      const command = commandOf(statement);
      if (command && outputsOf(command).includes(output)) {
        if (command.op === op && !flips(command)) continue following;
        if (command.op === op || (command.op === "setOutput" && command.value === OutputMode.on)) return true;
        off ||= command.op === "setOutput";
      } else if (statement.kind === "effect") {
        if (statement.op === "call") return true;
        if (statement.op === "startTask" ? tracker.isShared(output, task) : statement.op === "wait" && !off)
          return true;
      }
    }
    if (here.exit.kind === "guard" || (!off && here.exit.kind === "stop")) return true;
    if (!off) running.set(here, [...nextBlocks(here)]);
    for (const next of nextBlocks(here)) {
      if (off ? stopped.has(next) : running.has(next)) continue;
      if (off) stopped.add(next);
      else running.set(next, []);
      ways.push([next, 0, off]);
    }
  }
  // A loop lets time pass, as a wait does.
  return findLoops(block, (it) => running.get(it) ?? []).length > 0;
}

interface Candidate {
  readonly statement: Statement;
  readonly command: Command | undefined;
  readonly isInvisible: boolean;
}

function joinCommands({ block, before, mayBeStopped }: BlockContext): Statement[] {
  const kept: Candidate[] = [];
  for (const [index, statement] of block.statements.entries()) {
    const command = commandOf(statement);
    // Unless the program uses `run`, a direction is set again whenever a motor is switched on. A power is not.
    const isLasting = command?.op === "setPower" || statement.origin?.isLasting === true;
    const mayMove = command !== undefined && isInvisible(before[index], command) && !(mayBeStopped && isLasting);
    const entry = { statement, command, isInvisible: mayMove };
    if (!joinWithEarlier(kept, entry)) kept.push(entry);
  }
  return kept.map(({ statement }) => statement);
}

function setsTheSame(a: Candidate, b: Candidate): boolean {
  if (a.command?.op !== b.command?.op || a.command?.value !== b.command?.value) return false;
  return a.statement.operands.every((operand, at) => sameOperand(operand, b.statement.operands[at]));
}

/** Only unobservable commands are reordered. Within one command the outputs change from A to C. */
function joinWithEarlier(kept: Candidate[], later: Candidate): boolean {
  const { command } = later;
  if (!command || !later.statement.operands.every(isStable)) return false;
  const at = kept.findLastIndex((it) => !it.command || setsTheSame(it, later));
  const earlier = kept[at];
  const between = kept.slice(at + 1);
  if (!earlier?.command || earlier.statement.kind !== "effect" || earlier.command.mask & command.mask) return false;
  if (!earlier.statement.origin !== !later.statement.origin) return false;
  const touched = between.reduce((mask, it) => mask | (it.command?.mask ?? 0), 0);
  const canPass = (mover: Candidate): boolean =>
    !((mover.command?.mask ?? 0) & touched) && (mover.isInvisible || between.every((it) => it.isInvisible));
  const staysInOrder =
    earlier.isInvisible || later.isInvisible || earlier.command.mask < (command.mask & -command.mask);
  const movesUp = canPass(later);
  if (!staysInOrder || (!movesUp && !canPass(earlier))) return false;
  const joined: Candidate = {
    statement: {
      ...earlier.statement,
      literals: [earlier.statement.literals[0] | command.mask],
      checks: [...(earlier.statement.checks ?? []), ...(later.statement.checks ?? [])],
    },
    command: { ...command, mask: earlier.command.mask | command.mask },
    isInvisible: earlier.isInvisible && later.isInvisible,
  };
  kept.splice(at, 1);
  kept.splice(movesUp ? at : kept.length, 0, joined);
  return true;
}
