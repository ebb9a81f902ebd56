// Seeded programs that mix every operator and statement, and always end.
import { seededRandom } from "../../host/sim/random.js";

const CONSTANTS = [0, 1, 2, 3, 5, 7, 8, 15, 16, 100, 255, 256, 1000, 32767, -1, -2, -9, -300, -32768];
const OPERATORS = ["+", "-", "*", "%", "&", "|", "^", "+", "-", "<<", ">>"];

export function randomProgram(seed) {
  const random = seededRandom(seed);
  const pick = (items) => items[Math.floor(random() * items.length)];
  const some = (most, make) => Array.from({ length: 1 + Math.floor(random() * most) }, make);
  const functions = [];
  let names = 0;

  // Casts keep TypeScript from narrowing a value to a literal and refusing the comparison.
  const number = (text) => `(${text} as number)`;
  const leaf = (scope) => (random() < 0.7 ? pick([...scope.variables, ...scope.constants]) : `(${pick(CONSTANTS)})`);

  function value(scope, depth) {
    if (depth === 0) return number(leaf(scope));
    const sub = () => value(scope, random() < 0.5 ? 0 : depth - 1);
    const operation = () => `${sub()} ${pick(OPERATORS)} ${sub()}`;
    const form = pick([
      operation,
      operation,
      operation,
      () => `${pick(["-", "~"])}${sub()}`,
      () => `Math.${pick(["trunc", "floor"])}(${sub()} / ${sub()})`,
      () => `Math.${pick(["abs", "sign"])}(${sub()})`,
      () => `Math.${pick(["min", "max"])}(${sub()}, ${sub()})`,
      () => `${condition(scope, depth - 1)} ? ${sub()} : ${sub()}`,
      () => `(${sub()} + 0) ${pick(["&&", "||"])} ${sub()}`,
      () => pick(["++_", "_++", "--_", "_--"]).replace("_", pick(scope.variables)),
      () => `${pick(scope.variables)} ${pick(["", "+", "-", "*", "^"])}= ${sub()}`,
      () => (functions.length > 0 ? `${pick(functions)}(${sub()}, ${sub()})` : `opaque(${sub()})`),
    ]);
    return number(`(${form()})`);
  }

  function condition(scope, depth) {
    const comparison = () => `${value(scope, depth)} ${pick(["<", "<=", ">", ">=", "===", "!=="])} ${value(scope, 0)}`;
    if (depth === 0 || random() < 0.6) return `(${comparison()})`;
    return `${pick(["", "!"])}(${condition(scope, depth - 1)} ${pick(["&&", "||"])} ${condition(scope, depth - 1)})`;
  }

  function block(outer, depth, change = {}) {
    const scope = { ...outer, ...change };
    return `{ ${some(3, () => statement(scope, depth)).join("\n")} }`;
  }

  function statement(scope, depth) {
    const name = `n${names++}`;
    const declare = (keyword, list) => () => {
      const text = `${keyword} ${name}: number = ${value(scope, 2)};`;
      scope[list] = [...scope[list], name];
      return text;
    };
    const loopBody = () =>
      block(scope, depth - 1, { constants: [...scope.constants, name], exits: [...scope.exits, "break", "continue"] });
    const simple = [
      () => `${pick(scope.variables)} = ${value(scope, 2)};`,
      () => `log(${value(scope, 2)});`,
      () => `log(${condition(scope, 1)});`,
      declare("let", "variables"),
      declare("const", "constants"),
      () => (scope.exits.length > 0 ? `if (${condition(scope, 0)}) ${pick(scope.exits)};` : ""),
    ];
    const compound = [
      () => `if (${condition(scope, 1)}) ${block(scope, depth - 1)}`,
      () => `if (${condition(scope, 1)}) ${block(scope, depth - 1)} else ${block(scope, depth - 1)}`,
      () => `for (let ${name} = 0; ${name} < 3; ${name}++) ${loopBody()}`,
      () => `{ let ${name} = 2; while (${name}-- > 0) ${loopBody()} }`,
      () => `{ let ${name} = 0; do ${loopBody()} while (++${name} < 2); }`,
      () => `for (const ${name} of [${value(scope, 0)}, 4]) ${loopBody()}`,
      () => `switch (${value(scope, 1)} & 3) {
        ${["case 0", "default", "case 2"].map((it) => `${it}: ${block(scope, 0)} ${pick(["break;", ""])}`).join(" ")} }`,
    ];
    return pick(depth > 0 && random() < 0.6 ? compound : simple)();
  }

  const variables = ["a", "b", "c"];
  const lines = variables.map((name) => `let ${name}: number = opaque(${pick(CONSTANTS)});`);
  for (const name of ["f", "g"]) {
    const scope = { variables: [...variables, "p"], constants: ["q"], exits: ["return p", "return q", "return 1"] };
    lines.push(`function ${name}(p: number, q: number): number { ${block(scope, 0)} return ${value(scope, 1)}; }`);
    functions.push(name);
  }
  lines.push(...some(3, () => block({ variables, constants: [], exits: [] }, 2)));
  return [...lines, ...variables.map((name) => `log(${name});`)].join("\n");
}
