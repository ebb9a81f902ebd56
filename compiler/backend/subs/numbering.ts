import type { Line } from "../code.js";
import type { Outlined } from "./outline.js";

/**
 * Numbers the subs in the order of their first calls, and drops any that nothing calls. A small edit then seldom
 * changes a number, so a download can leave the other chunks as they are.
 */
export function numberedByFirstCall({ tasks, subs }: Outlined): Outlined {
  const order = [...new Set(tasks.flat().flatMap(({ op, literals }) => (op === "call" ? literals : [])))];
  const renumber = (line: Line): Line =>
    line.op === "call" ? { ...line, literals: [order.indexOf(line.literals[0])] } : line;
  return { tasks: tasks.map((lines) => lines.map(renumber)), subs: order.map((number) => subs[number]) };
}
