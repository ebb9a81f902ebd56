// Calls of the functions in scope.
import { numberIn } from "./expressions.js";
import { FULL } from "./ranges.js";
import { bare, value } from "./values.js";

/** A call of a function that `suits`, if the program has the room and the time for it. */
export function callOf(scope, depth, suits = () => true) {
  const callee = scope.dice.pickRecent(scope.functions.filter((it) => suits(it) && it.size <= scope.room + 30));
  return callee && scope.affords(callee.turns) ? call(scope, callee, depth) : undefined;
}

/** A parameter is a range, or has an `argumentIn(scope)` of its own. */
export function call(scope, { name, parameters, result, size }, depth) {
  scope.spend(size);
  const given = parameters.at(-1)?.optional && scope.dice.chance(0.5) ? parameters.slice(0, -1) : parameters;
  const args = given.map((it) => it.argumentIn?.(scope) ?? bare(numberIn(scope, it, depth)));
  return value(`${name}(${args.join(", ")})`, result ?? FULL);
}
