import { expect, test } from "vitest";
import { mainTaskNumber } from "../../../compiler/bytecode/launcher.js";
import { DATALOG_ENTRY_BYTES, MEMORY_BYTES, TARGETS } from "../../../compiler/bytecode/machine.js";
import { sizeOfProgram } from "../../../compiler/bytecode/program.js";
import { packageFile } from "../../../host/node/disk.js";
import { listProgram } from "../../../host/programs/listed-program.js";
import { Debugger } from "../../../host/setup/debugger/debugger.js";
import { DECISION_GOAL_MS, timeDecisions } from "../../support/decision-time.js";
import {
  buildSnippet,
  CODES,
  helpersOf,
  LAYER,
  machineWith,
  NETWORK,
  runRounds,
  typed,
} from "../../support/forking.js";
import { memory } from "../../support/oracle/build.js";
import { MAIN } from "../../support/oracle/in-node.js";
import { compareVariables } from "../../support/oracle/variables.js";
import { expectSameAsJs } from "../../support/oracle.js";
import { build, buildFile, run, sourceFile } from "../../support/programs.js";
import { wrappingProgram } from "../../support/wrapping-programs.js";

const LOOP = "for (let i = 0; i < 20; i++) log(think(lightSensor(1).raw() & 255));";
const NETWORK_LOOP = typed(NETWORK) + LOOP;

test.each(Object.keys(CODES))("a fork with %s computes what JavaScript does", (name) => {
  const onCompiled = (program) => expect(helpersOf(program).length).toBeGreaterThan(1);
  const modes = TARGETS.map((target) => ({ target, verifiesIr: true }));
  expectSameAsJs(typed(CODES[name]) + LOOP, modes, { scripts: [[1], [2]], onCompiled });
});

test.each(TARGETS)("avoid-neural decides the same on %s, and sooner", (target) => {
  const [plain, forked] = ["never", undefined].map((forks) =>
    timeDecisions(buildFile(packageFile("robot", "avoid-neural.ts"), { target, forks }), 200),
  );
  expect(forked.decisions).toEqual(plain.decisions);
  expect(new Set(forked.decisions).size).toBeGreaterThan(3);
  expect(forked.meanMs).toBeLessThanOrEqual(DECISION_GOAL_MS[target]);
});

const idleTasks = (count) => "task(() => playSound(1)).start();".repeat(count);
const sharedVariables = (count) =>
  Array.from({ length: count }, (_, at) => `export const v${at} = shared(0);`).join("");

test.each([
  ["a debug build", NETWORK_LOOP, { debug: true }],
  ["code that runs once", `${typed(LAYER)} log(think(lightSensor(1).raw() & 255));`, {}],
  [
    "a loop that mostly sleeps",
    `${typed(NETWORK)} while (true) { log(think(lightSensor(1).raw() & 255)); sleep(2000); }`,
    {},
  ],
  ["a program with eight tasks", idleTasks(7) + NETWORK_LOOP, {}],
  [
    "a program with no variable to spare",
    sharedVariables(27) + typed(LAYER) + LOOP.replace(/for .*?\) /, "while (true) "),
    { target: "rcx1" },
  ],
])("%s keeps its bytes", (_, source, options) => {
  expect(buildSnippet(source, options).chunks).toEqual(buildSnippet(source, { ...options, forks: "never" }).chunks);
});

test("a program with no memory to spare keeps its bytes", () => {
  const withLog = (entries, forks) =>
    buildFile(
      sourceFile(
        `${typed(LAYER)} const out = datalog(${entries}); while (true) out.add(think(lightSensor(1).raw() & 255));`,
      ),
      { forks },
    );
  const entries = Math.floor((MEMORY_BYTES - sizeOfProgram(withLog(9, "never"))) / DATALOG_ENTRY_BYTES);
  expect(helpersOf(withLog(9))).not.toEqual([]);
  expect(withLog(entries).chunks).toEqual(withLog(entries, "never").chunks);
});

test("helpers come after the program's own tasks, and make at most eight with them", () => {
  const program = buildSnippet(idleTasks(5) + NETWORK_LOOP);
  const main = mainTaskNumber(program);
  expect(program.sourceMap.flatMap(({ helps }) => helps ?? [])).toEqual([main, main]);
  expect(helpersOf(program)).toEqual([main + 6, main + 7]);
  expect(program.symbols.find(({ kind, number }) => kind === "task" && number === main + 6).name).toMatch(
    /^helper of line \d+$/,
  );
});

function warningsOf(program) {
  const { warnings } = run(program, { ms: 5000 });
  return warnings.map((it) => it.replace(/^.*main\.ts|at \d+ ms/g, "")).sort();
}

test.each(TARGETS)("a wrap and a division by zero in a helper are reported on %s as they are without it", (target) => {
  const source = `export const n = shared(20000 as number); export const zero = shared(0 as number);
    for (let i = 0; i < 9; i++) {
      const [a, b, c, d] = [n.get(), n.get(), n.get(), zero.get()];
      const sum = a + 3 + a + 4 + a;
      const other = [3, 5, 7].reduce((x, k) => (x & 63) * k, c);
      const quotient = (Math.trunc(Math.trunc(b / d) / 3) & 63) | d;
      for (let k = 0; k < 9; k++) playSound(1);
      log(other);
      log(quotient);
      log(sum);
    }`;
  const [plain, forked] = ["never", "always"].map((forks) => buildSnippet(source, { target, forks }));
  const inHelpers = forked.sourceMap.filter(({ chunk }) => helpersOf(forked).includes(chunk.number));
  const kinds = inHelpers.flatMap(({ checks = [] }) => checks.map(({ kind }) => kind));
  expect(new Set(kinds)).toEqual(new Set(["overflow", "zeroDivisor"]));
  expect(warningsOf(plain).length).toBeGreaterThan(1);
  expect(warningsOf(forked)).toEqual(warningsOf(plain));
});

test("random sums and products that are forked wrap where they do without", () => {
  let forkedCount = 0;
  for (let seed = 0; seed < 30; seed++) {
    const { source } = wrappingProgram(seed);
    const [plain, forked] = ["never", "always"].map((forks) => build(source, { target: TARGETS[seed % 2], forks }));
    forkedCount += Number(helpersOf(forked).length > 0);
    expect(warningsOf(forked), source).toEqual(warningsOf(plain));
  }
  expect(forkedCount).toBeGreaterThan(15);
});

test("the debugger shows no wrong value, and a helper's result once it is there", () => {
  const source = `${typed(LAYER)}
    for (let i = 0; i < 20; i++) {
      const x = lightSensor(1).raw() & 255;
      const first = chain(x, [67, 91, 45, 77, 83, 51]);
      const second = chain(x, [59, 99, 71, 53, 87, 57]);
      sleep(10);
      log(first);
      log(second);
    }`;
  const compiled = buildSnippet(source, { forks: "always" });
  expect(helpersOf(compiled)).not.toEqual([]);
  const { wrong, compared, dashes } = compareVariables(source, {}, { compiled });
  expect(wrong).toEqual([]);
  expect(compared).toBeGreaterThan(0);
  expect(dashes.filter((it) => /^(first|second) at line 9$/.test(it))).toEqual([]);
});

test("a breakpoint does not hold at an instruction that only starts, ends or waits for a helper", () => {
  const program = buildSnippet(NETWORK_LOOP);
  const machine = machineWith(program);
  const listed = listProgram(memory, program, MAIN, false);
  const debug = new Debugger(machine, listed, new Set(listed.listing.instructions.flatMap(({ lines }) => lines)));
  const holds = [];
  machine.shouldPause = (task) => {
    if (!debug.holds(task)) return false;
    holds.push(listed.places[debug.positionOf(task)].entry);
    return true;
  };
  runRounds(machine, 500);
  expect(holds.filter(({ isHandOver }) => isHandOver)).toEqual([]);
  expect(new Set(holds.map(({ chunk }) => chunk.number))).toEqual(
    new Set([mainTaskNumber(program), ...helpersOf(program)]),
  );
});
