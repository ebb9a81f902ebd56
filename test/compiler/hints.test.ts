// The hints beside TypeScript's own errors, and that their advice works.
import { describe, expect, test } from "vitest";
import { compile, formatDiagnostic } from "../../compiler/index.js";
import { build, run, sourceFile, TARGETS } from "../support/programs.js";

const errorsOf = (source) => compile(sourceFile(source)).diagnostics;

describe.each([
  ["a boolean", "let it = false;", "it", "boolean", "false", "true"],
  ["an enum", "enum State { Idle, Done } let it = State.Idle;", "it", "State", "State.Idle", "State.Done"],
  ["a string union", 'type State = "idle" | "done"; let it: State = "idle";', "it", "State", '"idle"', '"done"'],
  [
    "a field",
    "enum State { Idle, Done } const it = { state: State.Idle };",
    "it.state",
    "State",
    "State.Idle",
    "State.Done",
  ],
])("%s that another task changes", (_, declaration, place, type, before, after) => {
  const program = (use) => `${declaration}
    const other = task(() => { sleep(100); ${place} = ${after}; });
    ${place} = ${before};
    other.start();
    ${use}
    playSound(Sound.Beep);`;

  test.each([
    ["TS2367", (value) => `while (${value} !== ${after}) {}`],
    ["TS2678", (value) => `sleep(200); switch (${value}) { case ${after}: break; default: sleep(5000); }`],
  ])("gets %s, and widening it as the hint says sees the change", (code, use) => {
    expect(errorsOf(program(use(place)))).toMatchObject([{ code, hint: expect.stringContaining("(state as State)") }]);
    for (const target of TARGETS) {
      const sounds = run(build(program(use(`(${place} as ${type})`)), { target })).eventsOf("sound");
      expect(sounds.map(({ atMs }) => atMs > 90)).toEqual([true]);
    }
  });
});

test.each([
  "list.push(3)",
  "list.pop()",
  "list.flat()",
  "list.slice(message())",
  "table.filter((n) => n > 1)",
  "new Map()",
  "new Set()",
])("%s is refused for allocating", (use) => {
  const [{ message, hint }] = errorsOf(`const list = [1, 2], table = [1, 2] as const;\n${use};`);
  expect(`${message} ${hint}`).toMatch(/allocate/);
});

test.each(["[1].lenght", "({ a: 1 }).push"])("%s is taken for a misspelling", (use) => {
  expect(errorsOf(`const a = ${use};`)[0].hint).toMatch(/^check the spelling/);
});

const POINT = "class P { constructor(public x: number) {} }";
const fiveTimes = (declarations) => `${declarations} ${"wait();".repeat(5)}`;

test.each([
  ['shared<"a" | "b">("a");', /numeric enum/, "enum Mode { A, B } shared<Mode>(Mode.A);"],
  ["const a: number[] = []; a[0] = 1;", /^use an array of fixed length/],
  ["const a = [1]; a[a.length] = 1;", /^use an array of fixed length/],
  ["const a: number[] = []; sleep(a[0]);", /is empty/],
  [
    `${POINT} const ps = new Array<P>(3); for (let i = 0; i < 3; i++) ps[i] = new P(i);\nsleep(ps[1].x);`,
    /Array\.from/,
    `${POINT} const ps = Array.from({ length: 3 }, (_, i) => new P(i)); sleep(ps[1].x);`,
  ],
  [
    "class A { twice = this.n * 2; constructor(private n: number) {} }",
    /in the constructor/,
    "class A { twice: number; constructor(private n: number) { this.twice = this.n * 2; } } sleep(new A(5).twice);",
  ],
  ["setTimeout(() => {}, 10);", /sleep\(ms\)/],
  ["Date.now();", /timer\(\)/],
  ["performance.now();", /fastTimer\(\)/],
  ["setInterval(() => {}, 10);", /task\(/],
  ["Number(true);", /\+flag/],
  ["Number.MAX_VALUE;", /Infinity/],
  ["Number.isInteger(1);", /Math\.trunc/],
  ['parseInt("1");', /Math\.trunc/],
  ["NaN;", /undefined/],
  ["console.error(1);", /console\.log/],
  ["Object.assign({}, {});", /spread/],
  ["new Uint8Array(4);", /plain array/],
  ["let last: number | null = null;", /undefined/, "let last: number | undefined; last ??= message(); sleep(last);"],
  ["const go = async () => {}; go(); go();", /`await`.*task\(/, "const go = async () => {}; await go(); go();"],
  ["const go = async () => {}; await Promise.all([go(), go()]);", /one call at a time/],
  ["await new Promise((resolve) => setTimeout(resolve, 10));", /sleep\(ms\)/],
  ["waitUntil(async () => true);", /cannot be async/],
  ["[1].forEach(async () => {});", /for\.\.\.of/],
  ["motor();", /^pass "A", "B" or "C"/],
  ["waitFor([]);", /one or more/],
  ['whenPressed(sensor(1, "edges"));', /^pass touchSensor/, 'waitFor(whenPressed(sensor(1, "boolean")));'],
  [
    fiveTimes("function wait() { runUntil(whenAbove(timer(), 19), () => sleep(5000)); }"),
    /reset\(\)/,
    fiveTimes("const t = timer(); function wait() { t.reset(); runUntil(whenAbove(t, 19), () => sleep(5000)); }"),
  ],
])("%s gets one hint, which leads on", (source, hint, mended = undefined) => {
  expect([...new Set(errorsOf(source).map((error) => error.hint))]).toEqual([expect.stringMatching(hint)]);
  if (mended) expect(errorsOf(mended)).toEqual([]);
});

test("an error inside a function names the calls that led to it", () => {
  const errors = errorsOf(`function go(p: number) { motor("A").forward(p); }
    class Robot { constructor(p: number) { go(p); } }
    go(3);
    new Robot(9);
    go(10);`);
  expect(errors).toMatchObject([
    { code: "RCX3004", line: 1, calledFrom: [{ line: 2 }, { line: 4, column: 5 }] },
    { code: "RCX3004", line: 1, calledFrom: [{ line: 5 }] },
  ]);
  expect(formatDiagnostic(errors[0])).toMatch(
    /\n {2}called from .*main\.ts:2:\d+\n {2}called from .*main\.ts:4:5\n {2}hint/,
  );
});

test.each(["sleep(-1);", "task(() => sleep(-1)).start();"])("%s names no call", (source) => {
  expect(errorsOf(source).map((error) => "calledFrom" in error)).toEqual([false]);
});

test.each([
  ["list.entries()", /for\.\.\.of/],
  ["list.sort()", /a - b/],
  ["list.join()", /console\.log/],
  ["task(() => sleep(10)).join()", /waitUntil/],
  ['[motor("A"), motor("C")].forward(3)', /drives both/],
  ['type Side = "l" | "r"; const side: Side = message() ? "l" : "r"; side.length', /no text/],
  ['const first = "SOS"[0]', /no text/],
  ['const [first] = "SOS"', /no text/],
  ['"SOS".length', /no text/],
  ['for (const letter of "SOS") sleep(10)', /no text/],
  ["(() => 1).bind(list)", /arrow function/],
  ["let out = runUntil(pressed, () => {}); while (!out.finished()) out = runUntil(pressed, () => {})", /finished\(\)/],
  ["let best = { n: 0 }; while (true) if (message() > best.n++) best = { n: message() }", /field by field/],
])("%s is valid JavaScript, and is told what to write instead", (use, hint) => {
  expect(errorsOf(`const list = [1, 2], pressed = whenPressed(touchSensor(1));\n${use};`)).toMatchObject([
    { hint: expect.stringMatching(hint) },
  ]);
});

test("a missing method is one error, and hides no other untyped parameter", () => {
  const errors = errorsOf("[1].flatMap(\n(it) => {\nconst twice = (n) => n * 2; });");
  expect(errors.map(({ code, line }) => [code, line])).toEqual([
    ["TS2550", 1],
    ["TS7006", 3],
  ]);
});

test("a shortage names an array once, and a line that makes many tasks once", () => {
  const arrays = `const a = new Array<number>(28).fill(0), b = new Array<number>(28).fill(0);
    for (let i = 0; i < 28; i++) { a[i] = message(); b[i] = message(); }
    sleep(a[message()] + b[message()]);`;
  expect(errorsOf(arrays)[0].message).toMatch(/: [ab]\[\] \(28\), [ab]\[\] \(28\), i$/);
  const tasks = "for (const i of [1, 2, 3, 4, 5, 6, 7, 8, 9, 10]) task(() => sleep(i * 10)).start();";
  expect(errorsOf(tasks)[0].message).toMatch(/already: one on line 1 \(9\)$/);
});

test.each(["rcxc/robot", "rcxc/robot/kit"])(
  "a name that %s lacks is reported with the module as it was written",
  (name) => {
    const [{ message, hint }] = errorsOf(`import { wait as pause } from "${name}"; pause(1);`);
    expect([message, hint]).toEqual([
      expect.stringContaining(`'"${name}"' has no`),
      expect.stringContaining("spelling"),
    ]);
  },
);
