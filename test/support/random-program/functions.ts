// Functions: declarations and arrows, defaults, generics, closures and callbacks.
import { call } from "./calls.js";
import { condition, number, numberIn } from "./expressions.js";
import { FULL, range } from "./ranges.js";
import { braces } from "./scope.js";
import { observe, statements } from "./statements.js";
import { apply, bare, fit, value } from "./values.js";

/** Runs `write` on the scope of a function's body. Its size and turns are counted where it is called. */
export function measured(scope, write) {
  const { program } = scope;
  const { size, limit, mostTurns } = program;
  Object.assign(program, { size: 0, limit: scope.dice.pick([6, 12, 25]), mostTurns: 1 });
  const made = write(scope.inner({ exits: [], turns: 1, copies: 1, mayBeInRegion: true }));
  const cost = { size: program.size + 1, turns: program.mostTurns };
  Object.assign(program, { size, limit, mostTurns });
  return { ...cost, ...made };
}

/** Gives a function's `parameters`, `result` and cost, and the texts of its `signature` and `body`. */
export function routine(
  outer,
  { quiet = false, hasResult = quiet || outer.dice.chance(0.65), most = 3, given = [] } = {},
) {
  return measured(quiet ? outer.quietened() : outer, (scope) => {
    const { dice } = scope;
    const parameters = dice.some(Math.min(1, most), most, () => ({ ...scope.anyRange(), text: scope.name("p") }));
    const declared = parameters.map((parameter, index) => {
      parameter.optional = index === parameters.length - 1 && dice.chance(0.25);
      const first = parameter.optional ? ` = ${bare(numberIn(scope, parameter, 0))}` : "";
      scope.numbers.push({ ...parameter, writable: dice.chance(0.4), changing: true });
      return `${parameter.text}: number${first}`;
    });
    for (const parameter of given) parameter.enter(scope);
    const result = hasResult ? scope.anyRange() : undefined;
    const lines = [];
    if (scope.quiet) {
      scope.sum = scope.name("sum");
      lines.push(`let ${scope.sum} = 0;`);
    }
    const leave = (at) => {
      if (!result) return "return;";
      const made = scope.quiet ? apply("+", value(scope.sum, FULL), number(at, 1)) : number(at);
      return `return ${bare(fit(dice, made, result))};`;
    };
    scope.exits.push(leave);
    if (!result || dice.chance(0.7)) lines.push(...statements(scope, 2));
    if (result) lines.push(leave(scope));
    const list = [...given.map(({ declaration }) => declaration), ...declared].join(", ");
    const signature = `(${list}): ${result ? "number" : "void"}`;
    return { parameters: [...given, ...parameters], result, quiet: scope.quiet, signature, body: braces(lines) };
  });
}

export function declareFunction(scope, { isArrow = scope.dice.chance(0.3), ...options } = {}) {
  const [name, made] = [scope.name("f"), routine(scope, options)];
  scope.functions.push({ name, ...made });
  const { signature, body } = made;
  return isArrow ? `const ${name} = ${signature} => ${body};` : `function ${name}${signature} ${body}`;
}

/** Calls of the latest function, one after another, which is what a sub is for. */
export function repeatedCalls(scope, least, most) {
  const callee = scope.functions.at(-1);
  if (!scope.affords(callee.turns)) return [];
  return scope.dice.some(least, most, () => {
    const made = call(scope, callee, 0);
    return callee.result ? observe(scope, made) : `${made.text};`;
  });
}

export const thenCalled = (scope, declaration, most = 1) =>
  [declaration, ...repeatedCalls(scope, Math.ceil(most / 2), most)].join("\n");

/** A function inside a block, which sees the block's variables and its `this`. */
export function closure(scope) {
  return thenCalled(scope, declareFunction(scope, { isArrow: true }), 2);
}

/** A function that takes another. */
function withCallback(scope) {
  const name = scope.name("callback");
  const [takes, gives] = [scope.anyRange(), scope.anyRange()];
  const parameter = {
    declaration: `${name}: (n: number) => number`,
    enter: (inner) =>
      inner.functions.push(...[0, 1].map(() => ({ name, parameters: [takes], result: gives, size: 8, turns: 1 }))),
    argumentIn(caller) {
      const inner = caller.inner({ functions: [] });
      const text = inner.name("n");
      inner.numbers.push({ ...takes, text, changing: true });
      return `(${text}) => ${numberIn(inner, gives, 1).text}`;
    },
  };
  return declareFunction(scope, { given: [parameter], most: 1 });
}

/** A function that makes closures, each with a variable of its own. */
function factory(scope) {
  const [maker, own, bounds] = [scope.name("make"), scope.name("own"), scope.anyRange()];
  const inner = scope.inner();
  inner.numbers.push(...[0, 1].map(() => ({ ...bounds, text: own, writable: true })));
  const made = routine(inner, { most: 1 });
  const lines = [`function ${maker}(${own}: number) ${braces([`return ${made.signature} => ${made.body};`])}`];
  for (const name of scope.dice.some(1, 2, () => scope.name("f"))) {
    lines.push(`const ${name} = ${maker}(${bare(numberIn(scope, bounds))});`);
    scope.functions.push({ name, ...made });
  }
  return lines.join("\n");
}

function generic(scope) {
  const name = scope.need("choose", "function choose<T>(first: boolean, a: T, b: T): T { return first ? a : b; }");
  const bounds = scope.anyRange();
  const parameters = [{ argumentIn: (caller) => condition(caller, 0) }, bounds, bounds];
  scope.functions.push({ name: `${name}<number>`, parameters, result: bounds, size: 4, turns: 1, quiet: true });
  return repeatedCalls(scope, 1, 2).join("\n");
}

function repeater(scope) {
  const declaration =
    "function times(count: number, body: (turn: number) => void): void { for (let i = 0; i < count; i++) body(i); }";
  const body = {
    argumentIn(caller) {
      const inner = caller.inner({ functions: [], exits: [() => "return;"], turns: caller.turns * 3 });
      const text = inner.name("turn");
      inner.numbers.push({ ...range(0, 2), text, changing: true });
      return `(${text}) => ${braces(statements(inner, 1, 2))}`;
    },
  };
  scope.functions.push({ name: scope.need("times", declaration), parameters: [range(0, 3), body], size: 4, turns: 3 });
  return repeatedCalls(scope, 1, 2).join("\n");
}

export const FUNCTIONS = {
  plain: [4, (scope) => thenCalled(scope, declareFunction(scope))],
  quiet: [1, (scope) => thenCalled(scope, declareFunction(scope, { quiet: true }))],
  calledOften: [4, (scope) => thenCalled(scope, declareFunction(scope), 5)],
  withCallback: [1, (scope) => thenCalled(scope, withCallback(scope), 2)],
  factory: [0.7, (scope) => thenCalled(scope, factory(scope), 2)],
  generic: [0.4, generic],
  repeater: [0.5, repeater],
};
