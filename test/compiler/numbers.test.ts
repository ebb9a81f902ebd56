import { readFileSync } from "node:fs";
import { describe, expect, test } from "vitest";
import { MemoryFiles } from "../../common/memory-files.js";
import { listing } from "../../compiler/bytecode/listing.js";
import { overflowWarnings } from "../../compiler/bytecode/overflow.js";
import { sizeOfProgram } from "../../compiler/bytecode/program.js";
import { showValue } from "../../compiler/bytecode/value-type.js";
import { compileProgram } from "../../compiler/compile.js";
import { packageFile } from "../../host/node/disk.js";
import { buildFile, run, TARGETS } from "../support/programs.js";
import { loggedInJavaScript, randomNumberProgram } from "../support/random-numbers.js";

const files = new MemoryFiles();
files.write("/rcxc/robot/index.ts", readFileSync(packageFile("robot", "index.ts")));
const IMPORT = `import { datalog, int16, lightSensor, motor, playSound, shared, sleep, task }
  from "rcxc/robot";\n`;
const START =
  "const log = datalog(40), a = lightSensor(1).raw(), b = lightSensor(2).raw(), c = lightSensor(3).raw();\n";
const READINGS = [
  [702, 1023, 820],
  [0, 1, 1023],
  [1023, 511, 0],
];

function compiled(source, options = {}) {
  files.write("main.ts", IMPORT + source);
  return compileProgram(files, "main.ts", { verifiesIr: true, ...options });
}

function built(source, options) {
  const { program, diagnostics } = compiled(source, options);
  expect(diagnostics).toEqual([]);
  return program;
}

/** Runs for as long as the program takes. */
function outcome(program, raw = READINGS[0]) {
  for (let ms = 2000; ; ms *= 8) {
    const result = run(program, { raw, ms });
    if (result.eventsOf("end").length > 0 || ms > 100_000) return result;
  }
}

function expectLikeJavaScript(source, tolerance, readings = READINGS, targets = TARGETS) {
  for (const target of targets) {
    const program = built(source, { target });
    for (const raw of readings) {
      const { datalog, warnings } = outcome(program, raw);
      const expected = loggedInJavaScript(source, raw);
      const isNear = (value, index) => Math.abs(value - datalog[index]) <= (tolerance[index] ?? tolerance);
      expect(datalog).toEqual(expected.map((value, index) => (isNear(value, index) ? datalog[index] : value)));
      expect(warnings).toEqual([]);
    }
  }
}

const logging = (expressions) => START + expressions.map((it) => `log.add(${it});`).join("\n");

test.each(["whole.ts", "fractions.ts"])("%s logs what Node does", (name) => {
  const fixture = (file) => packageFile("test", "fixtures", "numbers", file);
  const { raw, logs } = JSON.parse(readFileSync(fixture("expected.json"), "utf8"));
  for (const options of [{ target: "rcx1" }, { target: "rcx2" }, { debug: true }])
    expect(outcome(buildFile(fixture(name), options), raw)).toMatchObject({ datalog: logs[name], warnings: [] });
});

describe("exactly as in JavaScript", () => {
  test.each(
    Object.entries({
      constants: logging([
        "90_000 / 1000",
        "Math.round(440 * 2 ** (7 / 12))",
        "1000 * Math.sin(Math.PI / 6)",
        "1e9 % 7",
      ]),
      "a divisor that changes": logging([
        "Math.trunc(((a - b) * 100) / (c + 5))",
        "Math.floor((a * -b) / (c + 40))",
        "(a * b) % (c + 1)",
      ]),
      "a quotient that is multiplied or compared": logging([
        "Math.round((a / (b + 1)) * 30)",
        "a / (c - 500.5) > 2.2 ? 1 : 0",
      ]),
      "decimal fractions": logging([
        "Math.floor(a * 0.25 + b / 8)",
        "Math.round(-a / 2)",
        "Math.ceil((a - b) * 0.5)",
        "(a * 0.5) % 2 > 1 ? 1 : 0",
      ]),
      "any two 16-bit factors": `${START} const x = shared(-32768), y = shared(-32767), z = shared(32767);
      log.add(int16(Math.trunc((x.get() * y.get()) / z.get()))); log.add(x.get() * y.get() > z.get() * z.get() ? 1 : 0);
      log.add((x.get() * z.get()) >> 16); log.add(Math.max(-9, Math.min(9, x.get() * z.get())));`,
      masks: logging([
        "(a * 64) & 0x8000 ? 1 : 0",
        "((a * b) & 0xff00) >> 8",
        "(1 << (a & 15)) > 100 ? 1 : 0",
        "-a >>> 20",
        "int16(a * b * c)",
        "int16(Math.abs((a >> 10) - 32768))",
      ]),
      "sums in counted loops": `${START} let sum = 0, product = 1, older = 0, newer = 1;
      for (let i = 0; i < 10; i++) for (let j = 0; j < 12; j++) sum += a;
      for (let n = 3; n-- > 0; ) product *= b;
      for (let i = 0; i < 30; i++) [older, newer] = [newer, older + newer];
      log.add(Math.trunc(sum / 120)); log.add(Math.trunc(product / 1e5)); log.add(Math.trunc(older / 100));`,
      "a wide constant beside a value with no bound": `${START} const x = shared(-32768); log.add(x.get() + 40000);`,
      "a fraction that nested loops only pass on": `${START} let half = a / 2;
      for (let i = 0; i < 2; i++) for (let j = 0; j < 2; j++) if (b > 600) half = (Math.ceil(half) % 101) + 1;
      log.add(half * 2);`,
      "a total that is reset every so many turns": `${START} const stop = shared(100); let total = 0, count = 0;
      for (let i = 0; i < stop.get(); i++) {
        total += a;
        if (++count === 50) { log.add(Math.round(total / count)); total = 0; count = 0; }
      }`,
      "a count past 32767": `${START} let turns = 0; for (let i = 0; i < 70_000; i += 7000) turns++; log.add(turns);`,
      "a remainder that feeds itself": `${START} let seed = a;
      for (let i = 0; i < 4; i++) { seed = (seed * 75 + 74) % 65537; log.add(seed >> 2); }`,
      "Infinity as a first extreme": `${START} let least = Infinity, most = -Infinity, nearest = Infinity;
      log.add(least === Infinity ? 1 : 0);
      for (const it of [a, b, c]) { least = Math.min(least, it); if (it > most) most = it; if (it * it < nearest) nearest = it * it; }
      log.add(Math.round((least + most) / 2)); log.add(nearest >> 6);`,
      "wide items of an array": `${START} const items = [a * b, 100000, -5]; items[a % 3] += c * 99; log.add(items[b % 3] >> 7);`,
    }),
  )("%s", (_, source) => expectLikeJavaScript(source, 0));
});

describe("within 1 of JavaScript", () => {
  test.each(
    Object.entries({
      filters: `${START} let low = 0, slow = 0, leak = 0;
      for (let i = 0; i < 40; i++) { low = low * 0.9 + a * 0.1; slow += (b - slow) * 0.01; leak = leak * 0.95 + (c - 500); }
      log.add(low); log.add(slow); log.add(leak);`,
      "a filter whose gain changes": `${START} let level = 0;
      for (let i = 0; i < 30; i++) level += (i < 9 ? 0.5 : 0.1) * (b - 20 * i - level); log.add(level);`,
      "filters in an array": `${START} const levels = [0, 500, 0];
      for (let i = 0; i < 14; i++) { levels[i % 3] += (i < 6 ? 0.5 : 0.25) * (a - levels[i % 3]); } for (const it of levels) log.add(it);`,
      "a counter that grows or shrinks by a factor": `${START} for (let r = 20; r < 100; r *= 1.5) log.add(r * 3.3);
      for (let d = 200 + a; d > 50; d /= 1.7) log.add(d);`,
      "a running mean": `${START} let mean = 0;
      for (let n = 1; n <= 20; n++) mean += (c - 7 * n - mean) / n; log.add(mean);`,
      "a table of sines": `${START} const sines = Array.from({ length: 12 }, (_, i) => Math.sin((i * Math.PI) / 6));
      log.add(b * 20 * sines[a % 12]);`,
      "a stored quotient": `${START} let share = 0; if (b > c) share = (a - c) / (b - c); log.add(share * 20);`,
      "a sum with no bound in sight": `${START} const stop = shared(9); let heading = 0;
      for (let i = 0; i < stop.get(); i++) heading += a * (Math.PI / 3); log.add(heading);`,
    }),
  )("%s", (_, source) => expectLikeJavaScript(source, 1));

  test.each(Array.from({ length: 6 }, (_, index) => index + 1))("random arithmetic %i", (seed) => {
    const { source, tolerances, readings } = randomNumberProgram(seed);
    expectLikeJavaScript(source, tolerances, readings.slice(0, 2), [TARGETS[seed % 2]]);
  });
});

test.each([
  ["RCX3001", "let p = 1; for (let i = 0; i < 4; i++) p *= a; log.add(p / 1e9);"],
  ["RCX3001", "let hash = 0; for (let i = 0; i < 20; i++) hash = hash * 31 + a; log.add(hash & 255);"],
  ["RCX3002", "log.add([1, 2, 3][a / 500]);"],
  ["RCX3002", "shared(0).set(a * 0.5);"],
  ["RCX3002", "shared(0.5);"],
  ["RCX3004", "log.add(90_000);"],
  ["RCX3004", "log.add(a + 90_000);"],
  ["RCX3006", "log.add(1 / (a * Math.PI - b));"],
  ["RCX3007", "log.add(a + Math.sqrt(-1));"],
  ["RCX3007", "log.add(a * Infinity);"],
  ["RCX3008", "let wide = 0; task(() => { wide = a * b; }).start(); wide = 5; log.add(wide >> 8);"],
  ["RCX2001", "log.add(Math.sqrt(a));"],
])("%s refuses %s", (code, source) => {
  expect(compiled(START + source).diagnostics).toMatchObject([{ code, line: 4 }]);
});

test("a refusal inside a function names the call that led to it", () => {
  const source = `${START}const inverse = (x: number) => Math.round(1 / x);\nlog.add(inverse(a * Math.PI - b));`;
  expect(compiled(source).diagnostics).toMatchObject([{ code: "RCX3006", line: 4, calledFrom: [{ line: 5 }] }]);
});

test("every refusal comes in one run, and none for what follows from another", () => {
  const source = `${START} let p = 1; for (let i = 0; i < 6; i++) p *= a;
    log.add(p / 1e9);
    log.add([1, 2, 3][a / 500]);
    log.add(1 / (a * Math.PI - b));
    log.add(Math.sqrt(a));`;
  const found = compiled(source).diagnostics.map(({ line, code }) => `${line} ${code}`);
  expect(found).toEqual(["4 RCX3001", "6 RCX3002", "7 RCX3006", "8 RCX2001"]);
});

test("a bounded result that the brick cannot take is clipped, and both the build and the run say so", () => {
  const program = built(`${START} log.add(a * 100); log.add(b * -b); log.add(int16(a * 100));`);
  const { datalog, warnings } = outcome(program);
  expect(datalog).toEqual([32767, -32768, 4664]);
  expect(overflowWarnings(program)).toEqual([expect.stringMatching(/^main.ts:4: this may reach/)]);
  expect(warnings[0]).toMatch(/^main.ts:4: .*becomes 32767/);
});

test("only what has no bound in sight wraps, and that is reported", () => {
  const { datalog, warnings } = outcome(
    built(`${START} const n = shared(30000);\nlog.add(n.get() + 5000);\nlog.add((n.get() + 5000) & 255);`),
  );
  expect(datalog).toEqual([-30536, 184]);
  expect(warnings).toEqual([expect.stringMatching(/^main.ts:5: .*30000 \+ 5000 = 35000/)]);
});

test("a fraction with no bound in sight is reported once it has passed 16 bits", () => {
  const source = `${START} const stop = shared(45); let sum = 0; for (let i = 0; i < stop.get(); i++) sum += a + 0.5; log.add(sum);`;
  expect(outcome(built(source))).toMatchObject({ datalog: [31613], warnings: [] });
  expect(outcome(built(source), [1023]).warnings[0]).toMatch(/has passed 32768/);
});

test("the API rounds a fraction, and waits for up to 327 s", () => {
  const source = `${START} motor("A").forward(a / 200); motor("B").forward(2.5); sleep(a * 100.5); playSound(0);`;
  const { outputs, eventsOf } = outcome(built(source));
  expect(outputs.slice(0, 2)).toEqual(["forward 4", "forward 3"]);
  expect(eventsOf("sound")[0].atMs).toBeCloseTo(70_600, -3);
});

test("another task never sees a wide value half written, even if its writer is stopped", () => {
  const source = `${START} let wide = 65535;
    const writer = task(() => { for (;;) { wide = a + 64833; wide = -a - 64834; } });
    let torn = 0;
    for (let i = 0; i < 30; i++) {
      writer.start(); sleep(i * 10);
      if (wide !== 65535 && wide !== -65536) torn++;
      writer.stop();
      if (wide !== 65535 && wide !== -65536) torn++;
    }
    log.add(torn); log.add(Math.abs(wide) >> 8 >= 255 ? 1 : 0);`;
  for (const target of TARGETS) expect(outcome(built(source, { target })).datalog).toEqual([0, 1]);
});

test("code that needs none of this has no note, and a listing shows each scale and each wide step", () => {
  expect(listing(built(logging(["a + b", "Math.trunc((a * 30) / 7)", "(a * b) & 255"])))).not.toMatch(/wide|fraction/);
  const text = listing(
    built(`${START} let level = 0; for (;;) { level += (a - level) * 0.25; log.add(level); log.add((a * b) >> 5); }`),
  );
  expect(text).toMatch(/level\*(\d+)\[\d+\].*; fraction, in units of 1\/\1/);
  expect(text).toMatch(/; wide/);
});

test("factors cancel before anything is made wide", () => {
  const sizeOf = (expression) => sizeOfProgram(built(logging([expression])));
  expect(sizeOf("Math.trunc((a * 1000) / 4000)")).toBe(sizeOf("Math.trunc(a / 4)"));
  expect(sizeOf("a * 1000 > 500_000 ? 1 : 0")).toBe(sizeOf("a > 500 ? 1 : 0"));
});

test("a debugger shows a fraction and an unsigned value as JavaScript has them", () => {
  const program = built(
    `${START} let half = a / 2, sum = a * 60; half += 0.25; sum += 1; log.add(half); log.add(sum >> 2);`,
    { debug: true },
  );
  const { variables } = outcome(program);
  const shown = (name) =>
    program.variables.filter((it) => it.name === name).map(({ place, type }) => showValue(variables[place], type));
  expect([...shown("half"), ...shown("sum")]).toEqual([351.25, 42121]);
});

test("a wait can be worked out from a long time", () => {
  const timesOf = (name, kind) => {
    const { eventsOf } = run(buildFile(packageFile("test", "fixtures", "numbers", name)), { ms: 91_000 });
    return eventsOf(kind).map(({ atMs }) => Math.round(atMs / 1000));
  };
  expect(timesOf("back.ts", "sound")).toEqual([40, 80]);
  expect(timesOf("pause.ts", "end")).toEqual([90]);
});

describe("a total with no bound in sight", () => {
  const OPAQUE = "const cell = shared(0); function opaque(v: number) { cell.set(v); return cell.get(); }";
  const outcomeOf = (source) => outcome(built(`${START} ${OPAQUE} let s = 0, n = 0; ${source}`));

  test.each([
    ["compared with a wide limit", "while (s < 100000 && n < 99) { s += opaque(9000); n++; } log.add(n);", 12],
    ["clamped to one", "while (opaque(n++) < 9) s = Math.min(100000, s + opaque(20000)); log.add(s >> 3);", 12500],
    ["scaled for a mean", "while (opaque(n) < 50) { s += b; n++; } log.add(Math.trunc((s * 10) / n));", 10230],
    ["of halves", "while (opaque(n) < 99) { s += (a + b) / 2; n++; } log.add(Math.trunc(s / n));", 862],
    ["that leaks by a shift", "while (opaque(n++) < 200) s += b - (s >> 6); log.add(s >> 6);", 979],
  ])("is exact when %s", (_, source, expected) => {
    expect(outcomeOf(source)).toMatchObject({ datalog: [expected], warnings: [] });
  });

  test("has the absolute value of -32768 reported, even under a mask", () => {
    const { warnings } = outcomeOf("log.add(Math.abs(opaque(-32768)) & 63);");
    expect(warnings).toEqual([expect.stringContaining("Math.abs(-32768)")]);
  });
});

describe("a total that starts afresh with a counter", () => {
  const batches = (size, use) => `${START} const more = shared(${2 * size}); let sum = 0, n = 0;
    while (more.get() > 0) { more.set(more.get() - 1); sum += b; if (++n === ${size}) { log.add(${use}); sum = 0; n = 0; } }`;

  test("costs nothing while it fits", () => {
    expect(listing(built(batches(32, "Math.trunc(sum / 32)")))).not.toContain("wide");
    expect(outcome(built(batches(32, "Math.trunc(sum / 32)"))).datalog).toEqual([1023, 1023]);
  });

  test.each([33, 70])("is exact with %i readings", (size) => {
    expect(outcome(built(batches(size, "sum > 33000 ? 1 : 0")))).toMatchObject({ datalog: [1, 1], warnings: [] });
  });

  test("is exact when a turn adds to it after the reset", () => {
    const source = `${START} const end = shared(0); let left = 7, sum = 0, n = 0;
      while (left-- !== end.get()) { if (++n > 1) { log.add(sum >> 2); n = 0; sum = c; } sum += b * 17; }`;
    expectLikeJavaScript(source, 0);
  });

  test("has no bound if another variable carries it over", () => {
    const source = batches(20, "Math.trunc(sum / 20)").replace(
      "sum = 0; n = 0;",
      "const kept = sum; sum = 0; n = 0; sum = kept;",
    );
    expect(outcome(built(source))).toMatchObject({ datalog: [1023, 2046], warnings: [] });
  });
});

test.each([
  [
    "a total that two tasks write",
    "let s = 0; task(() => { for (let i = 0; i < 50; i++) s += b; }).start(); sleep(1500); log.add(s / 50); s = 0;",
    1023,
  ],
  [
    "a product in a task that another starts once",
    "let x = b; const inner = task(() => { x *= b; log.add(Math.trunc(x / 1000)); }); task(() => inner.start()).start();",
    1046,
  ],
])("%s is exact", (_, source, expected) => {
  expect(outcome(built(START + source))).toMatchObject({ datalog: [expected], warnings: [] });
});

test.each([
  [
    "a wide remainder that is a constant",
    "let v = 0; int16((v = (Math.max(v, 100000) % 140001) - 70000)); log.add(v);",
  ],
  [
    "a filter in a filter",
    "let x = 0, y = 0; for (;;) { for (let i = 0; i < 9; i++) x += (a - x) / 4; y += (x - y) / 8; log.add(y); }",
  ],
])("compiles %s", (_, source) => {
  expect(compiled(START + source).diagnostics).toEqual([]);
});

test("a wide value that nothing needs causes no report of a division by zero", () => {
  const source = `${START} const cell = shared(1); let v = (cell.get() * 61) % 184; task(() => { v %= v; }).start();`;
  expect(outcome(built(source)).warnings).toEqual([]);
});
