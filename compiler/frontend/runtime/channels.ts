// Gives each task that prints its own variables, and writes out the logging of its lines.
import { FIRST_CONSOLE_VARIABLE } from "../../bytecode/console.js";
import { statementsOf } from "../../ir/def-use.js";
import { constant, type Effect, effect, type Statement, type TaskCode, use, type Variable } from "../../ir/ir.js";
import type { PrintedChannel, PrintedLine, Printing } from "../../ir/printing.js";
import { replaceStatements, type Writer } from "../../ir/writer.js";
import type { Resources } from "../api/resources.js";
import type { Context } from "../context.js";

/** The datalog's own `add` has no literal. */
const isLine = (it: Statement): it is Effect => it.kind === "effect" && it.op === "log" && it.literals.length > 0;

export function addChannels(context: Context, resources: Resources, tasks: readonly TaskCode[]): Printing | undefined {
  const printers = tasks.filter((task) => statementsOf(task).some(isLine));
  if (printers.length === 0) return undefined;
  resources.prints = true;
  const variables: Variable[] = [];
  const newVariable = (): Variable => {
    const fixed = FIRST_CONSOLE_VARIABLE - variables.length;
    const variable = { ...context.newVariable(), name: "console.log", volatile: true, external: true, fixed };
    variables.push(variable);
    return variable;
  };
  // The first also logs the header, so it is not the counter.
  const unused = [newVariable()];
  const counter = resources.datalogSize ? newVariable() : undefined;
  const nextVariable = (): Variable => unused.pop() ?? newVariable();

  const channels = printers.map((task): PrintedChannel => {
    const calls = statementsOf(task).filter(isLine);
    const values = calls.some(({ operands }) => operands.length > 0) ? nextVariable() : undefined;
    // After a line that was cut short, only a variable of their own tells tags from values.
    const mayBeCut =
      resources.tasks[task.number - 1]?.mayBeCut || task.blocks.some(({ exit }) => exit.kind === "guard");
    const tags = mayBeCut || !values ? nextVariable() : calls.length > 1 ? values : undefined;
    const lines: PrintedLine[] = [];

    const write = ({ literals, operands, origin }: Effect, writer: Writer): void => {
      const { pieces, digits } = resources.lines[literals[0]];
      const printed = values ? digits.map((it) => ({ variable: values, digits: it })) : [];
      const tag = constant(lines.push({ pieces, values: printed }) - 1);
      // The tag stands in for the line's length, until its values have their formats.
      if (counter) writer.assign(counter, "subtract", [use(counter), tag]);
      if (tags) writer.emit(effect("log", [], [writer.assign(tags, "set", [tag])]));
      for (const [index, operand] of operands.entries()) {
        writer.origin = origin && { ...origin, printed: printed[index] };
        writer.emit(effect("log", [], [operand]));
      }
      writer.origin = origin;
    };
    replaceStatements(task, (statement, writer) => {
      if (!isLine(statement)) return false;
      if (counter) writer.when(use(counter), ">", constant(0), () => write(statement, writer));
      else write(statement, writer);
      return true;
    });
    return { task, tags, values, lines };
  });
  return { channels, counter, variables };
}
