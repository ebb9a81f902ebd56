// What NQC has miscompiled at one time or another. Displaying a local is in api-devices.test.ts, and leaving an event
// block early in api-events.test.ts.
import { expect, test } from "vitest";
import { isBranch } from "../../compiler/bytecode/encoding.js";
import { specOf } from "../../compiler/bytecode/opcodes.js";
import { expectSameAsJs } from "../support/oracle.js";
import { build, datalogAtEnd, instructionsOf, TARGETS } from "../support/programs.js";

/** Runs `body` with `name` as each of the values: once unknown to the compiler, and once as a constant. */
const forValues = (name, values, body) => `function tried(${name}: number) { ${body} }
  for (const value of [${values}]) { tried(opaque(value)); tried(value); }`;

/** A task that sets `done` before its last statement. What follows in memory must not run, and it must start again. */
const taskEndingIn = (last) => `let done = false; let n = opaque(0);
  const first = task(() => { log(++n); done = true; ${last} });
  const next = task(() => { playSound(Sound.Buzz); });
  for (let i = 0; i < 2; i++) { done = false; first.start(); waitUntil(() => done); sleep(200); }
  log(n); if (opaque(0)) next.start();`;

const COUNTS = [0, 1, 255, 256, 257];

const FAULTS = {
  "a = a * 2 + a * 3": forValues("a", [7, -3, 10000], "a = int16(a * 2 + a * 3); log(a);"),
  "a = b - a": forValues(
    "a",
    [7, -32768],
    "const b = opaque(20); a = int16(b - a); log(a); a = int16(b - (b - a) - a); log(a);",
  ),
  "the same on a variable that another task uses": `let a = opaque(7); let done = false; const b = opaque(20);
    task(() => { a = a * 2 + a * 3; a = b - a; done = true; }).start(); waitUntil(() => done); a = b - a; log(a);`,
  "the same on a variable that the host watches": `export const a = shared(7); const b = opaque(20);
    a.set(a.get() * 2 + a.get() * 3); a.set(b - a.get());`,

  "the main task ends in a false if": "log(1); if (opaque(0)) log(2);",
  "the main task ends in a break": "while (true) { log(1); if (opaque(1)) break; }",
  "a task ends in a false if": taskEndingIn("if (n > 5) log(99);"),
  "a task ends in a loop's break": taskEndingIn("while (true) { if (n < 5) break; log(99); }"),
  "a task ends in a switch's break": taskEndingIn("switch (n) { case 0: log(99); break; case 1: break; }"),
  "a function that is called often ends in a false if": `function tune(n: number) {
      for (const hz of [440, 550, 660, 770, 880]) playTone(hz, 10); if (n > 5) log(n); }
    for (const n of [0, 9, 1, 2]) { tune(opaque(n)); log(n); }`,

  "right shift of a negative": forValues(
    "x",
    [-1, -5, -256, -32767, -32768],
    "log(x >> 1); log(x >> 4); log(x >> 15); log(x >> opaque(2)); x >>= 3; log(x);",
  ),

  "counted loops upward": forValues("n", COUNTS, "let k = 0; for (let i = 0; i < n; i++) k = opaque(k + 1); log(k);"),
  "counted loops downward": forValues("n", COUNTS, "let k = 0; for (let i = n; i > 0; i--) k = opaque(k + 1); log(k);"),
  "a counted loop with a negative count": forValues(
    "n",
    [-1, -256, -32768],
    "for (let i = 0; i < n; i++) log(1); log(2);",
  ),
  "counted loops nested six deep": `let k = 0;
    ${[..."abcdef"].map((i) => `for (let ${i} = 0; ${i} < 2; ${i}++)`).join(" ")} k = opaque(k + 1); log(k);`,
  "counted loops of 0, 255 and 256 inside another": `let k = 0; for (let i = 0; i < 3; i++) {
    for (const n of [0, 255, 256]) { for (let j = 0; j < n; j++) k = opaque(k + 1); log(k); } }`,
  "a counted loop that is left early, over and over": `for (let i = 0; i < 7; i++) {
    for (let j = 0; j < 9; j++) { log(1); if (opaque(1)) break; } log(2); }`,

  "continue inside a switch": `for (let i = 0; i < 5; i++) {
      switch (opaque(i)) { case 1: continue; case 2: log(20); break; case 3: if (opaque(1)) continue; } log(i); }
    let n = 3; do { switch (n) { case 2: continue; } log(n); } while (n-- > 0);`,
  "while (n--)": forValues("n", [0, 1, 3, 256], "let k = 0; while (n--) k += n; log(k); log(n);"),
  "x & 0x8000": forValues(
    "x",
    [0, 1, 32767, -1, -32768],
    "log(int16(x & 0x8000)); if (x & 0x8000) log(1); log((x & 0x8000) !== 0); log((x & 0x8000) > 0); log(int16(x | 0x8000)); log(int16(x ^ 0x8000));",
  ),

  "a sensor beside ^ or % is read once": `const eye = lightSensor(1); const x = opaque(37);
    for (let i = 0; i < 8; i++) {
      log(eye.raw() ^ x); log(x ^ eye.raw()); log(eye.raw() ^ eye.percent());
      log(eye.raw() % 7); log(x % eye.percent()); log(eye.raw() % eye.percent()); }`,
  "random() beside ^ or % is drawn once": `let x = opaque(37);
    for (let i = 0; i < 8; i++) {
      log(random(100) ^ 21); log(random(9) ^ random(9)); log(random(100) % 7); log(1000 % random(9));
      x ^= random(255); log(x); x %= random(50); log(x); }`,

  "constants are folded exactly": `log(int16(200 * 200)); log(Math.trunc((200 * 200) / 100)); log(32767 + 1 > 0);
    log((300 * 300) % 7); log((1 << 16) >> 16); log((255 << 8) >> 8); log(int16(-32768 - 1)); log(-(-32768) > 0);
    if (256 * 256) log(1); log(Math.max(20000 + 20000, 0) >> 1);`,
  "constants that the optimiser finds are folded exactly": `let a = 200; a *= a; log(Math.trunc(a / 100)); log(a > 0);
    const x = opaque(200); log(Math.trunc((x * 200) / 200)); log(int16(x + 32767) > x); log(Math.trunc(Math.trunc(x / 256) / 256));`,
  "a division by a constant zero": `const x = opaque(9); let zero = 1; zero--;
    for (const n of [x, -x]) { log(Math.trunc(n / 0)); log(n % 0); log(Math.floor(n / zero)); log((n / 0) | 0); }`,

  "logging a task-local": `let done = false;
    task(() => { let own = opaque(5); for (let i = 0; i < 3; i++) { own += i; theLog.add(own); theLog.add(i); } done = true; }).start();
    waitUntil(() => done); const mine = opaque(2) * 3; theLog.add(mine);`,
  "logging a constant or a raw reading": "theLog.add(5); theLog.add(lightSensor(1).raw()); theLog.add(random(9));",
};

test.each(Object.entries(FAULTS))("%s", (_, source) => void expectSameAsJs(source));

test.each(TARGETS)("while (n--) from a negative, which wraps, on %s", (target) => {
  const source = `const out = datalog(2); let n = shared(-32768).get(); let k = 0;
    while (n--) k++; out.add(k); out.add(n);`;
  expect(datalogAtEnd(build(source, { target }))).toEqual([-32768, -1]);
});

/** Exactly this many bytes of tones and messages, all different, so that the optimiser can share none of them. */
function filler(bytes, first = 1) {
  const messages = (4 - (bytes % 4)) % 4;
  const calls = (count, call) => Array.from({ length: count }, (_, index) => call(first + index)).join(" ");
  return calls(messages, (n) => `sendMessage(${n});`) + calls((bytes - 3 * messages) / 4, (n) => `playTone(${n}, 10);`);
}

const twice = (body) => `for (let i = opaque(0); i < 2; i++) { ${body} ${filler(400, 300)} }`;

/** Each takes every one of its branches. */
const SHAPES = [
  (bytes) => twice(`if (opaque(i)) { ${filler(bytes)} }`),
  (bytes) => twice(`if (opaque(i)) { ${filler(bytes)} } else { ${filler(bytes, 100)} }`),
  (bytes) => `let i = opaque(0); do { ${filler(bytes)} } while (++i < opaque(2));`,
  // Only another task can end this loop, so no layout does without a plain jump back.
  (bytes) => `let go = false; let turns = 0; const judge = task(() => { if (++turns > 2) stopAllTasks(); go = true; });
    while (true) { go = false; judge.start(); waitUntil(() => go); ${filler(bytes)} }`,
];
const countedLoop = (bytes) => `for (let i = 0; i < 3; i++) { ${filler(bytes)} } log(1);`;
const SPANS = [126, 127, 128, 129, 130, 254, 255, 256, 257, 258];
const TRIAL_BYTES = 180;

/** The offsets as they are encoded: from the offset's own first byte, and negative for backward. */
function branchesOf(program) {
  return instructionsOf(program).flatMap(({ op, args, address, size }) => {
    const field = specOf(op).fields.at(-1);
    if (!isBranch(field)) return [];
    const offsetAt = address + size - (field === "near" || field === "forward8" ? 1 : 2);
    return [{ op, offset: args.at(-1) - offsetAt }];
  });
}

function branchesWhenRun(source, target) {
  const branches = [];
  expectSameAsJs(source, [{ target }], { onCompiled: (program) => branches.push(...branchesOf(program)) });
  return branches;
}

/** The branches of a shape, with fillers that take each of them to each of the spans. */
function branchesAtSpans(shape, target) {
  // However the blocks are laid out, a trial shows what each branch spans besides the filler.
  const extras = branchesWhenRun(shape(TRIAL_BYTES), target)
    .map(({ offset }) => Math.abs(offset) - TRIAL_BYTES)
    .filter((extra) => extra >= 0 && extra < 70);
  // The span is a byte or two more or less where a branch takes its other form.
  const lengths = extras.flatMap((extra) => SPANS.flatMap((span) => [-1, 0, 1].map((off) => span - extra + off)));
  return [...new Set(lengths)].flatMap((bytes) => branchesWhenRun(shape(bytes), target));
}

test("branches land rightly at spans of 126 to 130 and 254 to 258 bytes", () => {
  // The targets have the same branches, but for those that count a loop.
  const branches = [
    ...[...SHAPES, countedLoop].flatMap((shape) => branchesAtSpans(shape, "rcx2")),
    ...branchesAtSpans(countedLoop, "rcx1"),
  ];
  const offsets = new Set(branches.map(({ offset }) => offset));
  expect(SPANS.flatMap((span) => [span, -span]).filter((offset) => !offsets.has(offset))).toEqual([]);
  // The last that a short form reaches, and the first after it. Forward, the longer form adds a byte to the span.
  const edges = { jump: -127, jumpFar: -128, test: 255, testFar: 257 };
  for (const [op, offset] of Object.entries(edges)) expect(branches).toContainEqual({ op, offset });
});
