import { describe, expect, test } from "vitest";
import { expectSameAsJs } from "../support/oracle.js";
import { build, datalogAtEnd, TARGETS } from "../support/programs.js";

const EDGES = [-32768, -32767, -257, -7, -1, 0, 1, 2, 15, 16, 17, 31, 33, 255, 32767];
/** Constants are worked out by JavaScript itself, so a few show that each operator is the right one. */
const CONSTANT_EDGES = [-32768, -7, 0, 32767];
const PLAIN_MODES = TARGETS.map((target) => ({ target }));
/** The edges in a run-time loop, so that the code under test stands in the program once. */
const EDGE = `function edge(n: number): number { ${EDGES.map((it, n) => `if (n === ${n}) return ${it};`).join(" ")} return 0; }`;
const forEdges = (name, body) => `for (let ${name}n = 0; ${name}n < ${EDGES.length}; ${name}n++) {
  const ${name} = edge(${name}n); ${body} }`;

const COMPARISONS = ["<", "<=", ">", ">=", "===", "!=="];
const between = (tokens) => tokens.map((token) => `a ${token} b`);
const DIVISIONS = ["a % b", "Math.trunc(a / b)", "Math.floor(a / b)", "(a / b) | 0"];
/** Each with whether its result can pass 16 bits. */
const BINARY = [
  ...[...between(["+", "-", "*", "<<", ">>>"]), ...DIVISIONS.slice(1)].map((it) => [it, true]),
  ...between(["%", "&", "|", "^", ">>", ...COMPARISONS, "&&", "||"]).map((it) => [it, false]),
  ["Math.min(a, b)", false],
  ["Math.max(a, b)", false],
];

describe.each(BINARY.map((it, index) => [...it, index]))("%s", (expression, isWide, index) => {
  const applying = (result) => `function apply(a: number, b: number) { log(${result}); }`;
  const low = applying(isWide ? `int16(${expression})` : expression);
  const onVariables = EDGE + forEdges("a", forEdges("b", "apply(a, b);"));

  test("on two variables", () => expectSameAsJs(low + onVariables, PLAIN_MODES));

  if (isWide)
    test("beyond 16 bits", () =>
      expectSameAsJs(applying(`int16((${expression}) >> 16)`) + onVariables, [PLAIN_MODES[index % 2]]));

  // The targets do arithmetic alike, so they take turns.
  test("with a constant on either side", () =>
    expectSameAsJs(low + EDGE + forEdges("v", `for (const c of [${EDGES}]) { apply(v, c); apply(c, v); }`), [
      PLAIN_MODES[index % 2],
    ]));

  test("on two constants", () => {
    const rights = EDGES.filter((it) => it !== 0 || !DIVISIONS.includes(expression));
    expectSameAsJs(`${low} for (const a of [${CONSTANT_EDGES}]) for (const b of [${rights}]) apply(a, b);`, [{}]);
  });
});

test("each operation on one value", () => {
  const narrow = ["+a", "~a", "!a", "!!a", "Math.sign(a)", "Math.trunc(a)", "Math.floor(a)"];
  const wide = ["-a", "Math.abs(a)"].flatMap((it) => [`int16(${it})`, `${it} > 0`]);
  const apply = `function apply(a: number) { ${[...narrow, ...wide].map((it) => `log(${it});`).join(" ")} }`;
  expectSameAsJs(`${apply} ${EDGE} ${forEdges("v", "apply(v);")} for (const c of [${EDGES}]) apply(c);`, PLAIN_MODES);
});

test.each(TARGETS)("the stated exceptions to JavaScript, on %s", (target) => {
  const source = `
    const out = datalog(9);
    const [zero, least, most] = [shared(0), shared(-32768), shared(32767)];
    out.add(most.get() + 1); out.add(most.get() * 2); out.add(Math.trunc(least.get() / -1));
    out.add(Math.trunc(most.get() / zero.get())); out.add(Math.floor(-5 / zero.get())); out.add(7 % zero.get());
    out.add(Math.abs(least.get())); out.add(most.get() & 0xff00); out.add(int16(most.get() ^ 0xffff));`;
  expect(datalogAtEnd(build(source, { target }))).toEqual([-32768, -2, -32768, 32767, -5, 7, 32767, 0x7f00, -32768]);
});
