// Number expressions and conditions. Each text is in brackets, unless it needs none anywhere.
import { FRACTION_NUMBERS, WIDE_NUMBERS } from "./arithmetic.js";
import { callOf } from "./calls.js";
import { FULL, isFull, ROUNDINGS, range } from "./ranges.js";
import { reading, touch } from "./readings.js";
import {
  anyConstant,
  apply,
  applyExactly,
  bare,
  constantIn,
  constantNear,
  either,
  fit,
  literal,
  value,
  written,
} from "./values.js";

const DIVISORS = [1, 2, 2, 3, 4, 4, 5, 7, 8, 10, 16, 100, 256, 16384, -1, -2, -3, -8, 0];
const MASKS = [1, 1, 2, 3, 3, 4, 6, 7, 7, 8, 15, 31, 0xf0, 255, 256, 1023, 32767, -2, -4, -256];
const SHIFTS = [0, 1, 1, 1, 2, 2, 3, 4, 5, 7, 8, 14, 15, 16, 17, 31, 32, 33];
const CONSTANTS_FOR = {
  ...Object.fromEntries([...ROUNDINGS, "%"].map((it) => [it, DIVISORS])),
  ...Object.fromEntries(["&", "|", "^"].map((it) => [it, MASKS])),
  ...Object.fromEntries(["<<", ">>", ">>>"].map((it) => [it, SHIFTS])),
};
const COMPOUND = ["+", "+", "+", "-", "-", "*", "%", "&", "|", "^", "<<", ">>", ">>>"];
const RELATIONS = ["<", "<=", ">", ">=", "===", "!=="];

export const use = (scope, named) => named && { ...named, text: named.text ?? named.textIn(scope) };

/** A variable, a field or an element that may be assigned. */
export function place(scope, suits = () => true) {
  return use(scope, scope.dice.pickRecent(scope.numbers.filter((it) => it.writable && suits(it))));
}

const LEAVES = {
  named: [12, (scope) => use(scope, scope.dice.pickRecent(scope.numbers))],
  recent: [3, (scope) => scope.dice.pickRecent(scope.recent)],
  reading: [1.5, reading],
};

export function leaf(scope) {
  return (scope.dice.chance(0.97) && scope.dice.form(LEAVES, scope)) || anyConstant(scope.dice);
}

function rightOperand(scope, operator, left, depth) {
  const { dice } = scope;
  if (dice.chance(0.6)) {
    if (operator === "min" || operator === "max") return constantNear(dice, left);
    return operator in CONSTANTS_FOR ? literal(dice.pick(CONSTANTS_FOR[operator])) : anyConstant(dice);
  }
  const right = number(scope, depth);
  if (CONSTANTS_FOR[operator] !== SHIFTS) return right;
  scope.spend(6);
  return dice.chance(0.7) ? fit(dice, right, range(0, dice.pick([3, 7, 15]))) : right;
}

const binary =
  (...operators) =>
  (scope, depth) => {
    const operator = scope.dice.pick(operators);
    const left = number(scope, depth);
    const right = rightOperand(scope, operator, left, depth);
    return scope.dice.chance(operator in CONSTANTS_FOR ? 0.1 : 0.3)
      ? apply(operator, right, left)
      : apply(operator, left, right);
  };

/** Constants for the optimiser to gather, such as `(x + 3) * 2 - 1` or `x / 2 / 5`. */
function chain(scope) {
  const { dice } = scope;
  const operators = dice.pick([
    ["+", "-"],
    ["+", "-", "*"],
    ["*", "trunc"],
    ["trunc", "floor", ">>"],
    ["&", "|", "^"],
    ["<<", ">>", "&"],
    ["%"],
  ]);
  let result = leaf(scope);
  for (const operator of dice.some(2, 3, () => dice.pick(operators))) {
    const constant = operator in CONSTANTS_FOR ? literal(dice.pick(CONSTANTS_FOR[operator])) : anyConstant(dice);
    result = operator === "-" && dice.chance(0.5) ? apply("-", constant, result) : apply(operator, result, constant);
    scope.spend(1);
  }
  return result;
}

/** A sum or a product whose largest value just fits 16 bits, or just does not. */
function nearOverflow(scope) {
  const { dice } = scope;
  const operand = fit(dice, leaf(scope), dice.pick([range(0, 1023), range(0, 255), range(-128, 127)]));
  if (operand.high < 2) return undefined;
  const excess = dice.between(0, 1);
  const combine = scope.program.numbers.includes("wide") ? applyExactly : apply;
  return dice.pick([
    combine("+", operand, literal(FULL.high - operand.high + excess)),
    combine("-", literal(FULL.low + operand.high - excess), operand),
    combine("*", operand, literal(Math.floor(FULL.high / operand.high) + excess)),
  ]);
}

/** An assignment, as an expression. What it stores is within the range of its target, unless a count passes 16 bits. */
export function update(scope, depth) {
  const { dice } = scope;
  const target = place(scope);
  if (!target) return undefined;
  scope.spend(1);
  const made = (text) => value(`(${text})`, target);
  if (isFull(target) && dice.chance(0.25))
    return made(dice.pick(["++_", "_++", "--_", "_--", "_ += 3", "_ -= 2"]).replace("_", () => target.text));
  if (dice.chance(0.55)) {
    const operator = dice.pick(COMPOUND);
    const right = rightOperand(scope, operator, target, depth);
    const fitted = fit(dice, apply(operator, target, right), target);
    const isPlain = fitted.text === written(operator, target, right).text;
    return made(isPlain ? `${target.text} ${operator}= ${bare(right)}` : `${target.text} = ${bare(fitted)}`);
  }
  const token = dice.chance(0.1) ? dice.pick(["||=", "&&="]) : "=";
  return made(`${target.text} ${token} ${bare(numberIn(scope, target, depth))}`);
}

/** One of the forms that `formsOf` gives, in a program that has this kind of number. They cost more than others. */
const ofKind = (kind, formsOf) => (scope, depth) => {
  if (!scope.program.numbers.includes(kind)) return undefined;
  scope.spend(4);
  return scope.dice.form(formsOf(), scope, depth);
};

const NUMBERS = {
  wide: [12, ofKind("wide", () => WIDE_NUMBERS)],
  fraction: [12, ofKind("fraction", () => FRACTION_NUMBERS)],
  sum: [8, binary("+", "-")],
  product: [2, binary("*")],
  quotient: [3, binary("trunc", "trunc", "floor", "floor", "ceil", "round")],
  remainder: [2, binary("%")],
  mask: [3, binary("&")],
  bits: [2, binary("|", "^", "^")],
  shift: [3, binary("<<", ">>", ">>", ">>", ">>>")],
  extreme: [2, binary("min", "max")],
  chain: [3, chain],
  nearOverflow: [1, nearOverflow],
  update: [1.5, update],
  call: [5, (scope, depth) => callOf(scope, depth, ({ result }) => result)],
  math: [1.5, (scope, depth) => apply(scope.dice.pick(["abs", "abs", "sign"]), number(scope, depth))],
  negation: [1.5, (scope, depth) => apply(scope.dice.chance(0.4) ? "not" : "negation", number(scope, depth))],
  orZero: [
    0.7,
    (scope, depth) => {
      const [a, b] = [number(scope, depth), literal(scope.dice.pick(DIVISORS))];
      const made = apply("trunc", a, b);
      return made.text === `Math.trunc(${a.text} / ${b.text})`
        ? { ...made, text: `((${a.text} / ${b.text}) | 0)` }
        : made;
    },
  ],
  choice: [
    2,
    (scope, depth) => {
      const test = condition(scope, depth);
      const [a, b] = [0, 1].map(() => (scope.dice.chance(0.4) ? anyConstant(scope.dice) : number(scope, depth)));
      return either(a, b, (x, y) => `(${test} ? ${x.text} : ${y.text})`);
    },
  ],
  logical: [
    1,
    (scope, depth) => {
      const [a, b] = [number(scope, depth), number(scope, depth)];
      return either(a, b, (x, y) => `(${truthOf(x)} ${scope.dice.pick(["&&", "||"])} ${y.text})`);
    },
  ],
  truth: [0.7, (scope, depth) => value(`(+${condition(scope, depth)})`, range(0, 1), false, true)],
};

/** TypeScript refuses to test what it sees to be a literal. */
const truthOf = ({ text, dynamic }) => (dynamic ? text : `(${text} + 0)`);

export function number(scope, depth = 2) {
  if (depth <= 0 || scope.room <= 0 || scope.dice.chance(0.2)) return leaf(scope);
  const before = scope.program.size;
  scope.spend(2);
  const made = scope.dice.form(NUMBERS, scope, scope.dice.between(0, depth - 1));
  if (scope.program.size - before <= 5 && made.low < made.high) scope.recent.push(made);
  return made;
}

export function numberIn(scope, bounds, depth = 1) {
  const { dice } = scope;
  return dice.chance(0.2) ? constantIn(dice, bounds) : fit(dice, number(scope, depth), bounds);
}

/** The cast keeps TypeScript from narrowing a value to a literal, and then refusing another comparison. */
export function comparison(left, relation, right) {
  const isEquality = relation.length === 3;
  return `(${isEquality ? `(${left.text} as number)` : left.text} ${relation} ${right.text})`;
}

function withConstant(scope, left) {
  const { dice } = scope;
  const [relation, constant] = [dice.pick(RELATIONS), constantNear(dice, left)];
  return dice.chance(0.2) ? comparison(constant, relation, left) : comparison(left, relation, constant);
}

const logical = (scope, left, right) => `(${left} ${scope.dice.pick(["&&", "||"])} ${right})`;

const CONDITIONS = {
  edge: [6, (scope, depth) => withConstant(scope, number(scope, depth))],
  oneStep: [
    4,
    (scope) =>
      withConstant(
        scope,
        scope.dice.pick([binary("+", "-"), binary("trunc", "floor", ">>"), binary("&", "%", "*")])(scope, 0),
      ),
  ],
  pair: [3, (scope, depth) => comparison(number(scope, depth), scope.dice.pick(RELATIONS), leaf(scope))],
  band: [
    1.5,
    (scope) => {
      const subject = leaf(scope);
      return logical(scope, withConstant(scope, subject), withConstant(scope, subject));
    },
  ],
  truthy: [1, (scope, depth) => `(${scope.dice.pick(["!", "!!"])}${truthOf(number(scope, depth))})`],
  flag: [2, (scope) => (scope.flags.length > 0 ? `(${scope.dice.pick(scope.flags)} as boolean)` : undefined)],
  touch: [0.7, touch],
  logical: [
    3,
    (scope, depth) =>
      depth > 0 ? logical(scope, condition(scope, depth - 1), condition(scope, depth - 1)) : undefined,
  ],
  not: [0.7, (scope, depth) => (depth > 0 ? `(!${condition(scope, depth)})` : undefined)],
  alike: [
    0.3,
    (scope, depth) =>
      depth > 0
        ? `((${condition(scope, 0)} as boolean) ${scope.dice.pick(["===", "!=="])} ${condition(scope, 0)})`
        : undefined,
  ],
};

export function condition(scope, depth = 1) {
  scope.spend(1);
  return scope.dice.form(CONDITIONS, scope, scope.room > 0 ? depth : 0);
}

/** A condition in the brackets of an `if` or a `while`. */
export const test = (scope, depth = 1) => `(${bare({ text: condition(scope, depth) })})`;
