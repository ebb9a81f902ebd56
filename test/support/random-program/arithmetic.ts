// Where wide values and fractions come from.
import { leaf, number } from "./expressions.js";
import { loop } from "./loops.js";
import { magnitude, ROUNDINGS, range, union } from "./ranges.js";
import { braces } from "./scope.js";
import { observe, statements } from "./statements.js";
import { applyExactly, bare, bounded, FRACTIONS, fit, literal, value, WIDE } from "./values.js";

const FACTORS = [33, 60, 64, 100, 256, 360, 1000, 1023, 4096, 30_011, -100, -1000];
const MASKS = [0x8000, 0x8001, 0xff00, 0xffff, 0x1ffff, 0xff0000, -65_536];
const INEXACT = ["0.1", "0.6", "0.02", "1.3", "9.81", "Math.PI", "Math.SQRT1_2", "(1 / 3)"];
const TURNS = [2, 3, 5, 8, 33, 50];

const oneOf = (scope, numbers) => literal(scope.dice.pick(numbers));
const withOneOf = (operators, numbers) => (scope, depth) =>
  applyExactly(scope.dice.pick(operators), number(scope, depth), oneOf(scope, numbers));
const product = (scope, depth) => applyExactly("*", number(scope, depth), leaf(scope));
const multiple = withOneOf(["*"], FACTORS);

export const WIDE_NUMBERS = {
  product: [3, product],
  multiple: [3, multiple],
  sum: [2, (scope, depth) => applyExactly(scope.dice.pick(["+", "-"]), number(scope, depth), leaf(scope))],
  constant: [1.5, withOneOf(["+", "-", "max", "%"], WIDE)],
  mask: [2, withOneOf(["&", "&", "|", "^"], MASKS)],
  shift: [1.5, withOneOf(["<<", "<<", ">>>"], [2, 4, 8, 12, 15, 16])],
  proportion: [
    3,
    (scope, depth) => {
      const { dice } = scope;
      const dividend = dice.pick([product, multiple])(scope, depth);
      return applyExactly(dice.pick(ROUNDINGS), dividend, dice.chance(0.7) ? oneOf(scope, FACTORS) : leaf(scope));
    },
  ],
};

export const FRACTION_NUMBERS = {
  gain: [3, withOneOf(["*"], FRACTIONS)],
  offset: [1.5, withOneOf(["+", "-", "min", "max"], FRACTIONS)],
  part: [2, withOneOf(["/"], [2, 2, 4, 8])],
  rounded: [
    2,
    (scope, depth) => applyExactly(scope.dice.pick(ROUNDINGS), withOneOf(["*"], FRACTIONS)(scope, depth), literal(1)),
  ],
};

/** A sum in a counted loop, which has a bound only by the number of turns. */
export function total(scope, depth) {
  if (scope.program.numbers.length === 0) return undefined;
  const { dice } = scope;
  const [name, i, turns] = [scope.name("total"), scope.name("i"), dice.pick(TURNS)];
  const first = bounded(leaf(scope));
  let bounds = first;
  const text = loop(scope, turns, (inner) => {
    inner.numbers.push({ ...value(i, range(0, turns - 1), false, true), changing: true });
    const scale = scope.program.numbers.includes("fraction") ? 4 : 1;
    const step = fit(dice, number(inner, 1), range(-200_000, 200_000, scale));
    const most = magnitude(first) + turns * magnitude(step);
    bounds = union(union(first, step), range(-most, most));
    const adding = `${name} ${dice.pick(["+=", "+=", "-="])} ${bare(step)};`;
    const others = dice.chance(0.4) ? statements(inner, Math.min(depth, 1), 1) : [];
    return `for (let ${i} = 0; ${i} < ${turns}; ${i}++) ${braces([adding, ...others])}`;
  });
  if (!text || magnitude(bounds) * bounds.scale > 2 ** 30) return undefined;
  const result = value(name, bounds, false, true);
  scope.numbers.push(result);
  return [`let ${name}: number = ${bare(first)};`, text, observe(scope, result)].join("\n");
}

/** JavaScript rounds these fractions too, so they go only to a log that is compared within 1. */
export function inexact(scope) {
  if (scope.quiet || scope.turns > 30 || !scope.program.numbers.includes("fraction")) return undefined;
  const { dice } = scope;
  const small = () => bounded(fit(dice, number(scope, 1), range(-1023, 1023, 8))).text;
  const term = () => `${small()} * ${dice.pick(INEXACT)}`;
  const made = dice.pick([
    term,
    () => `${term()} ${dice.pick(["+", "-"])} ${term()}`,
    () => `${small()} / ${dice.pick([3, 7, 10, 2.54])}`,
    () => `${term()} / (Math.abs(${small()}) + 1)`,
    () => `Math.${dice.pick(["min", "max"])}(${term()}, ${small()})`,
  ])();
  scope.spend(8);
  return `logNear(${dice.chance(0.7) ? `Math.${dice.pick(ROUNDINGS)}(${made})` : made});`;
}
