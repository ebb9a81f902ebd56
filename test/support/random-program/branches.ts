// `if`, `switch` and labelled blocks.
import { comparison, condition, leaf, number, place, test } from "./expressions.js";
import { contains, range, union } from "./ranges.js";
import { braces } from "./scope.js";
import { block, declare, observe, statement, statements } from "./statements.js";
import { constantIn, constantNear, fit, literal, value } from "./values.js";

const ifElse = (scope, first, second) => `if ${test(scope)} ${first} else ${second}`;

/** Branches that begin or end alike. The common part goes in a block of its own, as it may declare names. */
function commonPart(scope, depth) {
  const before = scope.program.size;
  const common = block(scope, 0, 2);
  scope.program.size += scope.program.size - before;
  const atEnd = scope.dice.chance(0.75);
  const branch = () => braces(atEnd ? [block(scope, depth, 2), common] : [common, block(scope, depth, 2)]);
  return ifElse(scope, branch(), scope.dice.chance(0.3) ? ifElse(scope, branch(), branch()) : branch());
}

/** The same test twice, with code between that may change its outcome. */
function retest(scope, depth) {
  const again = test(scope, 0);
  const second = `if ${again} ${block(scope, 0, 1)} else ${block(scope, 0, 1)}`;
  const inner = scope.inner();
  if (scope.dice.chance(0.5)) return `if ${again} ${braces([statement(inner, depth), second])}`;
  return braces([`if ${again} ${block(scope, 0, 2)}`, statement(inner, depth), second]);
}

/** One value against a series of bounds. Each branch sees it with a narrower range. */
function ladder(scope, depth) {
  const inner = scope.inner();
  const declaration = declare(inner, number(scope));
  const subject = inner.numbers.at(-1);
  const steps = scope.dice.some(1, 3, () => {
    const [relation, bound] = [scope.dice.pick(["<", "<=", ">", ">=", "==="]), constantNear(scope.dice, subject)];
    const step = 1 / Math.max(subject.scale, bound.scale);
    const narrowed = {
      ...subject,
      low: { ">": bound.low + step, ">=": bound.low, "===": bound.low }[relation] ?? subject.low,
      high: { "<": bound.low - step, "<=": bound.low, "===": bound.low }[relation] ?? subject.high,
    };
    const branch = inner.inner();
    // A branch that cannot run may still be compiled with the subject as a constant.
    if (narrowed.low <= narrowed.high && contains(subject, narrowed) && subject.dynamic)
      branch.numbers.push(narrowed, narrowed);
    return `if ${comparison(subject, relation, bound)} ${block(branch, depth, 2)}`;
  });
  return braces([declaration, [...steps, block(inner, 0, 1)].join(" else ")]);
}

/** Each branch stores a constant, which a later test looks at. */
function decided(scope, depth) {
  const target = place(scope, ({ text }) => text);
  if (!target) return undefined;
  const [a, b] = [0, 1].map(() => constantIn(scope.dice, target));
  const stores = [a, b].map((it) => braces([...statements(scope.inner(), 0, 1), `${target.text} = ${it.text};`]));
  const later = `if ${comparison(target, scope.dice.pick(["===", "!==", "<", ">="]), a)} ${block(scope, depth, 2)}`;
  return `${ifElse(scope, ...stores)}\n${later}`;
}

/** Limits written with `if` or `?:`, and near misses, which store the number beside the limit. */
export function clamp(scope, given) {
  const { dice } = scope;
  const name = scope.name("limited");
  let bounds = given;
  const steps = dice.some(1, 2, () => {
    const limit = constantNear(dice, given);
    const nearMiss = literal(limit.low + dice.pick([0, 0, 0, 1, -1]));
    const stored = nearMiss.text;
    bounds = union(bounds, nearMiss);
    const beyond = comparison({ text: name }, dice.pick(["<", "<=", ">", ">="]), limit);
    return dice.pick([
      `if ${beyond} ${name} = ${stored};`,
      `${name} = ${beyond} ? ${stored} : ${name};`,
      `${name} = ${beyond} ? ${name} : ${stored};`,
    ]);
  });
  scope.spend(5);
  const joint = steps[0].startsWith("if") && dice.chance(0.5) ? " else " : "\n";
  return braces([`let ${name}: number = ${given.text};`, steps.join(joint), observe(scope, value(name, bounds))]);
}

function switchStatement(scope, depth) {
  const { dice } = scope;
  const subject = dice.chance(0.8) ? fit(dice, number(scope), range(0, dice.pick([2, 3, 4, 7]))) : leaf(scope);
  const cases = new Set(dice.some(1, 5, () => `case ${constantNear(dice, subject).text}`));
  const labels = [...cases];
  if (dice.chance(0.1)) labels.push(`case ${leaf(scope).text} + 0`);
  if (dice.chance(0.6)) labels.splice(dice.between(0, labels.length), 0, "default");
  const inner = scope.inner({ exits: [...scope.exits, () => "break;"] });
  scope.spend(labels.length * 2);
  const clauses = labels.map((label) =>
    dice.chance(0.15) ? `${label}:` : `${label}: ${block(inner, depth, 2)}${dice.chance(0.65) ? " break;" : ""}`,
  );
  return `switch (${subject.text} as number) ${braces(clauses)}`;
}

function labelled(scope, depth) {
  const label = scope.name("skip");
  const inner = scope.inner({ exits: [...scope.exits, () => `break ${label};`] });
  return `${label}: ${braces([...statements(inner, 0, 1), `if ${test(inner)} break ${label};`, ...statements(inner, depth)])}`;
}

function shortCircuit(scope) {
  if (scope.quiet) return undefined;
  const effect = () => `log(${literal(scope.dice.between(0, 9)).text})`;
  const first = condition(scope);
  return scope.dice.chance(0.5)
    ? `${first} ${scope.dice.pick(["&&", "||"])} ${effect()};`
    : `${first} ? ${effect()} : ${effect()};`;
}

export const BRANCHES = {
  if: [4, (scope, depth) => `if ${test(scope, 2)} ${block(scope, depth)}`],
  ifElse: [4, (scope, depth) => ifElse(scope, block(scope, depth), block(scope, depth))],
  leaving: [
    1.5,
    (scope) =>
      scope.exits.length > 0
        ? `if ${test(scope)} ${braces([observe(scope, leaf(scope)), scope.dice.pick(scope.exits)(scope)])}`
        : undefined,
  ],
  commonPart: [2, commonPart],
  retest: [1.5, retest],
  ladder: [2, ladder],
  decided: [1.5, decided],
  clamp: [1, (scope) => clamp(scope, number(scope, 1))],
  switch: [3, switchStatement],
  labelled: [0.7, labelled],
  shortCircuit: [0.3, shortCircuit],
};
