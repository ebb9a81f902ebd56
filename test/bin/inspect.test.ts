// `watch` and `datalog`, which put the source's names on what a brick tells.
import { readFileSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { describe, expect, test } from "vitest";
import { fitScreen } from "../../bin/snapshot-text.js";
import { compileProgram } from "../../compiler/compile.js";
import { writeImage } from "../../compiler/index.js";
import { PolledBrick } from "../../host/dashboard/brick/polled-brick.js";
import { connectThrough } from "../../host/link/connect.js";
import { toCsv } from "../../host/node/csv.js";
import { disk, packageFile } from "../../host/node/disk.js";
import { loadBuild } from "../../host/programs/load-build.js";
import { SimulatedTransport } from "../../host/sim/simulated-transport.js";
import { folderWith } from "../support/files.js";
import { buildWithNqc } from "../support/nqc.js";
import { brickAtHand } from "../support/on-brick.js";
import { IMPORTS, sourceFile } from "../support/programs.js";
import { lacks } from "../support/tools.js";

const FIRST_LINE = IMPORTS.split("\n").length;
const WATCHED = sourceFile(`export const level = shared(-7); let unused = 5;
  const eye = lightSensor(1); const bumper = touchSensor(2);
  function work() { let inner = eye.raw() + 1; inner += 2; level.set(inner); unused++; }
  const waiter = task(() => { waitUntil(() => bumper.pressed()); });
  waiter.start(); work(); motor("B").reverse(3); motor("C").coast();
  sleep(300000);
  playSound(Sound.Up);`);

async function running(file, { flags = "", ...options } = {}) {
  const it = brickAtHand(options);
  it.engine.bricks[0].setInput(0, 700);
  expect((await it.rcxc(`download ${file} --run ${flags}`.trim())).status).toBe(0);
  it.engine.advanceTo(it.engine.nowMs + 3000);
  return it;
}

describe.each(["0309", "0328", "0332"])("on firmware %s", (firmware) => {
  test("watch shows the inputs, the outputs, the variables and, if it can, each task's line", async () => {
    const { json } = await (await running(WATCHED, { firmware })).rcxc(`watch ${WATCHED} --json`);
    const tasks = [
      { task: 0, name: "main", line: FIRST_LINE + 5, text: "sleep(300000);" },
      { task: 1, name: "waiter", line: FIRST_LINE + 3 },
    ];
    expect(json).toMatchObject({
      inputs: [
        { input: 1, type: "light", mode: "percent", raw: 700, value: 51 },
        { input: 2, type: "touch", mode: "boolean", raw: 1023, value: 0 },
        { input: 3, type: "none", mode: "raw", raw: 1023, value: 1023 },
      ],
      outputs: ["brake", "reverse 3", "coast"],
      tasks: firmware === "0309" ? [] : tasks,
    });
    expect([json.variables, json.optimisedAway]).toEqual([{ level: 703 }, ["unused", "inner"]]);
  });

  test("watch finds out that the program was downloaded with --debug, and then shows every variable", async () => {
    const { json } = await (await running(WATCHED, { firmware, flags: "--debug" })).rcxc(`watch ${WATCHED} --json`);
    expect([json.variables, json.optimisedAway]).toEqual([{ level: 703, unused: 6, inner: 703 }, []]);
  });

  test("datalog names what was logged, over a poor link too", async () => {
    const file = sourceFile(`export const count = shared(0); const log = datalog(200); const eye = lightSensor(1);
      for (let i = 0; i < 30; i++) { count.set(-i);
        log.add(count.get());
        log.add(Math.abs(eye.raw() - 1000));
        log.add(i);
      }`);
    const { stdout } = await (await running(file, { firmware, flags: "--debug" })).rcxc(`datalog ${file}`);
    const rows = stdout.trimEnd().split("\n");
    expect(rows).toHaveLength(31);
    expect([rows[0], rows[30]]).toEqual(["datalog row,count,Math.abs(eye.raw() - 1000),i", "30,-29,300,29"]);
    const { json } = await (await running(file, { firmware, faults: ["loss=1%"] })).rcxc("datalog --json");
    expect(json.entries.map(({ value }) => value)).toEqual(
      rows.slice(1).flatMap((row) => row.split(",").slice(1).map(Number)),
    );
  });
});

test("watch goes on until Ctrl-C, through a gap in the link, and points to --debug", async () => {
  const { rcxc, engine } = await running(WATCHED, { faults: ["away=12s-20s"] });
  const interruptWhen = () => {
    if (engine.nowMs > 20_000) engine.bricks[0].setInput(1, 50);
    return engine.nowMs > 26_000;
  };
  const { status, stdout } = await rcxc(`watch ${WATCHED}`, { interruptWhen });
  expect(status).toBe(0);
  expect(stdout).toMatch(/task waiter +main\.ts:\d+ .*level +703\nOptimised away: unused, inner\n.*--debug/s);
  expect(stdout).toMatch(/no brick answers.*input 2 +raw +50 +touch +boolean 1\n.*task waiter +not running/s);
});

test("a task after a sleep, at the head of a loop, may be on either line", async () => {
  const file = sourceFile("sleep(300000);\nwaitUntil(() => touchSensor(1).pressed());");
  const { stdout } = await (await running(file)).rcxc(`watch ${file} --once`);
  expect(stdout).toContain(`main.ts:${FIRST_LINE} or ${FIRST_LINE + 1} `);
});

const REPEATED = [1, 2, 3].map(
  (n) => `const v${n} = message() + ${n}; motor("A").forward(3); playTone(440, 100); playTone(880, 100);
  log.add(v${n} * 3);
  sleep(${n < 3 ? 10 : 300000});`,
);
test.each([
  [
    "the ends of two branches",
    `if (touchSensor(2).pressed()) { motor("A").forward();
    log.add(lightSensor(1).raw() + 1);
    sleep(300000); } else { motor("A").reverse();
    log.add(lightSensor(1).raw() - 1);
    sleep(300000); }`,
    "lightSensor(1).raw() - 1",
    4,
  ],
  [
    "the beginnings of two branches",
    `const n = message(); if (n > 0) {
    sleep(300000); motor("A").forward(); } else {
    sleep(300000); motor("A").reverse(); }`,
    undefined,
    2,
  ],
  ["a sub", REPEATED.join("\n"), "v3 * 3", 8],
])("where %s are one piece of code, the true name and line are among those given", async (_, source, name, line) => {
  const file = sourceFile(`const log = datalog(9); ${source}`);
  const { rcxc } = await running(file);
  const [task] = (await rcxc(`watch ${file} --json`)).json.tasks;
  expect([task.line, ...(task.orLines ?? [])]).toContain(FIRST_LINE + line);
  if (name) expect((await rcxc(`datalog ${file} --json`)).json.entries.at(-1).name.split(" or ")).toContain(name);
});

test("no name is put on what another program has left, though its code is as long", async () => {
  const [light, speed] = ["light", "speed"].map((name) =>
    sourceFile(`export const ${name} = shared(7); datalog(1).add(${name}.get());`),
  );
  const { rcxc } = await running(light);
  expect((await rcxc(`watch ${speed} --json`)).json.error).toMatch(/not found in the selected slot/);
  expect((await rcxc(`datalog ${speed} --json`)).json.entries).toMatchObject([{ name: "variable 0" }]);
  await rcxc(`download ${speed}`);
  const { stdout } = await rcxc(`watch ${speed} --once`);
  expect(stdout).toMatch(/not the one last started/);
  expect(stdout).not.toMatch(/speed/);
});

test("in a debug build, every declared name is shown or said to have no variable", async () => {
  const file = sourceFile(`function scaled(n: number) { const v = message() + n; return v; }
    function counter(from: number) { let c = from; return () => ++c; }
    const first = scaled(1), second = scaled(2), same = second;
    const [a, b] = [counter(10), counter(20)]; a(); b(); playTone(a() + b(), 10);`);
  const { json } = await (await running(file, { flags: "--debug" })).rcxc(`watch ${file} --json`);
  expect(json.variables).toMatchObject({ first: 1 });
  expect([json.variables.c, json.variables[`c (line ${FIRST_LINE + 1})`]].sort()).toEqual([12, 22]);
  expect([...Object.keys(json.variables), ...json.optimisedAway]).toEqual(
    expect.arrayContaining(["v", "second", "same"]),
  );
});

test("a debug build with too few variables is optimised, with a warning, and watch does not ask for another", async () => {
  const lines = Array.from({ length: 40 }, (_, n) => `const v${n} = message() + ${n}; total.set(total.get() + v${n});`);
  const file = sourceFile(`export const total = shared(0);\n${lines.join("\n")}`);
  const { rcxc } = brickAtHand({ firmware: "0309" });
  expect(await rcxc(`download ${file} --debug --run`)).toMatchObject({
    status: 0,
    stderr: expect.stringMatching(/warning: a full debug build needs more variables .* use rcx2/),
  });
  expect((await rcxc(`watch ${file} --once`)).stdout).toMatch(/total +780\n.*even with --debug: v0, v1, /);
});

test("watch names the file of a variable and of a line, where the program has several", async () => {
  const other = `${IMPORTS}\nlet count = 2; count++;\nexport function rest() { motor("A").reverse(); playTone(440, 10); sleep(300000); }`;
  const main = `import { rest } from "./other.js"; let count = 7; count++;
    if (message() > 0) { motor("A").forward(); playTone(440, 10); sleep(300000); } else rest();`;
  const file = sourceFile(main, { "other.ts": other });
  const { variables } = (await (await running(file, { flags: "--debug" })).rcxc(`watch ${file} --json`)).json;
  expect(variables).toMatchObject({ count: 3, [`count (main.ts:${FIRST_LINE})`]: 8 });
  const { stdout } = await (await running(file)).rcxc(`watch ${file} --once`);
  expect(stdout).toContain(`main.ts:${FIRST_LINE + 1} or other.ts:${FIRST_LINE + 2}`);
});

test("watch gives no local a bare name that another has too", async () => {
  const file =
    sourceFile(`const [one, two] = [shared(1), shared(2)]; function first() { let total = one.get(); sleep(total * 10); }
    function second() { let total = two.get(); sleep(total * 10); }
    first(); second(); sleep(300000);`);
  const { json } = await (await running(file, { flags: "--debug" })).rcxc(`watch ${file} --json`);
  expect(json.variables).toMatchObject({ [`total (line ${FIRST_LINE})`]: 1, [`total (line ${FIRST_LINE + 1})`]: 2 });
});

test("a live reading is cut to the screen", () => {
  expect(fitScreen(["a".repeat(50), "b", "c", "d"], 30, 4)).toEqual([
    "a".repeat(30),
    "a".repeat(20),
    "b",
    "2 more lines: use --once",
  ]);
});

test("watch trusts no name or line of a file that the brick does not hold", async () => {
  const { rcxc } = await running(WATCHED);
  const edited = await rcxc(`watch ${sourceFile("export const level = shared(1); sleep(10);")} --json`);
  expect(edited).toMatchObject({
    json: { variables: { level: 703 }, tasks: [] },
    stderr: expect.stringMatching(/only its shared/),
  });
  expect((await rcxc(`watch ${sourceFile("export const other = shared(1);")} --json`)).json.error).toMatch(
    /was not found/,
  );
});

test("with no file, watch --light powers a light sensor and shows it", async () => {
  const { json } = await brickAtHand({ world: {} }).rcxc("watch --light 1 --json");
  expect(json.inputs.map(({ raw }) => raw)).toEqual([expect.closeTo(720, -1), 1023, 1023]);
});

test("in a debug build, each local has a variable of its own, shared only with its inlined copies", () => {
  const source = `function f(n: number) { const doubled = n * 2; motor("A").setPower(doubled); }
    function g() { const first = random(3); const copy = first + 1; f(copy); f(random(2)); } g();`;
  for (const target of ["rcx1", "rcx2"]) {
    const { variables } = compileProgram(disk, sourceFile(source), { target, debug: true }).program;
    expect(variables.filter(({ name }) => name === "doubled")).toHaveLength(1);
    expect(new Set(variables.map(({ place }) => place ?? variables[0].place)).size).toBe(variables.length);
  }
});

test.skipIf(lacks("nqc"))("an image from NQC is downloaded, and its names serve watch and datalog", async () => {
  const source = `int n; task main() { CreateDatalog(3); SetSensorType(SENSOR_1, SENSOR_TYPE_LIGHT);
    n = 6; n *= 7; AddToDatalog(n); AddToDatalog(SENSOR_1); ClearTimer(1); AddToDatalog(Timer(1)); }`;
  const file = join(folderWith({ "a.rcx": writeImage(buildWithNqc(source, "rcx2")) }), "a.rcx");
  const { rcxc } = await running(file);
  expect((await rcxc(`watch ${file} --json`)).json.variables).toEqual({ n: 42 });
  expect((await rcxc(`datalog ${file}`)).stdout).toMatch(
    /1,variable 0,n,42\n2,input 1,input 1,51\n3,timer 1,timer 1,[01]\n$/,
  );
});

test("datalog says when an optimised build has logged two values through one variable", async () => {
  const file = sourceFile("const log = datalog(2);\nlog.add(random(0) + 1);\nlog.add(random(0) + 2);");
  const { json, stderr } = await (await running(file)).rcxc(`datalog ${file} --json`);
  expect(json.entries[1]).toMatchObject({ name: "random(0) + 1 or random(0) + 2", value: 2 });
  expect(stderr).toMatch(/--debug to tell them apart/);
});

test("datalog -o keeps a saved log if the brick is silent or its log is empty", async () => {
  const output = join(folderWith(), "log.csv");
  const header = "entry,source,name,value\n";
  for (const _ of ["new", "empty"]) expect((await brickAtHand().rcxc(`datalog -o ${output}`)).status).toBe(0);
  expect(readFileSync(output, "utf8")).toBe(header);
  const saved = `${header}1,variable 0,count,17\n`;
  writeFileSync(output, saved);
  await brickAtHand({ faults: ["off=0s"] }).rcxc(`datalog -o ${output}`);
  const refused = await brickAtHand().rcxc(`datalog -o ${output}`);
  expect(refused).toMatchObject({ status: 1, stderr: expect.stringMatching(/is empty, so .*log\.csv is kept/) });
  expect(readFileSync(output, "utf8")).toBe(saved);
});

test("text stays text in CSV", () => {
  expect(toCsv([["=1+1", "-a", 'f(a, "b")', -5]])).toBe(`'=1+1,'-a,"f(a, ""b"")",-5\n`);
});

describe("channels", () => {
  const loggerOf = (source, size = 99) => sourceFile(`const log = datalog(${size}); const n = message();\n${source}`);
  const forEver = (body) => `while (true) { const a = random(9), b = random(9); ${body} }`;

  test("a loop over Object.values gives a named column for each field", async () => {
    const file = packageFile("test", "fixtures", "first-drafts", "logger.ts");
    const { stdout, stderr } = await (await running(file)).rcxc(`datalog ${file}`);
    expect(stdout).toMatch(/^datalog row,t,light,temp\n1,0,(\d+,-?\d+)\n2,1,\1\n/);
    expect(stderr).not.toMatch(/warning|note/);
  });

  test.each([
    ["0309", ""],
    ["0328", "--debug"],
  ])("on firmware %s %s, lines and a full log shift no column", async (firmware, flags) => {
    const body = 'log.add({ i, "=twice": 2 * i }); console.log("at", i); log.add(-i);';
    const file = loggerOf(`for (let i = 1; i < 9; i++) { ${body} }`, 7);
    const { rcxc } = await running(file, { firmware, flags });
    expect((await rcxc(`datalog ${file}`)).stdout).toBe("datalog row,i,'=twice,'-i\n1,1,2,-1\n2,2,4,-2\n3,3,,\n");
    const { json } = await rcxc(`datalog ${file} --json`);
    expect(json.entries[4]).toEqual({ entry: 5, source: expect.any(String), name: "=twice", value: 4 });
    expect(json.channels[2]).toEqual({ name: "-i", values: [-1, -2] });
  });

  test("a log that is not certainly in turn, or is another program's, keeps a row for each value", async () => {
    const uncertain = loggerOf(forEver("log.add(a); if (a > 4) log.add(b);"), 6);
    const { rcxc } = await running(uncertain);
    const rows = { stdout: expect.stringMatching(/^entry,source,name,value\n/) };
    expect(await rcxc(`datalog ${uncertain}`)).toMatchObject({ ...rows, stderr: expect.stringMatching("For columns") });
    const ofAnotherSize = loggerOf(forEver("log.add({ a, b });"));
    const ofOtherSources = loggerOf(
      "const x = shared(0), y = shared(0); while (true) log.add({ x: x.get(), y: y.get() });",
      6,
    );
    for (const other of [ofAnotherSize, ofOtherSources]) {
      await rcxc(`download ${other}`);
      expect(await rcxc(`datalog ${other}`)).toMatchObject({
        ...rows,
        stderr: expect.stringMatching("another program"),
      });
    }
  });

  test("-o replaces a saved datalog of either form, but no other table, and not with an empty log", async () => {
    const file = loggerOf("log.add({ a: n + 1 });");
    const { rcxc } = await running(file);
    const output = join(folderWith(), "log.csv");
    const save = async (content) => {
      writeFileSync(output, content);
      await rcxc(`datalog ${file} -o ${output}`);
      return readFileSync(output, "utf8");
    };
    const saved = "datalog row,a\n1,1\n";
    for (const earlier of ["entry,source,name,value\n1,variable 0,n,2\n", "datalog row,x,y\r\n1,-2,\r\n"])
      expect(await save(earlier)).toBe(saved);
    for (const own of ["row,a\n1,2\n", "datalog row,a,note\n1,2,door open\n"]) expect(await save(own)).toBe(own);
    await rcxc("clear --datalog");
    expect(await save(saved)).toBe(saved);
  });

  test("the dashboard names the channels of a real brick only if it holds the program", async () => {
    const file = loggerOf("log.add({ a: n + 1, b: n + 2 });");
    const brick = await connectThrough(new SimulatedTransport((await running(file)).engine));
    const plotted = async (opened) => {
      const polled = new PolledBrick({ brick }, await loadBuild(disk, { file: opened }), undefined);
      await polled.readDatalog({});
      return polled.datalog;
    };
    expect(await plotted(file)).toEqual([
      { name: "a", values: [1] },
      { name: "b", values: [2] },
    ]);
    expect(await plotted(loggerOf("log.add({ b: n + 2, a: n + 1 });"))).toEqual([{ values: [1, 2] }]);
  });
});

test("watch gives the lines of the program's own tasks, and leaves its launcher out", async () => {
  const tones = (count, from) =>
    Array.from({ length: count }, (_, index) => `playTone(${from + index}, 10);`).join(" ");
  const file = sourceFile(`const tune = task(() => { ${tones(12, 2000)} sleep(300000); playSound(Sound.Up); });
    tune.start(); ${tones(60, 500)}
    sleep(300000); playSound(Sound.Down);`);
  expect((await (await running(file)).rcxc(`watch ${file} --json`)).json.tasks).toMatchObject([
    { task: 1, name: "main", line: FIRST_LINE + 2 },
    { task: 2, name: "tune", line: FIRST_LINE },
  ]);
});
