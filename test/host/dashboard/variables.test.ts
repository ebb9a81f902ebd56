// What the debugger shows of a program's variables, and where it holds.
import { describe, expect, test } from "vitest";
import { listing } from "../../../compiler/bytecode/listing.js";
import { parseValue } from "../../../compiler/bytecode/value-type.js";
import { compileProgram } from "../../../compiler/compile.js";
import { variableViews } from "../../../host/dashboard/brick/variable-views.js";
import { typeOfShared } from "../../../host/link/inspect/variable-values.js";
import { disk, packageFile } from "../../../host/node/disk.js";
import { listProgram } from "../../../host/programs/listed-program.js";
import { Debugger } from "../../../host/setup/debugger/debugger.js";
import { DEFAULT_FIRMWARE } from "../../../host/sim/brick/firmware.js";
import { runRound } from "../../../host/sim/brick/scheduler.js";
import { VirtualBrick } from "../../../host/sim/brick/virtual-brick.js";
import { folderWith } from "../../support/files.js";
import { brickAtHand } from "../../support/on-brick.js";
import { compareVariables } from "../../support/oracle/variables.js";
import { buildFile, sourceFile } from "../../support/programs.js";
import { startOn } from "../../support/start-on.js";

const MAX_ROUNDS = 5000;
const fixture = (name) => packageFile("test", "fixtures", "debugger", `${name}.ts`);

/** The line and the variables at each of the first holds. Input 1 reads 1023, and a sensor on input 2 is pressed. */
function holdsOf(file, lines, count, options = {}) {
  const { program } = compileProgram(disk, file, options);
  const listed = listProgram(disk, program, file, options.debug);
  const brick = new VirtualBrick(DEFAULT_FIRMWARE[program.target]);
  const machine = startOn(brick, program.chunks);
  machine.variables.fill(0x5a5a);
  Object.defineProperty(machine.inputs[0], "raw", { value: 1023 });
  machine.inputs[0].value = () => 40;
  machine.inputs[1].value = () => 1;
  Object.defineProperty(machine.inputs[1], "boolean", { value: 1 });
  const debug = new Debugger(machine, listed, new Set(lines.map((line) => `0:${line}`)));
  machine.shouldPause = (task) => debug.holds(task);
  const holds = [];
  for (let round = 0; round < MAX_ROUNDS && holds.length < count; round++) {
    machine.nowMs += runRound(machine);
    if (!machine.pausedRound) continue;
    const shown = variableViews(debug).map(({ name, value }) => [name, value]);
    holds.push({ line: listed.places[debug.positionOf(debug.held)].entry.origin.line, ...Object.fromEntries(shown) });
  }
  return holds;
}

test("variables that take turns in a place show only their own values", () => {
  const [first, second] = holdsOf(fixture("reused-variable"), [6, 7], 2);
  expect(first).toEqual({ line: 6, level: undefined, half: 511, speed: undefined });
  expect(second).toEqual({ line: 7, level: undefined, half: undefined, speed: 6 });
});

describe.each([false, true])("with debug %s", (debug) => {
  test("a bare name is the variable that it means on the held line", () => {
    const holds = holdsOf(fixture("same-name"), [10, 27], 6, { debug });
    const countsAt = (line) => holds.filter((it) => it.line === line).map(({ count }) => count);
    expect(countsAt(27).slice(0, 2)).toEqual([0, 1]);
    expect(countsAt(10).slice(0, 2)).toEqual([100, 110]);
  });

  test("a loop whose body is one line holds on each turn", () => {
    expect(holdsOf(fixture("one-line-loop"), [11], 3, { debug }).map(({ n }) => n)).toEqual([5, 6, 7]);
  });
});

test.each([
  "while (true) n.set(n.get() + 1);",
  "for (let i = 0; i < 9; i++) { n.set(n.get() + 1); sleep(10); }",
  "for (const step of [1, 1, 1]) n.set(n.get() + step);",
])("a debug build holds once on each turn of %s", (loop) => {
  const holds = holdsOf(sourceFile(`export const n = shared(0);\n${loop}`), [2], 3, { debug: true });
  expect(holds.map(({ n }) => n)).toEqual([0, 1, 2]);
});

test.each(["rcx1", "rcx2"])("a debug build for %s holds on lines that have no work", (target) => {
  const source =
    "const limit = 2;\nlet x: number;\nwhile (true) {\nif (limit > 1)\nbreak;\n}\nx = 4;\nplayTone(440, 10);";
  const holds = holdsOf(sourceFile(source), [1, 2, 3, 4, 5, 7, 8], 9, { debug: true, target });
  expect(holds.map(({ line }) => line)).toEqual([1, 2, 3, 4, 5, 7, 8]);
  expect(holds.slice(-2)).toEqual([
    { line: 7, limit: 2, x: undefined },
    { line: 8, limit: 2, x: 4 },
  ]);
});

test("a program that has not been started shows nothing", () => {
  const file = sourceFile("let laps = 3; laps++;");
  const listed = listProgram(disk, compileProgram(disk, file, { debug: true }).program, file, true);
  const machine = startOn(new VirtualBrick("0332"), listed.program.chunks);
  machine.stopTasks();
  const views = variableViews(new Debugger(machine, listed, new Set()));
  expect(views).toEqual([{ name: "laps", value: undefined, isShared: false }]);
});

test("a debug build shows a call's parameter and its result, and holds once on its line", () => {
  const holds = holdsOf(fixture("call-result"), [13, 19, 20], 4, { debug: true });
  expect(holds).toMatchObject([
    { line: 19, light: 40, level: undefined, scaled: undefined },
    { line: 13, level: 40, doubled: 80, result: 83 },
    { line: 20, level: undefined, scaled: 83, laps: 0 },
    { line: 19, scaled: undefined, laps: 1 },
  ]);
});

test("a debug build keeps what is in scope, though there are more names than variables", () => {
  const blocks = Array.from(
    { length: 20 },
    (_, n) => `{ const a${n} = message() + ${n};\nconst b${n} = a${n} * 2;\nlog(1); }`,
  );
  const result = compareVariables(blocks.join("\n"), { target: "rcx1", debug: true }, { folder: folderWith() });
  expect(result).toMatchObject({ isDebug: true, wrong: [], dashes: [] });
  expect(result.compared).toBeGreaterThan(40);
});

test("a debug build that has no room for copies of its parameters still shows them", () => {
  const source = `function sum(a: number, b: number): number {\nif (a === 1) playTone(440, 10);\nreturn a + b; }
    const table = Array.from({ length: 400 }, (_, index) => sum(index, 7)); playTone(table[399], 10);`;
  expect(holdsOf(sourceFile(source), [2], 1, { debug: true })).toMatchObject([{ a: 1, b: 7, index: 1 }]);
});

test.each([
  ["turned into a mask", "const r = opaque(-7) % 4;\nif (r === 0) log(1);\nelse log(2);"],
  [
    "carried past a loop",
    "let sum = 0, v = opaque(1); const n = opaque(3);\nif (n) for (let i = 17; i; i--) {\nv = 0;\nsum += n;\n}\nlog(v); log(sum);",
  ],
  ["negated", "const a = opaque(9);\nconst p = opaque(3) * 5;\nconst d = a - p;\nlog(d); log(a);"],
  ["worked out ahead", "let k = 1;\nif (opaque(1) > 0) { log(1); k = 2; }\nlog(3);\nlog(k * 10);"],
  [
    "set before its test",
    "const c = opaque(0);\nlet x = opaque(7);\nlog(x);\nif (c > 0)\nx = 1;\nelse x = c;\nlog(x);",
  ],
])("a value that the optimiser has %s is not shown wrongly", (_, source) => {
  expect(compareVariables(source, { target: "rcx1" }, { folder: folderWith() }).wrong).toEqual([]);
});

describe("booleans, enums and strings", () => {
  const file = sourceFile(`enum Mode { Idle, Run = 5 }
    export const mode = shared(Mode.Run); export const armed = shared(true); export const speed = shared(3);
    let side: "left" | "right" = "left"; const robot = { mode: Mode.Idle, isLost: false };
    while (true) { side = armed.get() ? "right" : "left"; robot.mode = mode.get(); robot.isLost = !armed.get();
      sleep(300000); }
    `);

  test("show as themselves", () => {
    const [shown] = holdsOf(file, [5], 1, { debug: true });
    expect(shown).toMatchObject({
      mode: "Run",
      armed: true,
      side: "right",
      "robot.mode": "Run",
      "robot.isLost": false,
    });
  });

  test("take only what their types can hold", () => {
    const { program } = compileProgram(disk, file, {});
    const parse = (name, text) => parseValue(name, text, typeOfShared(program, name));
    expect(["Run", "Mode.Run", "5"].map((text) => parse("mode", text))).toEqual([5, 5, 5]);
    expect(() => parse("mode", "2")).toThrow("mode cannot hold 2. Use one of: Idle, Run.");
    expect(() => parse("armed", "7")).toThrow("armed cannot hold 7. Use one of: true, false.");
    expect(() => parse("speed", "true")).toThrow('speed cannot hold "true". Use a whole number');
  });

  test("are set and watched by name", async () => {
    const { rcxc } = brickAtHand();
    await rcxc(`download ${file} --run`);
    expect((await rcxc(`set ${file} mode Idle`)).stdout).toBe("mode = Idle\n");
    expect((await rcxc(`watch ${file} --json`)).json.variables).toEqual({ mode: "Idle", armed: true, speed: 3 });
  });
});

test.each([
  ["0309", " --debug"],
  ["0332", ""],
])("on firmware %s, watch%s has a dash for a variable whose line has not run", async (firmware, flags) => {
  const file = sourceFile(`sleep(300000); let late = message();
    const other = task(() => { late++; }); other.start(); sleep(late);`);
  const { rcxc } = brickAtHand({ firmware });
  await rcxc(`download ${file} --run${flags}`);
  expect((await rcxc(`watch ${file} --once`)).stdout).toMatch(/^late +–$/m);
});

test.each(["0309", "0332"])("on firmware %s, values that are logged on one line keep their names", async (firmware) => {
  const file = sourceFile("const log = datalog(9); const n = message();\nlog.add(n + 1); log.add(n + 2); log.add(n);");
  const { rcxc } = brickAtHand({ firmware });
  await rcxc(`download ${file} --run --debug`);
  expect((await rcxc(`datalog ${file} --json`)).json.entries.map(({ name }) => name)).toEqual(["n + 1", "n + 2", "n"]);
});

test("acquire lists the sound and output C by their names", () => {
  expect(listing(buildFile(fixture("hold"))).match(/acquire [^,]+/g)).toEqual(["acquire sound", "acquire C"]);
});
