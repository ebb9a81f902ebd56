// The judge of the other tests is itself judged here: it must see a fault, and must mean what JavaScript means.
import { describe, expect, test } from "vitest";
import { encode } from "../../compiler/bytecode/encoding.js";
import { Source } from "../../compiler/bytecode/machine.js";
import { OPS } from "../../compiler/bytecode/opcodes.js";
import { shrink } from "../fuzz/shrink.js";
import { runInNode } from "../support/oracle/in-node.js";
import { wholeProgram } from "../support/oracle/prelude.js";
import { Trace } from "../support/oracle/trace.js";
import { ALL_MODES, expectSameAsJs } from "../support/oracle.js";
import { instructionsOf } from "../support/programs.js";

const named = (op) => (it) => it.op === op;
const reads = (source) => (it) => it.op === "set" && it.args[1] === source;
const blank = ({ code, address, size }) => code.fill(OPS.ping.code, address, address + size);
const rewrite =
  (changes) =>
  ({ op, args, code, address }) =>
    code.set(encode({ op, args: Object.assign([...args], changes) }, address), address);

function swap(first, second) {
  rewrite(second.args)(first);
  rewrite(first.args)(second);
}

/** Changes the line of everything that has one, however deep it lies. */
function moveToLine(part, line) {
  if (typeof part !== "object" || part === null) return;
  if ("line" in part) part.line = line;
  for (const inner of Object.values(part)) moveToLine(inner, line);
}

const EYE = "const eye = lightSensor(1);";
/** A program, which of its instructions to spoil, and how. */
const TAMPERINGS = {
  "a dropped reading whose value nobody uses": [`${EYE} eye.raw(); log(1);`, reads(Source.sensorRaw), blank],
  "a reading made twice": [
    `${EYE} eye.raw(); opaque(77); log(1);`,
    (it) => reads(Source.constant)(it) && it.args[2] === 77,
    rewrite({ 1: Source.sensorRaw, 2: 0 }),
  ],
  "two readings swapped": ["random(5); random(6); log(1);", reads(Source.random), swap],
  "a reading of the wrong input": [`${EYE} log(eye.raw());`, reads(Source.sensorRaw), rewrite({ 2: 1 })],
  "a sensor that is not set up": [`${EYE} log(eye.percent());`, named("setSensorType"), blank],
  "a timer that is not reset": ["log(timer().tenths());", named("clearTimer"), blank],
  "a message left from before": ["log(message());", named("clearMessage"), blank],
  "two sounds swapped": ["playSound(Sound.Up); playSound(Sound.Down);", named("playSound"), swap],
  "a wrong message": ["sendMessage(5);", named("sendMessage"), rewrite({ 1: 6 })],
  "a wait that is one tick short": ["sleep(500);", named("wait"), rewrite({ 1: 49 })],
  "a motor at the last program's power": ['motor("A").forward();', named("setPower"), blank],
  "a motor's brief run": ['const m = motor("A"); m.forward(); m.brake(); log(1);', named("setOutput"), blank],
  "a log with no datalog": ["log(1);", named("createDatalog"), blank],
  "a variable that is not set": ["const n = shared(1234); log(n.get());", (it) => it.args[2] === 1234, blank],
  "a value that only the host would see": [
    "export const n = shared(1); n.set(1234); n.set(2);",
    (it) => it.args[2] === 1234,
    blank,
  ],
  "a program that never ends": [
    "log(1); sleep(10);",
    named("wait"),
    ({ code, address }) => code.set(encode({ op: "jump", args: [address] }, address), address),
  ],
};

test.each(Object.entries(TAMPERINGS))("the oracle notices %s", (_, [source, isVictim, spoil]) => {
  const modes = [{ target: "rcx1", debug: true }];
  expectSameAsJs(source, modes, { maxRounds: 1000 });
  const onCompiled = (program) => spoil(...instructionsOf(program).filter(isVictim));
  expect(() => expectSameAsJs(source, modes, { onCompiled, maxRounds: 1000 })).toThrow("the traces differ");
});

test("the oracle notices a motor that was left running, and is not set up before a wait", () => {
  const [source, modes, scripts] = ['const m = motor("A"); sleep(100); m.forward(3);', [{ debug: true }], [[0, true]]];
  expectSameAsJs(source, modes, { scripts });
  const onCompiled = (program) => blank(instructionsOf(program).find(named("setPower")));
  expectSameAsJs(source, modes, { onCompiled });
  expect(() => expectSameAsJs(source, modes, { scripts, onCompiled })).toThrow("the traces differ");
});

test.each([
  ["an overflow", "log(opaque(32767) + 1);", true],
  ["a division by zero", "log(Math.trunc(opaque(5) / opaque(0)));", false],
  ["an overflow of a reading", "for (let i = 0; i < 20; i++) log(opaque(32000) + lightSensor(1).raw());", true],
  ["a clipped result", "for (let i = 0; i < 20; i++) log(lightSensor(1).raw() * 100);", false],
])("the oracle notices a warning of %s on the wrong line", (_, source, wraps) => {
  expectSameAsJs(source, ALL_MODES, { wraps });
  const onCompiled = ({ sourceMap }) => moveToLine(sourceMap, 2);
  for (const mode of ALL_MODES) expect(() => expectSameAsJs(source, [mode], { onCompiled })).toThrow("false warning");
});

describe("a report excuses only what follows a wrap:", () => {
  const modes = [{ target: "rcx1", debug: true }];
  const wrongMessage = (program) => rewrite({ 1: 6 })(instructionsOf(program).find(named("sendMessage")));
  const WRAP = "log(opaque(32767) + 1);";

  test("a wrap that is not reported is a difference", () => {
    const onCompiled = ({ sourceMap }) => {
      for (const entry of sourceMap) Object.assign(entry, { checks: undefined, cue: undefined, replay: undefined });
    };
    expect(() => expectSameAsJs(WRAP, modes, { wraps: true, onCompiled })).toThrow("the traces differ");
  });

  test("a snippet must say that it wraps", () => expect(() => expectSameAsJs(WRAP, modes)).toThrow("wraps in"));

  test.each([
    ["before a wrap", `sendMessage(5); ${WRAP}`],
    ["after a clipped result", "log((opaque(1000) & 1023) * 100); sendMessage(5);"],
    ["after a division by zero", "log(opaque(5) % opaque(0)); sendMessage(5);"],
  ])("a fault %s is seen", (_, source) => {
    expect(() => expectSameAsJs(source, modes, { onCompiled: wrongMessage })).toThrow("brick: message 6");
  });
});

test("an inexact fraction may be out by 1, and no more", () => {
  const logging = (value) => (program) =>
    rewrite({ 2: value })(instructionsOf(program).find((it) => it.args[2] === 1234));
  const check = (source, value) => () => expectSameAsJs(source, [{}], { onCompiled: logging(value) });
  expect(check("logNear(1234.1);", 1235)).not.toThrow();
  expect(check("logNear(1234.1);", 1232)).toThrow("the traces differ");
  expect(check("log(1234.1);", 1235)).toThrow("the traces differ");
});

test("a snippet that does nothing, or is refused, does not pass", () => {
  expect(() => expectSameAsJs("opaque(1);")).toThrow("nothing that can be seen");
  expect(() => expectSameAsJs("log(opaque(0.5));")).toThrow("RCX3002");
});

// What the random programs leave out.
test.each(
  Object.entries({
    "every mode of a sensor": `const presses = sensor(1, "pulses", { slope: 5 }); const level = sensor(2, "percent", { powered: true });
    const heat = sensor(3, "fahrenheit"); log(presses.value()); sleep(10); presses.reset(); log(presses.value() >> 1);
    log(level.value()); log(level.pressed()); log(heat.value() > 2000); log(heat.raw());`,
    "the clocks":
      "const t = fastTimer(); setWatch(1, 2); sleep(10); log(t.hundredths() % 10); t.reset(); log(t.tenths() + watchMinutes());",
    waitFor: `const [a, b] = [signal(), signal()]; task(() => { sleep(500); b.fire(); }).start();
    const outcome = waitFor([a, b]); log(outcome.endedBy(a)); log(outcome.endedBy(b));`,
    "a task that stops itself, and one that starts another": `let ran = false; let done = false; const last = task(() => { log(2); done = true; });
    const first: { start(): void; stop(): void } = task(() => { log(1); ran = true; first.stop(); log(9); });
    task(() => { first.start(); waitUntil(() => ran); last.start(); }).start(); while (!done); setInfraredRange("long");`,
  }),
)("the model and the brick agree on %s", (_, source) => void expectSameAsJs(source, [{}, { debug: true }]));

describe("in Node", () => {
  const run = (source, files) => runInNode({ ...files, "main.ts": wholeProgram(source) }, new Trace(0), true);
  const logsOf = (source, files) => run(source, files).lines.map((line) => Number(line.replace("log ", "")));

  test.each([
    ["const a = [10, 20]; let i = 0; a[i++] += i; log(a[0]); log(a[1]); log(i);", [11, 20, 1]],
    ["const a = [1]; a[0] += (a[0] = 5); log(a[0]);", [6]],
    ["const o = { f: 32767 }; const get = () => (log(1), o); log(get().f++); log(o.f / 2);", [1, 32767, 16384]],
    [
      "class C { #n = 1; get n() { log(7); return this.#n++; } set n(v) { log(v / 10); } } new C().n *= 300 * 300;",
      [7, 9000],
    ],
    ["const a = [1, 2]; let i = 0; [a[i++], a[i++]] = [a[1], a[0]]; log(a[0]); log(a[1]);", [2, 1]],
    [
      "class P { constructor(readonly n = 200 * 200) {} } enum E { A = -2, B } log(new P().n >> 1); log(E.B);",
      [20000, -1],
    ],
    ["log(Math.trunc(5 / Math.trunc(-1 / 2))); log(-1 % 1); let n = 7; n %= 0; n /= 0; log(n);", [5, 0, 7]],
    ["log(2.5); log(-2.5); log(40000); log(-1e9); log(int16(40000));", [3, -2, 32767, -32768, -25536]],
  ])("%s", (source, logs) => expect(logsOf(source)).toEqual(logs));

  test("modules and JSON are imported", () => {
    const files = {
      "data.json": '{ "notes": [3, 4] }',
      "lib.ts": "export let n = 32767; export const up = () => n++;",
    };
    const source =
      'import data from "./data.json"; import { n, up } from "./lib.js"; up(); log(n >> 1); log(data.notes[1]);';
    expect(logsOf(source, files)).toEqual([16384, 4]);
  });

  test.each([
    ["const a = [1]; log(a[1]);", "index 1"],
    ["const a = [1]; a[-1] = 0;", "index -1"],
    ['motor("A").setPower(8);', "power 8"],
    ["while (true);", "does not end"],
  ])("%s proves nothing", (source, cause) => expect(() => run(source)).toThrow(cause));

  test("the lines are noted where a value leaves 16 bits, or a divisor is zero", () => {
    const source = "let n = 32766;\nn++;\nn++;\nn = 5 % 0;\nlog(-32768);\nn = Math.abs(-32768);";
    expect([...run(source).incidents]).toEqual([
      "overflow at main.ts:3",
      "zeroDivisor at main.ts:4",
      "overflow at main.ts:6",
    ]);
  });

  test("readings keep to their range and reach both of its ends", () => {
    const { lines } = run(`${EYE} for (let i = 0; i < 200; i++) eye.raw();`);
    const values = lines.map((line) => Number(line.split(": ")[1]));
    expect([Math.min(...values), Math.max(...values)]).toEqual([0, 1023]);
  });
});

test("the shrinker keeps only what the failure needs", () => {
  const source = "let a = 1;\nfor (;;) {\n  log(2);\n  if (a) {\n    log((a + (a % 7)) * 2);\n  }\n}\nlog(3);";
  expect(shrink(source, (text) => /log\(.*% 7/.test(text)).trim()).toBe("log((a % 7));");
});
