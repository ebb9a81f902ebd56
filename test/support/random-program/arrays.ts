// Constant tables, also in JSON, and mutable arrays, of one or two dimensions or of objects, and the loops that go over them.
import { numberIn, test } from "./expressions.js";
import { declareFunction, thenCalled } from "./functions.js";
import { POINT } from "./objects.js";
import { boundsOf, range, union } from "./ranges.js";
import { braces } from "./scope.js";
import { observe, statements } from "./statements.js";
import { bare, constantIn, literal, value } from "./values.js";

const list = (items) => `[${items.join(", ")}]`;

function index(scope, length) {
  const { dice } = scope;
  if (dice.chance(0.35) || scope.room <= 0) return `[${dice.between(0, length - 1)}]`;
  scope.spend(length * 2);
  return `[${bare(numberIn(scope, range(0, length - 1), dice.between(0, 1)))}]`;
}

/** Each gives an array's text from that of its `cell`s, how many those are, and how to reach one. */
const LAYOUTS = {
  flat: [
    5,
    (length, cell) => ({
      type: "number[]",
      cells: length,
      text: () => list(cell(length)),
      path: (at) => index(at, length),
      length,
    }),
  ],
  grid: [
    1,
    (length, cell) => {
      const columns = Math.min(length, 3);
      return {
        type: "number[][]",
        cells: 2 * columns,
        text: () => list([list(cell(columns)), list(cell(columns))]),
        path: (at) => index(at, 2) + index(at, columns),
      };
    },
  ],
  records: [
    1,
    (length, cell) => {
      const rows = Math.min(length, 3);
      const text = () => list(Array.from({ length: rows }, () => `{ x: ${cell(1)}, y: ${cell(1)} }`));
      return {
        type: `${POINT}[]`,
        cells: 2 * rows,
        text,
        path: (at) => `${index(at, rows)}.${at.dice.pick(["x", "y"])}`,
      };
    },
  ],
};

function enter(scope, name, { path, length }, bounds, writable) {
  const element = { ...boundsOf(bounds), writable, textIn: (at) => name + path(at) };
  scope.numbers.push(element, element);
  if (length) scope.arrays.push({ text: name, ...boundsOf(bounds), length, writable });
}

/** Evenly spaced, or nearly, or with many repeats: what the optimiser might turn into arithmetic or fewer tests. */
function table(scope) {
  const { dice } = scope;
  const [name, bounds, step, entries] = [scope.name("table"), scope.anyRange(), dice.between(-3, 10), []];
  const next = dice.pick([
    () => constantIn(dice, bounds),
    () => literal(5 + step * entries.length + Number(dice.chance(0.1))),
    () => literal(dice.between(0, 1)),
  ]);
  const cell = (count) => dice.some(count, count, () => bare(entries[entries.push(next()) - 1]));
  const layout = dice.form(LAYOUTS, dice.pick([1, 2, 3, 4, 4, 5, 8]), cell);
  const text = layout.text();
  enter(scope, name, layout, entries.reduce(union), false);
  if (dice.chance(0.75)) return `const ${name} = ${text} as const;`;
  const file = `${name}.json`;
  scope.program.files[file] = `{ "rows": ${text.replace(/[xy](?=:)/g, '"$&"')} }`;
  const data = scope.need(`${name}File`, `import ${name}File from "./${file}";`);
  return dice.pick([`const ${name} = ${data}.rows;`, `const { rows: ${name} } = ${data};`]);
}

function mutable(scope) {
  const { dice } = scope;
  const [name, bounds, startsAtZero] = [scope.name("array"), scope.anyRange(), dice.chance(0.4)];
  const first = () => (startsAtZero ? `${Math.max(bounds.low, 0)}` : bare(numberIn(scope, bounds, 0)));
  const layout = dice.form(LAYOUTS, dice.pick([1, 2, 3, 3, 4, 4, 5]), (count) => dice.some(count, count, first));
  if (!scope.claimVariables(layout.cells)) return undefined;
  const declaration = `const ${name}: ${layout.type} = ${layout.text()};`;
  enter(scope, name, layout, bounds, true);
  return layout.length && dice.chance(0.6) ? `${declaration}\n${sweep(scope, scope.arrays.at(-1))}` : declaration;
}

/** A loop over an array's indexes: all, or all but one, or until it breaks. It fills, shifts or reads the array. */
export function sweep(scope, array = scope.dice.pickRecent(scope.arrays)) {
  if (!array || !scope.affords(array.length)) return undefined;
  const { dice } = scope;
  const i = scope.name("i");
  const [from, short] = [0, 1].map(() => Number(dice.chance(0.2) && array.length > 2));
  const end = `${array.text}.length${short ? " - 1" : ""}`;
  const inner = scope.inner({
    turns: scope.turns * array.length,
    exits: [...scope.exits, () => "break;", () => "continue;"],
  });
  inner.numbers.push({ text: i, ...range(from, array.length - 1 - short), changing: true });
  const element = `${array.text}[${i}]`;
  inner.numbers.push({ text: element, ...boundsOf(array), writable: array.writable, changing: true });
  inner.spend(3 + array.length);
  const neighbour = `${array.text}[${i} ${from ? "-" : "+"} 1]`;
  const early = dice.chance(0.2)
    ? [`if ${test(dice.chance(0.5) ? scope : inner, 0)} ${dice.pick(["break;", "continue;"])}`]
    : [];
  const work = dice.pick([
    () => (array.writable ? [`${element} = ${bare(numberIn(inner, array))};`] : []),
    () => (array.writable ? [`${element} = ${from || short ? neighbour : bare(numberIn(inner, array))};`] : []),
    () => statements(inner, 1, 2),
  ])();
  const body = braces([
    ...early,
    ...(work.length > 0 ? work : [observe(inner, value(element, array))]),
    ...(dice.chance(0.25) ? [`if ${test(scope, 0)} break;`] : []),
  ]);
  return dice.chance(0.75)
    ? `for (let ${i} = ${from}; ${i} < ${end}; ${i}++) ${body}`
    : `for (let ${i} = ${end} - 1; ${i} >= ${from}; ${i}--) ${body}`;
}

/** A function that is given an array by reference, which it can also reach by its own name. */
function passed(scope) {
  const array = scope.dice.pick(scope.arrays.filter(({ writable }) => writable));
  if (!array) return undefined;
  const name = scope.name("items");
  const parameter = {
    declaration: `${name}: number[]`,
    enter: (inner) => enter(inner, name, { path: (at) => index(at, array.length), length: array.length }, array, true),
    argumentIn: () => array.text,
  };
  return thenCalled(scope, declareFunction(scope, { given: [parameter], most: 1 }), 2);
}

/** Makes every element of the mutable arrays count towards the trace. */
export function observeArrays(scope) {
  const shown = scope.arrays.filter(({ writable }) => writable && scope.dice.chance(0.7));
  return shown.map((array) => `for (const item of ${array.text}) ${observe(scope, value("item", array))}`);
}

export const ARRAYS = { table: [3, table], mutable: [4, mutable], passed: [2, passed] };
