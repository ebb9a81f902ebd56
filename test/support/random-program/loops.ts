// Loops that always end.
import { MAX_INT, MIN_INT } from "../../../compiler/bytecode/machine.js";
import { sweep } from "./arrays.js";
import { clamp } from "./branches.js";
import { comparison, condition, leaf, number, test } from "./expressions.js";
import { boundsOf, FULL, isNarrow, range, union } from "./ranges.js";
import { opaque } from "./readings.js";
import { braces } from "./scope.js";
import { stateMachine } from "./state-machines.js";
import { observe, statements } from "./statements.js";
import { apply, bare, bounded, fit, literal, value } from "./values.js";

const COUNTS = [0, 1, 1, 2, 2, 2, 3, 3, 3, 4, 4, 5, 8, 10, 17, 254, 255, 255, 256, 256, 257];

/** `make` gets the scope of the body, and gives the loop's text. Most loops can be left early, and some by a label. */
export function loop(scope, turns, make, changes = {}) {
  if (!scope.affords(turns)) return undefined;
  scope.spend(3);
  const label = scope.dice.chance(0.3) ? scope.name("loop") : undefined;
  const words = scope.dice.chance(0.7) ? ["break", "continue"] : [];
  const exits = words.map((word) => () => (label ? `${word} ${label};` : `${word};`));
  const inner = scope.inner({ turns: scope.turns * Math.max(turns, 1), exits: [...scope.exits, ...exits], ...changes });
  return `${label ? `${label}: ` : ""}${make(inner)}`;
}

/** At most `most`: a constant, a hidden constant, or a computed value that may also be negative. */
function bound(scope, most, least) {
  const { dice } = scope;
  if (dice.chance(0.5)) return literal(most);
  if (dice.chance(0.5)) return opaque(scope, literal(most));
  return fit(dice, number(scope, 1), range(dice.pick([0, least]), most));
}

/** Gives the declaration, the loop with `$` for its body, and the counter's range in the body. */
const SHAPES = {
  up: [6, (i, n, count) => [`let ${i} = 0`, `for (_; ${i} < ${n}; ${i}++) $`, range(0, count - 1)]],
  upTo: [2, (i, n, count) => [`let ${i} = 1`, `for (_; ${i} <= ${n}; ++${i}) $`, range(1, count)]],
  down: [3, (i, n, count) => [`let ${i}: number = ${n}`, `for (_; ${i} > 0; ${i}--) $`, range(1, count)]],
  downTo: [2, (i, n, count) => [`let ${i} = ${n} - 1`, `for (_; ${i} >= 0; ${i} -= 1) $`, range(0, count - 1)]],
  before: [1, (i, n, count) => [`let ${i}: number = ${n}`, `while (--${i} >= 0) $`, range(0, count - 1)]],
  after: [1, (i, n, count) => [`let ${i}: number = ${n}`, `while (${i}-- > 0) $`, range(0, count - 1)]],
  doUp: [1, (i, n, count) => [`let ${i} = 0`, `do $ while (++${i} < ${n});`, range(0, count - 1)]],
};
/** These would miss the end if the bound were negative, or changed. */
const EXACT_SHAPES = {
  truthy: [2, (i, n, count) => [`let ${i}: number = ${n}`, `while (${i}--) $`, range(0, count - 1)]],
  unequal: [1, (i, n, count) => [`let ${i}: number = ${n}`, `for (_; ${i} !== 0; ${i}--) $`, range(1, count)]],
  doDown: [1, (i, n, count) => [`let ${i} = ${n} + 1`, `do $ while (--${i});`, range(1, count + 1)]],
};

/** A counter with any start and step, which may come to the very end of the 16 bits. */
function strided(scope, i, count) {
  const { dice } = scope;
  const step = dice.pick([1, 1, 2, 3, 10, 100]) * dice.pick([1, -1]);
  const end = dice.pick([dice.between(-5, 20), dice.between(-5, 20), step > 0 ? MAX_INT : MIN_INT]);
  const [start, slack] = [end - step * count, dice.between(0, Math.abs(step) - 1) * Math.sign(step)];
  const [relation, limit] = dice.pick([
    [step > 0 ? "<" : ">", end - slack],
    [step > 0 ? "<=" : ">=", end - slack - Math.sign(step)],
    ["!==", end],
  ]);
  const hide = (number) => (dice.chance(0.25) ? opaque(scope, literal(number)) : literal(number));
  const head = `for (_; ${bare({ text: comparison({ text: i }, relation, hide(limit)) })}; ${i} += ${step}) $`;
  return [
    `let ${i}: number = ${hide(start).text}`,
    head,
    union(literal(start), literal(count > 0 ? end - step : start)),
  ];
}

function counted(scope, body, count = scope.dice.pick(COUNTS)) {
  const { dice } = scope;
  if (!scope.affords(count + 1)) return undefined;
  const i = scope.name("i");
  const isExact = dice.chance(0.2);
  const [declaration, shape, { low, high }] = dice.chance(0.15)
    ? strided(scope, i, count)
    : dice.form(isExact ? EXACT_SHAPES : SHAPES, i, bound(scope, count, isExact ? 0 : -2).text, count);
  // The first clause of a `for` may hold no function.
  const outlives = !shape.includes("(_;") || declaration.includes("=>") || dice.chance(0.25);
  const text = loop(scope, count + Number(shape.startsWith("do")), (inner) => {
    if (dice.chance(0.55)) inner.numbers.push({ text: i, ...range(low, Math.max(low, high)), changing: true });
    const lines = body(inner);
    if (shape.endsWith(`${i}++) $`) && dice.chance(0.1)) lines.push(`if ${test(inner, 0)} ${i}++;`);
    return shape.replace("(_;", outlives ? "(;" : `(${declaration};`).replace("$", () => braces(lines));
  });
  if (!outlives) return text;
  return braces([`${declaration};`, text, ...(dice.chance(0.5) ? [observe(scope, { text: i })] : [])]);
}

/** A loop that only runs out, which is the kind that the firmware can count, at the limits of its counter. */
function repeat(scope) {
  const body = (inner) => [
    `${inner.sum} = int16(${inner.sum} * 3 + 1);`,
    ...statements(inner.inner({ exits: [], numbers: [...scope.numbers] }), 0, 1),
  ];
  return counted(scope, body, scope.dice.pick([0, 1, 255, 255, 256, 256, 257]));
}

/** More counted loops than the firmware has counters. */
function nest(scope, levels) {
  const body = (inner) => [
    ...(inner.dice.chance(0.2) ? statements(inner, 0, 1) : []),
    (levels > 1 && nest(inner, levels - 1)) || observe(inner, leaf(inner)),
  ];
  return counted(scope, body, scope.dice.pick([1, 2, 2, 2, 3]));
}

/** A loop whose own test may hold for ever, with a count that ends it. */
function guarded(scope, depth) {
  const { dice } = scope;
  const [fuel, turns] = [scope.name("fuel"), dice.between(1, 5)];
  const text = loop(scope, turns, (inner) => {
    const [own, body] = [test(scope), statements(inner, depth)];
    return dice.pick([
      `while (${own} && ${fuel}++ < ${turns}) ${braces(body)}`,
      `do ${braces(body)} while (++${fuel} < ${turns} && ${own});`,
      `while (true) ${braces([`if (${fuel}++ >= ${turns}) break;`, ...body])}`,
      `for (;;) ${braces([`if (${own} || ++${fuel} > ${turns}) break;`, ...body])}`,
    ]);
  });
  return text && braces([`let ${fuel} = 0;`, text]);
}

/** Takes a value apart, as in counting its bits or digits. */
function shrinking(scope, depth) {
  const rest = scope.name("rest");
  const first = apply("abs", fit(scope.dice, leaf(scope), FULL));
  if (first.text.includes("=>")) return undefined;
  const step = scope.dice.pick([`${rest} >>= 2`, `${rest} = Math.trunc(${rest} / 10)`, `${rest} &= ${rest} - 1`]);
  return loop(scope, 15, (inner) => {
    inner.numbers.push({ text: rest, ...range(Math.min(1, first.high), first.high), changing: true });
    return `for (let ${rest} = ${first.text}; ${rest} > 0; ${step}) ${braces(statements(inner, depth))}`;
  });
}

/** Every value of a short span in turn, so that a comparison that is off by one cannot hide between two readings. */
function exhaustive(scope) {
  if (scope.quiet) return undefined;
  const { dice } = scope;
  const size = dice.pick([8, 16, 32, 64]);
  const low = dice.pick([0, 0, 0, 1, -1, -size / 2, -size / 2, 1 - size, 256 - size / 2, MAX_INT - size + 1, MIN_INT]);
  const [i, x] = [scope.name("i"), scope.name("x")];
  // The compiler knows the span exactly, or only one end of it, or nothing.
  const hidden = `opaque(${i} + ${low})`;
  const first = dice.pick([
    `(opaque(${i}) & ${size - 1}) + ${low}`,
    `(opaque(${i}) & ${size - 1}) + ${low}`,
    `Math.max(${hidden}, ${low})`,
    hidden,
  ]);
  return loop(scope, size, (inner) => {
    const focus = inner.inner({
      numbers: [value(x, range(low, low + size - 1), true)],
      recent: [],
      functions: [],
      flags: [],
      quiet: true,
    });
    scope.program.limit += 10;
    const shown = () => (dice.chance(0.6) ? condition(focus) : fit(dice, number(focus, 3), FULL).text);
    const logs = dice.some(1, 3, () => `log(${shown()});`);
    inner.numbers.push(...focus.numbers);
    const more = dice.chance(0.4) ? [clamp(inner, focus.numbers[0])] : [];
    return `for (let ${i} = 0; ${i} < ${size}; ${i}++) ${braces([`const ${x}: number = ${first};`, ...logs, ...more])}`;
  });
}

function forOf(scope, depth) {
  const { dice } = scope;
  const given = dice.some(1, 4, () => (dice.chance(0.6) ? literal(dice.between(-2, 9)) : leaf(scope)));
  const items = given.every(isNarrow) ? given : given.map(bounded);
  const array = (dice.chance(0.7) && dice.pick(scope.arrays)) || {
    ...value(`[${items.map(bare).join(", ")}]`, items.reduce(union)),
    length: items.length,
  };
  if (scope.room < array.length * 4) return undefined;
  const item = scope.name("item");
  const make = (inner) => {
    inner.numbers.push({ text: item, ...boundsOf(array), changing: true });
    const body = [...statements(inner, depth, 2), ...(dice.chance(0.6) ? [observe(inner, value(item, array))] : [])];
    return `for (const ${item} of ${array.text}) ${braces(body)}`;
  };
  return loop(scope, array.length, make, { copies: scope.copies * array.length });
}

export const LOOPS = {
  counted: [10, (scope, depth) => counted(scope, (inner) => statements(inner, depth))],
  repeat: [2, repeat],
  nest: [0.8, (scope) => nest(scope, scope.dice.between(3, 6))],
  guarded: [2, guarded],
  shrinking: [0.7, shrinking],
  exhaustive: [4, exhaustive],
  forOf: [2.5, forOf],
  sweep: [5, (scope) => sweep(scope)],
  stateMachine: [2, (scope, depth) => stateMachine(scope, depth)],
};
