// Blocks, and the statements that do not branch.
import { inexact, total } from "./arithmetic.js";
import { BRANCHES } from "./branches.js";
import { callOf } from "./calls.js";
import { EFFECTS } from "./effects.js";
import { condition, leaf, number, numberIn, place, test, update, use } from "./expressions.js";
import { closure } from "./functions.js";
import { LOOPS } from "./loops.js";
import { destructuring } from "./objects.js";
import { contains, FULL, isNarrow, magnitude } from "./ranges.js";
import { opaque, reading } from "./readings.js";
import { canOpenRegion, region } from "./regions.js";
import { braces } from "./scope.js";
import { applyExactly, bare, constantIn, fit, literal, narrowed, value, written } from "./values.js";

/** A log takes a whole number of 16 bits, so it is shown one part of a wide value or of a fraction. */
function partOf(scope, given) {
  const { dice } = scope;
  if (given.low === undefined || isNarrow(given)) return given;
  // The API rounds what it is given.
  if (dice.chance(0.25) && magnitude(given) < FULL.high) return given;
  const whole = given.scale > 1 ? written("*", given, literal(given.scale)) : given;
  return narrowed(isNarrow(whole) || dice.chance(0.5) ? whole : written(">>", whole, literal(dice.pick([8, 15, 16]))));
}

/** Makes a value count towards the trace. One without a range must be a whole number of about 16 bits. */
export function observe(scope, given) {
  scope.spend(2);
  const { text } = partOf(scope, given);
  const sums = scope.quiet || scope.dice.chance(scope.turns > 30 ? 0.9 : 0.1);
  if (!sums) return `log(${bare({ text })});`;
  return `${scope.sum} = int16(${scope.sum}${scope.dice.chance(0.5) ? "" : " * 3"} + ${text});`;
}

export function declare(scope, first, bounds = undefined) {
  const text = scope.name(bounds ? "v" : "c");
  scope.spend(1);
  const made = value(text, bounds ?? first, first.dynamic, !bounds && first.isBounded);
  scope.numbers.push({ ...made, writable: Boolean(bounds) });
  return `${bounds ? "let" : "const"} ${text}: number = ${bare(first)};`;
}

/** A value that the compiler cannot know, though it may know its range. */
export function unknownIn(scope, bounds) {
  const { dice } = scope;
  const unknown = dice.chance(0.5) ? reading(scope) : opaque(scope, constantIn(dice, bounds));
  if (isNarrow(bounds)) return fit(dice, unknown, bounds);
  const factor = bounds.scale > 1 ? dice.pick([1, 3]) / bounds.scale : dice.pick([61, 257, -1000]);
  return fit(dice, applyExactly("*", unknown, literal(factor)), bounds);
}

function variable(scope) {
  const bounds = scope.anyRange();
  return declare(scope, numberIn(scope, bounds, 2), bounds);
}

function flag(scope) {
  const known = scope.dice.pick(scope.flags);
  const made = scope.dice.pick([() => condition(scope), () => "true", () => "false", () => `!${known ?? "true"}`])();
  if (known && scope.dice.chance(0.7)) return `${known} = ${made};`;
  scope.flags.push(scope.name("b"));
  return `let ${scope.flags.at(-1)}: boolean = ${made};`;
}

function copy(scope) {
  const source = leaf(scope);
  const target = place(scope, (it) => contains(it, source));
  if (target && scope.dice.chance(0.7)) return `${target.text} = ${fit(scope.dice, source, target).text};`;
  return declare(scope, source, isNarrow(source) ? FULL : source);
}

const terminated = (made) => made && `${bare(made)};`;

export const SIMPLE = {
  update: [8, (scope) => terminated(update(scope, 2))],
  observe: [5, (scope) => observe(scope, number(scope, 3))],
  observeTest: [1.5, (scope) => observe(scope, { text: `(+${condition(scope)})` })],
  variable: [2, variable],
  constant: [2, (scope) => declare(scope, number(scope))],
  copy: [1.5, copy],
  flag: [1, flag],
  inexact: [2, (scope) => inexact(scope)],
  destructuring: [0.6, destructuring],
  call: [4, (scope) => terminated(callOf(scope, 1))],
  effect: [7, (scope) => (scope.quiet || scope.turns > 100 ? undefined : scope.dice.form(EFFECTS, scope))],
  exit: [
    4,
    (scope) => (scope.exits.length > 0 ? `if ${test(scope)} ${scope.dice.pickRecent(scope.exits)(scope)}` : undefined),
  ],
};

const COMPOUND = {
  branch: [5, (scope, depth) => scope.dice.form(BRANCHES, scope, depth)],
  loop: [5, (scope, depth) => scope.dice.form(LOOPS, scope, depth)],
  total: [1.5, (scope, depth) => total(scope, depth)],
  closure: [0.4, closure],
  region: [4, (scope, depth) => (canOpenRegion(scope) ? region(scope, depth) : undefined)],
};

export function statement(scope, depth) {
  const nests = depth > 0 && scope.room > 5 && scope.dice.chance(0.45);
  return (nests && scope.dice.form(COMPOUND, scope, depth - 1)) || scope.dice.form(SIMPLE, scope);
}

/** Observes most of what was declared since the scope had `count` numbers, so that some work is dead but not much. */
export function observeSince(scope, count) {
  const declared = scope.numbers.slice(count).filter(() => scope.dice.chance(0.75));
  return declared.map((it) => observe(scope, use(scope, it)));
}

/** A few statements, whose declarations stay in `scope`. */
export function statements(scope, depth, most = 3) {
  const known = scope.numbers.length;
  const lines = [statement(scope, depth)];
  for (let more = scope.dice.between(0, most - 1); more > 0 && scope.room > 0; more--)
    lines.push(statement(scope, depth));
  return [...lines, ...observeSince(scope, known)];
}

export const block = (scope, depth, most = 3) => braces(statements(scope.inner(), depth, most));
