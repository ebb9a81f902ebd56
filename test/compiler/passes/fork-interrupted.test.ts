// A task can be cut short in any round of a fork, and so leave helpers running.
import { expect, test } from "vitest";
import { mainTaskNumber } from "../../../compiler/bytecode/launcher.js";
import { TARGETS } from "../../../compiler/bytecode/machine.js";
import { watchRuntimeChecks } from "../../../host/sim/runtime-checks.js";
import { buildSnippet, CODES, helpersOf, inJavaScript, machineWith, runRounds, typed } from "../../support/forking.js";

/** Longer than two turns of either loop. */
const OFFSETS = 170;
const START_ROUNDS = 30;
/** Longer than any of these helpers. */
const LAST_ROUNDS = 50;
const BEFORE = 201;
const AFTER = 77;

/** These are variables 0 and 1. */
const SHARED = "export const input = shared(0 as number); export const command = shared(0 as number);";
const THINKING = "while (true) log(think(input.get() & 255));";
const THINKER = `const thinker = task(() => { ${THINKING} }); thinker.start();`;
/** It has many values at once, so that it uses the places that the helpers did. */
const RECOVER = `const recover = (x) => {
  const xs = [x * 3, x * 5, x * 7, x * 9, x * 11, x * 13];
  return -xs.reduce((sum, y) => sum + (y & x), 1) - xs.reduce((sum, y) => sum + (y | 9), 0);
};`;
const RECOVERING = "log(recover(input.get() & 255));";
const AWAIT = "waitUntil(() => command.get() !== 0); command.set(0);";
const onCommand = (action) => `while (true) { ${AWAIT} ${action} }`;

function command(machine) {
  machine.variables[1] = 1;
}

const INTERRUPTIONS = {
  "the host restarts it": { source: THINKING, interrupt: (machine) => machine.startTask(0) },
  "the host restarts it alone": {
    source: `${THINKER} ${onCommand("playSound(1);")}`,
    interrupt: (machine, program) => machine.startTask(mainTaskNumber(program) + 1),
  },
  "the Run button is pressed twice": {
    source: THINKING,
    interrupt(machine) {
      machine.stopAndBrake();
      machine.startTask(0);
    },
  },
  "the program restarts it": { source: THINKER + onCommand("thinker.start();") },
  "the program stops it and starts it": { source: THINKER + onCommand("thinker.stop(); thinker.start();") },
  "an event ends its region": {
    only: "rcx2",
    source: `const halt = signal(); task(() => { ${onCommand("halt.fire();")} }).start();
      while (true) { runUntil(halt, () => { ${THINKING} }); ${RECOVERING} }`,
  },
  "an event ends its region, which it enters again at once": {
    only: "rcx2",
    source: `const halt = signal(); task(() => { ${onCommand("halt.fire();")} }).start();
      while (true) runUntil(halt, () => log(think(input.get() & 255)));`,
  },
  "it loses what it holds": {
    only: "rcx2",
    source: `task(() => { ${onCommand('hold("sound", 1, () => {});')} }).start();
      while (true) { hold("sound", 2, () => { ${THINKING} }); ${RECOVERING} }`,
  },
};

const casesOf = (table) =>
  Object.entries(table).flatMap(([what, { only }]) =>
    Object.keys(CODES).flatMap((name) => (only ? [only] : TARGETS).map((target) => [name, target, what])),
  );

function buildForked(name, target, source) {
  const program = buildSnippet(SHARED + typed(CODES[name] + RECOVER) + source, { target, forks: "always" });
  expect(helpersOf(program).length).toBeGreaterThan(1);
  return program;
}

/** The input is written in every round, since a restart gives it its first value again. */
function runWith(machine, input, rounds) {
  for (let round = 0; round < rounds; round++) {
    machine.variables[0] = input;
    runRounds(machine, 1);
  }
}

test.each(casesOf(INTERRUPTIONS))("a fork with %s on %s is right after %s, in any round", (name, target, what) => {
  const { source, interrupt = command } = INTERRUPTIONS[what];
  const program = buildForked(name, target, source);
  const think = inJavaScript(CODES[name]);
  const recover = inJavaScript(`${RECOVER} const think = recover`);
  const right = [BEFORE, AFTER].flatMap((input) => [think(input), recover(input)]);
  for (let offset = 0; offset < OFFSETS; offset++) {
    const machine = machineWith(program);
    const failures = watchRuntimeChecks(machine, program);
    const logged = [];
    machine.memory.log = (_, value) => logged.push(value) > 0;
    runWith(machine, BEFORE, START_ROUNDS + offset);
    interrupt(machine, program);
    runWith(machine, AFTER, 2 * OFFSETS);
    const wrong = logged.filter((value) => !right.includes(value));
    expect({ offset, wrong, failures, last: logged.at(-1) }).toEqual({
      offset,
      wrong: [],
      failures: [],
      last: think(AFTER),
    });
  }
});

const ENDINGS = {
  "stop()": { source: `${THINKER} ${AWAIT} thinker.stop();` },
  "stopAllTasks()": { source: `${THINKER} ${AWAIT} stopAllTasks();` },
};

test.each(casesOf(ENDINGS))(
  "a fork with %s on %s leaves nothing running after %s, in any round",
  (name, target, what) => {
    const program = buildForked(name, target, ENDINGS[what].source);
    for (let offset = 0; offset < OFFSETS; offset++) {
      const machine = machineWith(program);
      runWith(machine, BEFORE, START_ROUNDS + offset);
      expect(machine.isRunning).toBe(true);
      command(machine);
      runRounds(machine, LAST_ROUNDS);
      expect({ offset, isRunning: machine.isRunning }).toEqual({ offset, isRunning: false });
    }
  },
);
