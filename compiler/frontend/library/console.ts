// console.log. A line is text, which stays on the host, around values, which the brick logs.
import { effect } from "../../ir/ir.js";
import type { Resources } from "../api/resources.js";
import type { Context } from "../context.js";
import { methods, type Value } from "../values/values.js";
import { LineFormatter } from "./line-formatter.js";

export function createConsole(context: Context, resources: Resources): Value {
  return methods("the console", {
    log(args): undefined {
      const formatter = new LineFormatter(context, args.site);
      const pieces = formatter.line(args.all);
      const number = resources.lines.push({ pieces, digits: formatter.slots.map(({ digits }) => digits) }) - 1;
      // How a line is logged depends on the rest of the program, so this only stands for it.
      const operands = formatter.slots.map(({ operand }) => operand);
      context.builder.emit(effect("log", [number], operands));
    },
  });
}
