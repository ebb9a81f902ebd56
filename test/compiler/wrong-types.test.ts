// A key or a case that is missing, though the types rule that out.
import { expect, test } from "vitest";
import { compile } from "../../compiler/index.js";
import { expectSameAsJs } from "../support/oracle.js";
import { build, instructionsOf, run, sourceFile, TARGETS } from "../support/programs.js";

const ENUM = "enum C { A = 1, B, C }";
const TABLE = `${ENUM} const T = { [C.A]: 10, [C.B]: 0, [C.C]: 35 };`;
const SWITCH = `${ENUM} function f(c: C): number { switch (c) { case C.A: return 10; case C.B: return 0; case C.C: return 35; } }`;
const forEachKey = (body) => `for (let n = -1; n < 6; n++) { const c: C = n; ${body} }`;

test.each(
  Object.entries({
    "a handler is called with ?.": `enum C { Go = 1, Stop } const ON = { [C.Go]: () => log(1), [C.Stop]: () => log(2) };
      ${forEachKey("ON[c]?.(); log(9);")}`,
    "a handler is tested": `enum C { Go = 1, Stop = 4 } const ON: Record<number, (() => void) | undefined> = { 1: () => log(1), 4: () => log(2) };
      ${forEachKey("const h = ON[c]; if (h !== undefined) h(); if (h) h(); log(9);")}`,
    "a string's narrowing is stale": `type S = "idle" | "run" | "stop"; const SPEED: Partial<Record<S, number>> = { idle: 1, run: 7 };
      let s: S = "idle"; function halt() { s = "stop"; } halt(); log(SPEED[s] ?? -1);`,
    "an enum's narrowing is stale": `${ENUM} const SPEED: Partial<Record<C, number>> = { [C.A]: 1, [C.B]: 7 };
      let s: C = C.A; function halt() { s = C.C; } halt(); log(SPEED[s] ?? -1);`,
    "a field's narrowing is stale": `class M { m: "a" | "b" = "a"; T: Partial<Record<"a" | "b", () => void>> = { a: () => log(1) };
      next() { this.m = "b"; } go() { if (this.m === "a") { this.next(); this.T[this.m]?.(); } log(2); } } new M().go();`,
    "the key is generic": `function get<K extends number>(r: Partial<Record<K, number>>, k: K) { return r[k] ?? -1; }
      enum M { A, B, C } log(get<M>({ [M.A]: 5, [M.B]: 6 }, opaque(2)));`,
    "a lookup is compared, tested and defaulted": `${TABLE} const show = (v = -2) => log(v);
      ${forEachKey("log(T[c] === 35); log(!T[c]); log(T[c] || 4); show(T[c]); switch (T[c]) { case 10: log(1); }")}`,
    "one lookup is both used and tested": `${TABLE} ${forEachKey("const v = T[c]; if (n === 3) log(v + 1); log(v ?? -1);")}`,
    "a chain's result is used": `${ENUM} const P = { [C.A]: { x: 1 }, [C.B]: { x: 5 }, [C.C]: { x: 7 } };
      ${forEachKey("if (n === 2) log(P[c]?.x + 1); log(P[c]?.x ?? -1);")}`,
    "a lookup is compared and stored": `${TABLE} const c: C = opaque(3); let v = T[c]; log(v === 35); v++; log(v);`,
    "a lookup is the key of another": `${TABLE} const N = { [C.A]: C.B, [C.B]: C.C, [C.C]: C.A };
      ${forEachKey("log(T[N[c]] ?? -1); if (n === 1) log(T[N[N[c]]]);")}`,
    "a lookup is tested, and copies of it are used": `${TABLE} const c: C = opaque(3); const v = T[c]; log(v ?? 1);
      let w = v; log(++w); const a = [v, 2]; log(a[opaque(0)] + 1); const o = { v }; o.v++; log(o.v);`,
    "a function ends without a result": `${SWITCH} ${forEachKey("log(f(c) ?? -1); log(f(c) === 0); if (n === 1) log(f(c) + 1);")}`,
    "a variable that a switch sets is only used": `${ENUM} let x: number; const c: C = opaque(2);
      switch (c) { case C.A: x = 1; break; case C.B: case C.C: x = 5; } log(x); ((p = 3) => log(p))(x);`,
    "a field that may be absent is spread over nothing": `const o: { a?: number } = {}; if (opaque(0)) o.a = undefined;
      log({ ...o }.a ?? 7); log({ ...o, a: 2 }.a);`,
  }),
)("%s", (_, source) => {
  expectSameAsJs(source);
});

const ABSENT = "const o: { a?: number } = {};";

test.each([
  ["let x: number; let k: 0 | 1 = 0; function f() { k = 1; } f(); switch (k) { case 0: x = 5; } sleep(x ?? 7);", 2001],
  [
    "let x: number; const k = message() as 0; switch (k) { case 0: x = 5; } const y = x; if (y === undefined) sleep(10);",
    2001,
  ],
  [`${TABLE} let v: number | undefined = 0; v = T[message() as C]; sleep(v ?? 7);`, 2004],
  [`${ENUM} const T: Record<number, number> = { 1: 5 }; let v = T[message() as C.A]; sleep(v ?? 7); v = 2;`, 2004],
  [`${SWITCH} const o = { v: 0 }; if (message()) o.v = f(message()); sleep(o.v ?? 7);`, 2004],
  [`${ABSENT} if (message()) o.a = undefined; sleep({ a: 1, ...o }.a ?? 7);`, 2001],
  [`${ABSENT} while (true) { sleep({ a: 1, ...{ ...o } }.a ?? 7); o.a = undefined; }`, 2001],
])("refuses %s", (source, number) => {
  const { diagnostics } = compile(sourceFile(source));
  expect(diagnostics.map(({ code }) => code)).toEqual([`RCX${number}`]);
});

test.each(TARGETS)("on %s a plain lookup costs what an array's does", (target) => {
  const codeOf = (table) =>
    instructionsOf(build(`enum S { A, B, C } const T = ${table}; motor("A").forward(T[message() as S]);`, { target }));
  expect(codeOf("{ [S.A]: 1, [S.B]: 7, [S.C]: 2 }")).toEqual(codeOf("[1, 7, 2]"));
});

test("the simulator warns of a missing key that is taken on trust", () => {
  const source = `enum C { A = 1, B } const ON = { [C.A]: () => sleep(10), [C.B]: () => sleep(20) }; ON[message() as C]();`;
  expect(run(build(source)).warnings).toEqual([expect.stringContaining("the index is 0")]);
});
