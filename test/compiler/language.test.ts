import { expect, test } from "vitest";
import { expectSameAsJs } from "../support/oracle.js";
import { build, datalogAtEnd } from "../support/programs.js";

const SNIPPETS = {
  "continue still runs the loop's update": `for (let i = 0; i < 4; i++) { if (i === 2) continue; log(i); }`,
  "continue in do...while goes to the test": `let n = 0; do { n++; if (n & 1) continue; log(n); } while (n < 5); log(n);`,
  "while, with break": `let n = opaque(27); let steps = 0;
    while (true) { if (n === 1) break; n = n & 1 ? 3 * n + 1 : n >> 1; steps++; } log(steps);`,
  "a loop that never runs": `for (let i = opaque(5); i < 5; i++) log(i); while (opaque(0) > 0) log(1); log(2);`,
  "for with no clauses, and with commas": `let a = 0; for (;;) { if (++a > 2) break; } log(a);
    for (let i = 0, j = 6; i < j; i++, j--) log(i * 10 + j);`,
  "for...of, with break and continue": `for (const n of [1, 2, 3, 4, 5]) {
    if (n === opaque(2)) continue; if (n === opaque(4)) break; log(n); }`,
  labels: `outer: for (let i = 0; i < 4; i++) { for (let j = 0; j < 4; j++) {
      if (j > i) continue outer; if (i === 3) break outer; log(i * 10 + j); } }
    block: { if (opaque(1)) break block; log(99); } log(7);`,
  "switch falls through, with its default in the middle": `for (let i = 0; i < 6; i++) {
    switch (i) { case 0: log(10); case 1: log(11); break; default: log(12); case 3: log(13); continue; case 4: } log(i); }`,
  "switch reads its subject once": `let n = opaque(1); switch (n) { case n++ - 1: log(0); break; case 1: log(n); }`,
  "switch on true": `const n = opaque(7); switch (true) { case n < 5: log(1); break; case n < 10: log(2); break; }`,
  "a state machine over an enum": `enum State { Idle, Run = 5, Done }
    function next(state: State): State { switch (state) {
      case State.Idle: return State.Run; case State.Run: return State.Done; case State.Done: return State.Idle; } }
    let state: State = State.Idle; for (let i = 0; i < 5; i++) { state = next(state); log(state); }`,
  "enums with computed members": `const enum Bit { A = 1 << 0, B = 1 << 1, Both = A | B, Low = -2, Next }
    log(Bit.Both); log(Bit.Next);`,
  "booleans in variables": `let on = false; let seen: boolean; seen = opaque(3) > 2;
    for (let i = 0; i < 3; i++) { on = !on; log(on); log(on === seen); log(on && seen || !on && !seen); }`,
  "operands are read from left to right": `let x = opaque(1); const bump = () => (x *= 10);
    log(x + bump()); log(bump() - x); x = 2; x += bump(); log(x); x = 3; log(x++ + x++ * --x); log(x > bump());`,
  "arguments are read before the call": `let x = opaque(1);
    function f(a: number, b: number, c: number) { x = 50; log(a); log(b); log(c); } f(x, x++, x); log(x);`,
  "a parameter is a copy": `function down(n: number) { while (n > 0) n--; return n; }
    let n = opaque(3); const k = opaque(4); log(down(n)); log(n); log(down(k)); log(k); n++;`,
  "a const keeps its value when its source changes": `let a = opaque(1); let b = opaque(2);
    for (let i = 0; i < 3; i++) { const old = a; a = b; b = old + b; log(old); } log(a); log(b);`,
  "a variable on the right of its own assignment": `let a = opaque(3); const b = opaque(20);
    a = b - a; log(a); a = Math.trunc(100 / a); log(a); a = a * a - a; log(a); a = b % a + a; log(a);`,
  "short circuits skip their effects": `const t = (n: number) => { log(n); return opaque(n) > 2; };
    if (t(1) && t(2) || t(3) && !t(4)) log(0); t(5) || t(6); t(1) ? t(7) : t(8); log(t(0) && t(9));`,
  "logical assignment": `let a = opaque(0); a ||= 5; log(a); a &&= 7; log(a); a ||= 9; log(a);`,
  "compound assignment": `let a = opaque(300);
    log(a += 5); log(a -= 7); log(a *= 100); log(a %= 777); log(a <<= 3); log(a >>= 1); log(a &= 0xff0); log(a |= 5); log(a ^= 255);`,
  "early returns from loops": `function root(n: number): number {
      for (let r = 0; ; r++) { for (let k = 0; k < 2; k++) if (r * r > n) return r - 1; } }
    log(root(opaque(50)) + root(opaque(10)));`,
  "calls within calls of one function": `const mix = (a: number, b: number) => { let sum = a * 2; sum += b; return sum; };
    log(mix(mix(opaque(1), 2), mix(3, mix(opaque(4), 5))));`,
  "a local starts afresh in each turn": `for (let i = 0; i < 3; i++) { let sum = 0; sum += i; log(sum); }`,
  "hoisted functions and shadowed names": `const n = opaque(1); log(twice(n)); { const n = 5; log(twice(n)); }
    function twice(n: number) { return inner(); function inner() { return n * 2; } }`,
  "defaults, rest and spread": `function sum(first = 100, ...rest: number[]) { for (const n of rest) first += n; return first; }
    log(sum()); log(sum(opaque(1), 2, 3)); log(sum(undefined, ...[4, opaque(5)]));`,
  "closures keep state of their own": `function counter(step: number) { let n = 0; return { next: () => (n += step) }; }
    const [a, b] = [counter(1), counter(opaque(10))]; for (let i = 0; i < 3; i++) log(a.next() + b.next());`,
  callbacks: `function times(n: number, body: (i: number) => void) { for (let i = 0; i < n; i++) body(i); }
    times(2, (i) => times(opaque(3), (j) => log(i * 10 + j)));`,
  "recursion that constants end": `function power(b: number, e: number): number { return e === 0 ? 1 : b * power(b, e - 1); }
    log(power(opaque(3), 5));`,
  "read-only objects and tables": `const config = { speed: 5, notes: [{ hz: 440 }, { hz: 880 }], level: opaque(9) } as const;
    const { speed, notes: [, second] } = config; log(speed + second.hz + config.level + config.notes.length);`,
  "an object holds values, not variables": `let n = opaque(1); const held = { n, list: [n] }; n = 2; log(held.n + held.list[0] + n);`,
  "constant strings choose code": `function side(name: "left" | "right") { return name === "left" ? -1 : 1; }
    log(side("left")); log(side("right"));`,
  "a variable gets its first value in a function": `let base: number; let side: number; enum E { A, B }
    function calibrate() { base = opaque(7); } function above(n: number) { return n - base; } calibrate(); log(above(9));
    const e: E = opaque(1); switch (e) { case E.A: side = 1; break; case E.B: side = 2; break; } log(side);`,
  "a this parameter takes no argument": "function f(this: void, a = 5) { log(a); } f(1);",
  "an exhaustive switch may end in never": `enum E { A, B }
    function act(e: E): void { switch (e) { case E.A: return log(5); case E.B: return; default: { const x: never = e; return x; } } }
    function isA(e: E): boolean { switch (e) { case E.A: return true; case E.B: return false; default: return e satisfies never; } }
    for (let e = 0; e < 2; e++) { act(e); log(isA(e)); }`,
  "results that nobody uses need not agree": `const go = (on: boolean) => on && log(1); const twice = (on: boolean) => go(on);
    function maybe(n: number) { if (n > 0) return true; log(n); } const positive = (n: number) => n > 0;
    for (let n = 0; n < 2; n++) { twice(n > 0); n < 5 && maybe(n); (n < 5 && positive(n)) || log(9); }`,
  "a spread into Math.max":
    "const readings: number[] = [opaque(3), 8, opaque(-2)]; log(Math.max(...readings) + Math.min(...readings));",
  "a division that comes out whole": `const whole = 100 / 4; log(whole); log(2 ** 10); log(Math.floor(-7 / 2));`,
};

test.each(Object.entries(SNIPPETS))("%s", (_, source) => expectSameAsJs(source));

test.each([5, 24, 25, 26, 49, 50, 51, 52, 200])("branches reach over %i instructions, forward and back", (count) => {
  expectSameAsJs(
    `const filler = (i: number) => { ${"opaque(i);".repeat(count)} };
    for (let i = 0; i < 4; i++) { if (i & 1) { filler(i); log(1); } else log(2); }`,
    [{ target: "rcx1" }, { target: "rcx2" }],
  );
});

test("modules run once, in import order, and exports are live", () => {
  const files = {
    "log.ts": `import { datalog } from "rcxc/robot"; export const out = datalog(9); out.add(1);`,
    "lib/count.ts": `import { out } from "../log"; out.add(2);
      export let count = 0; export default function bump() { count++; } export enum Size { Big = 40 }`,
    "lib/index.ts": `export * from "./count.js"; export { default as again } from "./count.ts";`,
  };
  const source = `import bump, { count as seen } from "./lib/count.js"; import * as lib from "./lib";
    import { out } from "./log.js";
    bump(); out.add(seen + 2); lib.again(); out.add(lib.count + lib.Size.Big);`;
  expect(datalogAtEnd(build(source, { files }))).toEqual([1, 2, 3, 42]);
});
