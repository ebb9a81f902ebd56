// Drops motor commands that change nothing, or nothing that is ever seen, and joins those that can be one.

import { findLoops } from "../../../common/graph-loops.js";
import { OutputMode } from "../../bytecode/machine.js";
import { nextBlocks } from "../../ir/graph.js";
import { type Block, type Statement, sameOperand, statementsOf, type TaskCode } from "../../ir/ir.js";
import { isStable } from "../../ir/purity.js";
import { handlersOf } from "../../ir/regions.js";
import { updateBlock } from "../../ir/rewrite.js";
import {
  type Command,
  commandOf,
  flips,
  isOff,
  isUnseen,
  OutputTracker,
  outputsOf,
  type Settings,
  slotsOf,
} from "./settings.js";

export function trimOutputCommands(tasks: readonly TaskCode[]): boolean {
  if (!tasks.flatMap(statementsOf).some(commandOf)) return false;
  let changed = false;
  for (const trim of [dropRedundant, dropUnseen, joinCommands]) {
    const tracker = new OutputTracker(tasks);
    for (const task of tasks) {
      const regions = handlersOf(task);
      for (const [block, settings] of tracker.entering(task)) {
        const before = block.statements.map((statement) => {
          const copy = [...settings];
          tracker.pass(settings, statement, task);
          return copy;
        });
        const mayBeCut = task.number !== 0 || regions.has(block);
        if (updateBlock(block, trim({ task, block, before, tracker, mayBeCut }))) changed = true;
      }
    }
  }
  return changed;
}

interface Place {
  readonly task: TaskCode;
  readonly block: Block;
  /** The settings before each of the block's statements. */
  readonly before: readonly Settings[];
  readonly tracker: OutputTracker;
  /** An interruption or a stop may come between any two statements, and later code then meets what is set. */
  readonly mayBeCut: boolean;
}

function dropRedundant({ block, before }: Place): Statement[] {
  return block.statements.filter((statement, index) => {
    const command = commandOf(statement);
    return command?.value === undefined || slotsOf(command).some((slot) => before[index][slot] !== command.value);
  });
}

function dropUnseen(place: Place): Statement[] {
  const { task, block, before, tracker, mayBeCut } = place;
  return block.statements.filter((statement, index) => {
    const command = commandOf(statement);
    if (
      mayBeCut ||
      !command ||
      command.op === "setOutput" ||
      statement.checks?.length ||
      !statement.operands.every(isStable)
    )
      return true;
    // Set-up has no moment of its own: it need only be done before time passes or the motor is switched on.
    const isSetUp = !statement.origin && tracker.prologue.has(statement);
    if (!isSetUp && (!isUnseen(before[index], command) || outputsOf(command).some((it) => tracker.isShared(it, task))))
      return true;
    return outputsOf(command).some((output) => isEverSeen(place, index, command, output));
  });
}

/** Follows every way from a command, until the same setting of this output is made again. */
function isEverSeen({ task, block, before, tracker }: Place, index: number, { op }: Command, output: number): boolean {
  /** The ways on which the motor may still be running, as an earlier program left it. */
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

interface Entry {
  readonly statement: Statement;
  readonly command: Command | undefined;
  readonly isUnseen: boolean;
}

function joinCommands({ block, before, mayBeCut }: Place): Statement[] {
  const kept: Entry[] = [];
  for (const [index, statement] of block.statements.entries()) {
    const command = commandOf(statement);
    // A direction is set again whenever a motor is switched on, but a power is not.
    const mayMove =
      command !== undefined && isUnseen(before[index], command) && (!mayBeCut || command.op !== "setPower");
    const entry = { statement, command, isUnseen: mayMove };
    if (!joinWithEarlier(kept, entry)) kept.push(entry);
  }
  return kept.map(({ statement }) => statement);
}

function setsTheSame(a: Entry, b: Entry): boolean {
  if (a.command?.op !== b.command?.op || a.command?.value !== b.command?.value) return false;
  return a.statement.operands.every((operand, at) => sameOperand(operand, b.statement.operands[at]));
}

/** Only what cannot be seen changes its order. Within one command the outputs change from A to C. */
function joinWithEarlier(kept: Entry[], later: Entry): boolean {
  const { command } = later;
  if (!command || !later.statement.operands.every(isStable)) return false;
  const at = kept.findLastIndex((it) => !it.command || setsTheSame(it, later));
  const [earlier, between] = [kept[at], kept.slice(at + 1)];
  if (!earlier?.command || earlier.statement.kind !== "effect" || earlier.command.mask & command.mask) return false;
  if (!earlier.statement.origin !== !later.statement.origin) return false;
  const touched = between.reduce((mask, it) => mask | (it.command?.mask ?? 0), 0);
  const canPass = (mover: Entry): boolean =>
    !((mover.command?.mask ?? 0) & touched) && (mover.isUnseen || between.every((it) => it.isUnseen));
  const staysInOrder = earlier.isUnseen || later.isUnseen || earlier.command.mask < (command.mask & -command.mask);
  const movesUp = canPass(later);
  if (!staysInOrder || (!movesUp && !canPass(earlier))) return false;
  const joined: Entry = {
    statement: {
      ...earlier.statement,
      literals: [earlier.statement.literals[0] | command.mask],
      checks: [...(earlier.statement.checks ?? []), ...(later.statement.checks ?? [])],
    },
    command: { ...command, mask: earlier.command.mask | command.mask },
    isUnseen: earlier.isUnseen && later.isUnseen,
  };
  kept.splice(at, 1);
  kept.splice(movesUp ? at : kept.length, 0, joined);
  return true;
}
