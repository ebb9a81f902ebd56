// console.log, against what Node prints for the same source.
import { formatWithOptions } from "node:util";
import { ts } from "ts-morph";
import { describe, expect, test } from "vitest";
import { MEMORY_BYTES } from "../../compiler/bytecode/machine.js";
import { sizeOfProgram } from "../../compiler/bytecode/program.js";
import { readImage, writeImage } from "../../compiler/index.js";
import { packageFile } from "../../host/node/disk.js";
import { consoleOutputOf } from "../../host/protocol/console-lines.js";
import { DEFAULT_FIRMWARE } from "../../host/sim/brick/firmware.js";
import { build, buildFile, instructionsOf, run, TARGETS } from "../support/programs.js";
import { startOn } from "../support/start-on.js";
import { engineFor } from "../support/worlds.js";

const RAW = 700;
const EYE = "const raw = lightSensor(1).raw();";
const textsOf = (timeline) => timeline.eventsOf("console").map(({ text }) => text);
const printed = (source, options) => textsOf(run(build(EYE + source, options), { raw: [RAW] }));
const upTo = (length) => Array.from({ length }, (_, index) => index);

function inNode(source) {
  const lines = [];
  new Function("raw", "console", ts.transpile(source, { target: ts.ScriptTarget.ES2022 }))(RAW, {
    log: (...values) => lines.push(formatWithOptions({ breakLength: Infinity, compact: 9 }, ...values)),
  });
  return lines;
}

/** With no simulator's help, as a real brick keeps it. */
function onBareBrick(program, ms) {
  const [brick] = engineFor(undefined, DEFAULT_FIRMWARE[program.target]).bricks;
  const { memory } = startOn(brick, program.chunks);
  brick.advanceTo(ms);
  return { own: memory.loggedValues(), ...consoleOutputOf(memory.entries(), program.console) };
}

const VALUES = `
  enum Mode { Idle, Run }
  class Point { #hidden = 1; constructor(public x: number, public y: number) {} get size() { return this.#hidden; } }
  const name = raw > 500 ? "dark" : "it's bright";
  const maybe = raw > 500 ? raw + 1 : undefined;
  const never = raw > 900 ? { raw } : undefined;
  let least = Infinity;
  if (raw < 100) least = raw;
  console.log();
  console.log("plain", 1.5, true, undefined, Mode.Run);
  console.log(\`raw \${raw}, \${raw > 5}, \${name}, \${[raw, 2]}\`, "a" + raw, -raw, raw > 800 ? Mode.Idle : Mode.Run);
  console.log(raw * 1000, raw * raw * -300, raw / 8, raw / 3, raw * 0.25 - 200);
  console.log(maybe, never, least, [maybe, name], []);
  console.log({ raw, "a-b": name, 2: [[[raw]]], text: \`n\${raw}\`, none: {} }, new Point(raw, 2));
  console.log([{ a: raw, b: 1 }, { a: 5, b: raw / 4 }][raw & 1], [{ a: raw, b: 1 }, { a: 5, b: raw / 4 }][~raw & 1]);
  console.log("%s is %d%%, %i", name, raw, raw / 8, "more");`;

describe.each(TARGETS)("on %s", (target) => {
  test.each([false, true])("values are printed as in Node, with debug %s", (debug) => {
    expect(printed(VALUES, { target, debug })).toEqual(inNode(VALUES));
  });

  test("tasks' lines do not mix, even if a task is restarted in the middle of one", () => {
    const source = `const n = message();
      const cut = task(() => { while (true) { console.log("a", n, n + 1); console.log("b", n + 2); } });
      task(() => { while (true) { console.log("c", n + 3, n + 4); console.log("d"); } }).start();
      while (true) { cut.start(); sleep(random(5) * 10); console.log("e", n + 5); }`;
    const program = build(source, { target });
    const lines = textsOf(run(program));
    expect(new Set(lines)).toEqual(new Set(["a 0 1", "b 2", "c 3 4", "d", "e 5"]));
    expect(onBareBrick(program, 2000)).toMatchObject({ isFull: true });
    expect(new Set(onBareBrick(program, 2000).lines)).toEqual(new Set(lines));
  });

  test("the program's own log keeps its room, and the simulator loses no line", () => {
    const source = `for (let i = 0; i < 400; i++) console.log("line", i, i * 1000);
      const log = datalog(5);
      for (let i = 0; i < 8; i++) log.add(i);`;
    const program = build(source, { target });
    const all = upTo(400).map((i) => `line ${i} ${i * 1000}`);
    const timeline = run(program, { ms: 20_000 });
    expect(textsOf(timeline)).toEqual(all);
    expect([timeline.datalog, timeline.eventsOf("log").map(({ value }) => value)]).toEqual([upTo(5), upTo(5)]);
    expect(onBareBrick(program, 20_000)).toEqual({ own: upTo(5), lines: all.slice(0, 150), isFull: true });
  });
});

test("a fraction that is not exact has two decimals", () => {
  const source = `const other = lightSensor(1).percent() + 1; let level = 0;
    for (let i = 0; i < 20; i++) level = level * 0.9 + raw * 0.1;
    console.log(raw / other); console.log(level); console.log(raw * Math.PI);`;
  const exact = [RAW / 52, RAW * (1 - 0.9 ** 20), RAW * Math.PI];
  const lines = printed(source);
  expect(lines).toHaveLength(exact.length);
  for (const [index, line] of lines.entries()) {
    expect(line).toMatch(/^\d+(\.\d\d?)?$/);
    expect(Math.abs(Number(line) - exact[index])).toBeLessThan(0.011);
  }
});

test("printing a fraction that steers the robot adds only the logging", () => {
  const loopWith = (line) =>
    instructionsOf(
      build(`const eye = lightSensor(1); let level = 0;
        while (true) { level = level * 0.9 + eye.percent(); ${line} motor("A").setPower(level / 150); }`),
    ).length;
  expect(loopWith("console.log(level);") - loopWith('console.log("turn");')).toBeLessThanOrEqual(2);
});

test("an event that cuts a line short leaves the next ones right", () => {
  const source = `const go = signal();
    task(() => { while (true) { sleep(random(4) * 10); go.fire(); } }).start();
    while (true) { runUntil(go, () => { while (true) console.log("in", raw, raw + 1); }); console.log("out"); }`;
  expect(new Set(printed(source))).toEqual(new Set(["in 700 701", "out"]));
});

test("a task's only line takes two instructions for each whole value", () => {
  const program = build("const eye = lightSensor(1); while (true) console.log('light', eye.percent());");
  const ops = instructionsOf(program).map(({ op }) => op);
  expect(ops.slice(ops.indexOf("setSensorType") + 1, -1)).toEqual(["set", "log"]);
});

test("the room shrinks when memory is short, and a log that is not full says so", () => {
  const program = build("const log = datalog(1950); log.add(1); console.log('hello');");
  expect(program.console.room).toBeLessThan(40);
  expect(sizeOfProgram(program) + 3 * program.console.capacity).toBeLessThanOrEqual(MEMORY_BYTES);
  expect(onBareBrick(program, 500)).toEqual({ own: [1], lines: ["hello"], isFull: false });
});

test("an image keeps its own log apart, and warns that it has no text", () => {
  const image = readImage(writeImage(build("const log = datalog(2); console.log('a', message()); log.add(7);")));
  const timeline = run(image);
  expect([timeline.datalog, textsOf(timeline)]).toEqual([[7], []]);
  expect(timeline.warnings).toEqual([expect.stringContaining("run its .ts file")]);
});

test("the square tells its sides", () => {
  const program = buildFile(packageFile("test", "fixtures", "first-drafts", "square.ts"));
  expect(textsOf(run(program, { ms: 14_000 }))).toEqual(["side 1", "side 2", "side 3", "side 4"]);
});
