import { describe, expect, test } from "vitest";
import { sizeOfProgram } from "../../compiler/bytecode/program.js";
import { compile } from "../../compiler/index.js";
import { packageFile } from "../../host/node/disk.js";
import { instructionsOf, optimised } from "../support/instructions.js";
import { expectSameAsJs } from "../support/oracle.js";
import { build, buildFile, sourceFile, TARGETS } from "../support/programs.js";

const times = (count, make) => Array.from({ length: count }, (_, index) => make(index)).join(" ");
/** About 100 bytes, with a loop and an early return. */
const MIX = `function mix(a: number, b: number): number {
  let sum = int16(a * 3 + b);
  while (sum > 900) sum = Math.trunc(sum / 3) - b;
  if (sum < 0) return int16(sum * sum + 5);
  playTone(440, 20); playTone(550, 20); playTone(660, 20);
  return (sum ^ 85) % 77;
}`;

describe.each(TARGETS)("on %s", (target) => {
  test("a function is shared, with its arguments and its result", () => {
    const source = `${MIX} const x = opaque(700); const [p, q, r] = [mix(x, opaque(2)), mix(opaque(5), x), mix(x, x)];
      log(p); log(q); log(r); log(x);`;
    expect(optimised(source, target).count(/^playTone 440/)).toBe(1);
  });

  test("constants that differ become parameters", () => {
    const source = `function pulse(ms: number) { ${times(6, (n) => `playSound(${n}); sleep(ms);`)} } pulse(50); pulse(70); pulse(90);`;
    expect(optimised(source, target).count("wait")).toBe(6);
  });

  test("a function with a loop, called three times, takes no more than NQC's 101 bytes with a sub", () => {
    expect(sizeOfProgram(buildFile(packageFile("test", "fixtures", "feed.ts"), { target }))).toBeLessThanOrEqual(101);
  });

  test("copies that would be specialised differently are one sub, with its state and its several exits", () => {
    const source = `let at = 0;
      function travel(goal: number): boolean {
        while (at !== goal) { at += at < goal ? 1 : -1; playTone(440, 20); sleep(50); log(at); if (at === 5) return false; }
        playSound(1);
        return true;
      }
      log(+travel(1)); log(+travel(opaque(-2))); log(+travel(7)); log(+travel(3)); log(at);`;
    expect(optimised(source, target).count(/^playTone 440/)).toBe(1);
  });

  const BEEP = `function beep(count: number) { for (let i = 0; i < count; i++) { playTone(440, 20); playSound(1); playSound(2); playSound(3); sleep(50); } }
    const other = task(() => { beep(7); sleep(10); beep(9); });`;
  const beepsIn = (source) => instructionsOf(build(BEEP + source, { target }));

  test("a task shares a sub's globals with one that it has stopped, and never with one that may be running", () => {
    const subsCalled = (source) =>
      new Set(
        beepsIn(source)
          .filter((it) => it.startsWith("call"))
          .map((it) => it.split(" ")[1]),
      ).size;
    expect(subsCalled("other.start(); sleep(90); other.stop(); beep(6); sleep(20); beep(8);")).toBe(1);
    expect(subsCalled("other.start(); sleep(90); beep(6); sleep(20); beep(8);")).toBe(target === "rcx1" ? 2 : 1);
  });

  test("subs are numbered by their first calls, whichever saves more", () => {
    const tune = (name, length) => `function ${name}() { ${times(length, (n) => `playTone(${length}0${n}, 20);`)} }`;
    const program = build(
      `${tune("short", 5)} ${tune("long", 9)} ${times(3, (n) => `short(); sleep(${n + 1}0); long(); sleep(${n + 5}0);`)}`,
      { target },
    );
    expect(program.chunks.filter(({ kind }) => kind === "sub").map(({ code }) => code.length)).toEqual([20, 36]);
  });

  test("the firmware counts a loop that begins with a wait", () => {
    const source = `const key = touchSensor(1); for (let i = 0; i < 9; i++) { waitUntil(() => key.pressed()); playSound(1); }`;
    expect(instructionsOf(build(source, { target })).join()).toMatch(/countDown|decrementJump/);
  });

  test("a program fits that would not with every call copied", () => {
    const source = `${MIX} let x = opaque(1); ${times(70, (n) => `x = int16(x + mix(x, opaque(${n})));`)} log(x);`;
    expect(optimised(source, target).size).toBeLessThan(1500);
    // A debug build takes long to find room for it, and does so alike on both targets.
    if (target === "rcx1") expectSameAsJs(source, [{ target, debug: true }]);
  });

  test("a short loop is not slowed by calls", () => {
    const source = `const eye = lightSensor(1); const level = () => (eye.raw() - 500) * 3 + 9;
      while (true) { sendMessage(level() & 63); sendMessage(level() & 63); }`;
    expect(build(source, { target }).chunks).toHaveLength(1);
  });

  test("there are at most eight subs, and none calls another", () => {
    const source = `${times(12, (n) => `function f${n}() { ${times(4, (k) => `playTone(${300 + 10 * n + k}, 20);`)} ${n % 2 ? `f${n - 1}();` : ""} }`)}
      ${times(3, (round) => times(12, (n) => `f${(n * (1 + 4 * round) + round) % 12}(); sleep(${10 * (n + 12 * round)});`))}`;
    const { program, subs } = optimised(source, target);
    expect(subs).toBe(8);
    const inSubs = instructionsOf({ chunks: program.chunks.filter(({ kind }) => kind === "sub") });
    expect(inSubs.filter((it) => it.startsWith("call"))).toEqual([]);
  });

  test("tasks that run one function at once keep their own values", () => {
    const source = `function slow(a: number, b: number) { let sum = a; while (sum < 2000) sum = int16(sum * 3 + b); return int16((sum ^ a) % 97 + b * a); }
      const results = [0, 0, 0]; const done = [false, false, false]; const start = opaque(4);
      for (const n of [0, 1, 2]) task(() => { results[n] = slow(start + n, 5) + slow(start, n + 1) + slow(start + start, 9); done[n] = true; }).start();
      waitUntil(() => done[0] && done[1] && done[2]); for (const result of results) log(result);`;
    expect(optimised(source, target).subs).toBeGreaterThan(0);
  });

  test("a program that cannot fit says what takes the room", () => {
    const source = `task(() => { ${times(1600, (n) => `sleep(${10 * n});`)} }).start();`;
    expect(compile(sourceFile(source), { target }).diagnostics).toMatchObject([
      {
        code: "RCX4004",
        message: expect.stringContaining("task task1 takes 6400, task main takes 2, line 1 of main.ts takes 6402"),
      },
    ]);
  });
});
