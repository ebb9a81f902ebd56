import { describe, expect, test } from "vitest";
import { expectSameAsJs } from "../support/oracle.js";
import { build, datalogAtEnd, TARGETS } from "../support/programs.js";

const EDGES = [-32768, -32767, -257, -7, -1, 0, 1, 2, 15, 16, 17, 31, 33, 255, 32767];
const PLAIN_MODES = TARGETS.map((target) => ({ target }));
/** The edges in a run-time loop, so that the code under test stands in the program once. */
const EDGE = `function edge(n: number): number { ${EDGES.map((it, n) => `if (n === ${n}) return ${it};`).join(" ")} return 0; }`;
const forEdges = (name, body) => `for (let ${name}n = 0; ${name}n < ${EDGES.length}; ${name}n++) {
  const ${name} = edge(${name}n); ${body} }`;

const BINARY = [
  ...["+", "-", "*", "%", "&", "|", "^", "<<", ">>", ">>>", "<", "<=", ">", ">=", "===", "!==", "&&", "||"].map(
    (token) => `a ${token} b`,
  ),
  "Math.trunc(a / b)",
  "Math.floor(a / b)",
  "(a / b) | 0",
  "Math.min(a, b)",
  "Math.max(a, b)",
];

describe.each(BINARY)("%s", (expression) => {
  const apply = `function apply(a: number, b: number) { log(${expression}); } ${EDGE}`;

  test("on two variables", () => expectSameAsJs(apply + forEdges("a", forEdges("b", "apply(a, b);")), PLAIN_MODES));

  test("with a constant on either side", () =>
    expectSameAsJs(apply + forEdges("v", `for (const c of [${EDGES}]) { apply(v, c); apply(c, v); }`), PLAIN_MODES));

  test("on two constants", () =>
    expectSameAsJs(`${apply} for (const a of [${EDGES}]) for (const b of [${EDGES}]) apply(a, b);`, [{}]));
});

test.each(["-a", "+a", "~a", "!a", "!!a", "Math.abs(a)", "Math.sign(a)", "Math.trunc(a)", "Math.floor(a)"])(
  "%s",
  (it) =>
    expectSameAsJs(
      `function apply(a: number) { log(${it}); } ${EDGE} ${forEdges("v", "apply(v);")} for (const c of [${EDGES}]) apply(c);`,
      PLAIN_MODES,
    ),
);

test.each(TARGETS)("the stated exceptions to JavaScript, on %s", (target) => {
  const source = `
    const out = datalog(9);
    const [zero, least, most] = [shared(0), shared(-32768), shared(32767)];
    out.add(most.get() + 1); out.add(most.get() * 2); out.add(Math.trunc(least.get() / -1));
    out.add(Math.trunc(most.get() / zero.get())); out.add(Math.floor(-5 / zero.get())); out.add(7 % zero.get());
    out.add(Math.abs(least.get())); out.add(most.get() & 0xff00); out.add(most.get() ^ 0xffff);`;
  expect(datalogAtEnd(build(source, { target }))).toEqual([-32768, -2, -32768, 32767, -5, 7, 32767, 0x7f00, -32768]);
});
