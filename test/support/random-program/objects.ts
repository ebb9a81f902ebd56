// Objects and instances of classes, their aliases, and destructuring.
import { leaf, numberIn, place } from "./expressions.js";
import { declareFunction, measured, repeatedCalls, routine, thenCalled } from "./functions.js";
import { contains } from "./ranges.js";
import { braces } from "./scope.js";
import { bare, fit } from "./values.js";

const KEYS = ["x", "y"];
export const POINT = "{ x: number; y: number }";

function enter(scope, owner, fields) {
  for (const [index, bounds] of fields.entries())
    scope.numbers.push({ ...bounds, text: `${owner}.${KEYS[index]}`, writable: true });
}

/** One or two objects of one shape, and a function that takes two, which may be the same one. */
function objects(scope) {
  const { dice } = scope;
  const fields = KEYS.map(() => scope.anyRange());
  const names = dice.some(1, 2, () => scope.name("object"));
  if (!scope.claimVariables(names.length * fields.length)) return undefined;
  const lines = names.map((name) => {
    const text = `const ${name}: ${POINT} = { ${KEYS.map((key, index) => `${key}: ${bare(numberIn(scope, fields[index]))}`).join(", ")} };`;
    enter(scope, name, fields);
    return text;
  });
  if (dice.chance(0.5)) {
    const alias = scope.name("alias");
    lines.push(`const ${alias} = ${dice.pick([names[0], `{ inner: ${names[0]} }.inner`, `[${names[0]}][0]`])};`);
    enter(scope, alias, fields);
    names.push(alias);
  }
  if (dice.chance(0.3)) {
    const copy = scope.name("copy");
    lines.push(`const { y: ${copy} } = ${dice.pick(names)};`);
    scope.numbers.push({ ...fields[1], text: copy });
  }
  if (dice.chance(0.4)) return lines.join("\n");
  const given = dice
    .some(1, 2, () => scope.name("reference"))
    .map((name) => ({
      declaration: `${name}: ${POINT}`,
      enter: (inner) => enter(inner, name, fields),
      argumentIn: () => dice.pick(names),
    }));
  return [...lines, thenCalled(scope, declareFunction(scope, { given, most: 1 }), 3)].join("\n");
}

/** A class with a parameter property, a field, a getter and methods, and one or two instances. */
function instances(scope) {
  const { dice } = scope;
  const [type, fields, result] = [scope.name("Thing"), KEYS.map(() => scope.anyRange()), scope.anyRange()];
  const names = dice.some(1, 2, () => scope.name("thing"));
  if (!scope.claimVariables(names.length * fields.length)) return undefined;
  const firstY = bare(numberIn(scope, fields[1]));
  const inside = scope.inner();
  enter(inside, "this", fields);
  // The getter calls nothing, so that it is as cheap to use as any other name.
  const getter = measured(inside.inner({ functions: [] }), (inner) => numberIn(inner, result, 1));
  inside.numbers.push({ ...result, text: "this.level", changing: true });
  const methods = dice.some(1, 2, (index) => {
    const method = { ...routine(inside, { most: 2 }), key: `act${index}` };
    inside.functions.push({ ...method, name: `this.${method.key}` });
    return method;
  });
  const members = [
    `y: number = ${firstY};`,
    "constructor(public x: number) {}",
    `get level(): number { return ${bare(getter)}; }`,
    ...methods.map(({ key, signature, body }) => `${key}${signature} ${body}`),
  ];
  const uses = names.flatMap((name) => {
    const made = `const ${name} = new ${type}(${bare(numberIn(scope, fields[0]))});`;
    enter(scope, name, fields);
    scope.numbers.push({ ...result, text: `${name}.level`, changing: true });
    scope.functions.push(...methods.map((method) => ({ ...method, name: `${name}.${method.key}` })));
    return [made, ...repeatedCalls(scope, 1, 2)];
  });
  return [`class ${type} ${braces(members)}`, ...uses].join("\n");
}

/** Swaps, rotations, and other assignments of several values at once. */
export function destructuring(scope) {
  const { dice } = scope;
  const first = place(scope);
  if (!first) return undefined;
  const alike = (it) => dice.chance(0.3) || (contains(it, first) && contains(first, it));
  const targets = [first, ...dice.some(1, 2, () => place(scope, alike) ?? first)];
  const values = targets.map((target, index) =>
    bare(fit(dice, dice.chance(0.8) ? targets[(index + 1) % targets.length] : leaf(scope), target)),
  );
  scope.spend(targets.length + 1);
  if (dice.chance(0.8)) return `[${targets.map(({ text }) => text).join(", ")}] = [${values.join(", ")}];`;
  const object = (texts) => `{ ${texts.map((text, index) => `k${index}: ${text}`).join(", ")} }`;
  return `(${object(targets.map(({ text }) => text))} = ${object(values)});`;
}

export const OBJECTS = { objects: [3, objects], instances: [2, instances] };
