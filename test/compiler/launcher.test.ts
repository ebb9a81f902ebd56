// A large main task is started by a launcher, which nothing but the listing shows.
import { expect, test } from "vitest";
import { mainTaskNumber } from "../../compiler/bytecode/launcher.js";
import { listing } from "../../compiler/bytecode/listing.js";
import { MEMORY_BYTES } from "../../compiler/bytecode/machine.js";
import { dependsOnOverrides } from "../../compiler/bytecode/overrides.js";
import { readImage, sizeOfProgram } from "../../compiler/bytecode/program.js";
import { compileProgram } from "../../compiler/compile.js";
import { writeImage } from "../../compiler/index.js";
import { isUnset } from "../../host/link/inspect/variable-values.js";
import { disk } from "../../host/node/disk.js";
import { listProgram } from "../../host/programs/listed-program.js";
import { Debugger } from "../../host/setup/debugger/debugger.js";
import { createEngine } from "../../host/setup/simulator.js";
import { runRound } from "../../host/sim/brick/scheduler.js";
import { build, run, sourceFile, TARGETS } from "../support/programs.js";
import { startOn } from "../support/start-on.js";

/** Four bytes each, and no two alike, so that none goes into a sub. */
const tones = (count, from) => Array.from({ length: count }, (_, index) => `playTone(${from + index}, 10);`).join(" ");
const sourceOf = ({ main = 60, other = 12, pitch = 2000, before = "", after = "" } = {}) =>
  `${before} const tune = task(() => { ${tones(other, pitch)} sleep(300000); playSound(Sound.Up); });
  tune.start(); ${tones(main, 500)}
  ${after}`;
const tasksOf = ({ symbols }) => symbols.filter(({ kind }) => kind === "task").map(({ name }) => name);

test.each(TARGETS)("an edit in another task changes that task alone, on %s", (target) => {
  const before = build(sourceOf(), { target });
  const after = build(sourceOf({ pitch: 3000 }), { target });
  expect(tasksOf(before)).toEqual(["launcher", "main", "tune"]);
  expect([...before.chunks[0].code]).toEqual([0x71, 1]);
  expect(after.chunks.filter(({ code }, index) => code.join() !== before.chunks[index].code.join())).toMatchObject([
    { kind: "task", number: 2 },
  ]);
});

test.each([
  ["a small main task", sourceOf({ main: 40 }), {}],
  ["little other code", sourceOf({ other: 2 }), {}],
  ["a debug build", sourceOf(), { debug: true }],
])("there is no launcher for %s", (_, source, options) => {
  expect(tasksOf(build(source, options))).toEqual(["main", "tune"]);
});

test.each([
  [8, 1],
  [9, 0],
])("task 9 stays free in a program of %i tasks", (count, main) => {
  const after = Array.from({ length: count - 2 }, (_, index) => `task(() => sleep(${index + 1}0)).start();`).join("");
  const program = build(sourceOf({ after }));
  expect([mainTaskNumber(program), tasksOf(program).length]).toEqual([main, 9]);
});

test("a program that fills the brick does without a launcher", () => {
  const withLog = (entries) =>
    build(sourceOf({ before: `const data = datalog(${entries});`, after: "data.add(1); playTone(440, 10);" }));
  const ownBytes = sizeOfProgram(withLog(1)) - 2;
  const most = Math.floor((MEMORY_BYTES - ownBytes) / 3);
  expect(MEMORY_BYTES - ownBytes - 3 * most).toBeLessThan(2);
  expect([most - 1, most].map((entries) => mainTaskNumber(withLog(entries)))).toEqual([1, 0]);
});

test.each(TARGETS)("tasks start, stop and take turns as they do without a launcher, on %s", (target) => {
  const after = `const ender = task(() => { sleep(100); stopAllTasks(); });
    const beeper = task(() => { while (true) { playSound(Sound.Click); sleep(40); } });
    beeper.start(); motor("A").forward(); sleep(60); beeper.stop(); ender.start(); sleep(500); playSound(Sound.Down);`;
  const program = build(sourceOf({ after }), { target });
  const { events, outputs } = run(program);
  const pitches = events.filter(({ kind }) => kind === "tone").map(({ hz }) => hz);
  expect(mainTaskNumber(program)).toBe(1);
  // A task that a lower one starts runs in the same round.
  expect(pitches.slice(0, 4)).toEqual([2000, 500, 2001, 501]);
  expect(events.filter(({ kind }) => kind === "sound" || kind === "end")).toMatchObject([
    { sound: 0 },
    { sound: 0 },
    { kind: "end" },
  ]);
  expect(outputs[0]).toBe("brake");
});

test("wraps are reported with the source's numbers, in every task", () => {
  const wrap = (name) =>
    `let ${name} = 32000; while (true) { ${name} += 500; ${name} += 400; sleep(${name} > 0 ? 10 : 20); }`;
  const after = `task(() => { ${wrap("a")} }).start();\n${wrap("b")}`;
  const warningsOf = (main) => run(build(sourceOf({ main, after })), { ms: 400 }).warnings;
  const plain = (warning) => warning.replace(/^.*main\.ts:(\d+): at .*?, /, "$1 ");
  expect(warningsOf(60).map(plain)).toEqual(warningsOf(1).map(plain));
  expect(warningsOf(60)).toHaveLength(2);
});

test("an image keeps its launcher and its clean start", () => {
  const image = readImage(writeImage(build(sourceOf({ after: 'motor("A").forward();' }))));
  expect(listing(image)).toMatch(/^task 0 launcher: 2 bytes\n.*startTask .*main.*\n\ntask 1 main.*startTask .*tune/s);
  expect(mainTaskNumber(image)).toBe(1);
  expect(dependsOnOverrides(image)).toBe(false);
  const unmuting = image.chunks.map((it) => (it.number === 1 ? { ...it, code: Uint8Array.of(0x51, 1) } : it));
  expect(dependsOnOverrides({ chunks: unmuting })).toBe(true);
});

test("a debugger can step the main task before it is launched, and sees no value yet", () => {
  const after = "task(() => { while (true) count = message(); }).start(); while (true) sleep(count);";
  const file = sourceFile(sourceOf({ before: "let count = 5;", after }));
  const { program } = compileProgram(disk, file);
  const listed = listProgram(disk, program, file, false);
  const engine = createEngine(undefined, "0328");
  const machine = startOn(engine.bricks[0], program.chunks);
  const debug = new Debugger(machine, listed, new Set());
  machine.shouldPause = (task) => debug.holds(task);
  const count = program.variables.find(({ name }) => name === "count");
  expect([0, 1].map((index) => isUnset(count, [listed.places[index]]))).toEqual([true, true]);
  expect(debug.tasks().slice(0, 2)).toMatchObject([
    { task: 1, name: "main", state: "running", instruction: 1 },
    { task: 2, name: "tune", state: "stopped" },
  ]);
  debug.beginStep(1, "instruction");
  expect(debug.takeHalt()).toBe(false);
  runRound(machine);
  runRound(machine);
  expect(debug.held).toBe(machine.tasks[1]);
  expect(debug.tasks()[0].instruction).toBe(2);
});
