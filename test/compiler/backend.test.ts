import { describe, expect, test } from "vitest";
import { globalsUsed } from "../../compiler/bytecode/disassemble.js";
import { listing } from "../../compiler/bytecode/listing.js";
import { compileProgram } from "../../compiler/compile.js";
import { compile } from "../../compiler/index.js";
import { disk } from "../../host/node/disk.js";
import { build, run, sourceFile } from "../support/programs.js";

const numbered = (count) => Array.from({ length: count }, (_, index) => `v${index}`);

/** All are live at once. Their sum is sent as a message, which takes no further variable. */
const holding = (count) => `const eye = lightSensor(1);
  ${numbered(count)
    .map((name) => `const ${name} = eye.raw();`)
    .join("\n")}
  sendMessage(${numbered(count).join(" + ")});`;

describe.each([
  ["rcx1", 32],
  ["rcx2", 48],
])("%s has room for %i values", (target, room) => {
  test("they all fit", () => {
    const { eventsOf } = run(build(holding(room), { target }), { raw: [5] });
    expect(eventsOf("message")).toMatchObject([{ message: 5 * room }]);
  });

  test("one more is refused, with names", () => {
    const { diagnostics } = compile(sourceFile(holding(room + 1)), { target });
    expect(diagnostics).toMatchObject([{ code: "RCX4001", message: expect.stringMatching(/v\d+, v\d+/) }]);
  });
});

test("values that are never live together share a variable", () => {
  const loops = numbered(60).map((name) => `for (let ${name} = 0; ${name} < 50; ${name}++) sendMessage(${name});`);
  expect(globalsUsed(build(loops.join("\n"), { target: "rcx1" }).chunks)).toBe(1);
});

const COUNTER = `
const eye = lightSensor(1);
let dark = 0;
while (dark < 3) {
  if (eye.raw() > 770) dark++;
}`;

test("the IR prints", () => {
  const printed = [];
  compileProgram(disk, sourceFile(COUNTER), { onIr: (text) => printed.push(text) });
  expect(printed).toMatchInlineSnapshot(`
    [
      "task 0 main
    b0:
      setSensorType 0, 3
      %t.0 = 3
      goto b1
    b1:
      %t.0 = subtract %t.0, 1
      if %t.0 < 0 then b2 else b3
    b2:
      stop
    b3:
      %t.1 = sensorRaw(0)
      if %t.1 > 770 then b1 else b3",
    ]
  `);
});

test("the listing has each line above its instructions", () => {
  expect(listing(build(COUNTER))).toMatchInlineSnapshot(`
    "task 0 main: 21 bytes
      ; set-up
         0  32 00 03                 setSensorType input 1, light
      ; main.ts:4  while (dark < 3) {
         3  14 00 02 03 00           set var[0], 3
      ; loop @8: 8.7 ms a turn, plus the turns of an inner loop
         8  f2 00 0b                 decrementJump var[0], @21
      ; main.ts:5  if (eye.raw() > 770) dark++;
      ; loop @11: 2.9 ms a turn
        11  95 42 0c 02 03 00 fa ff  testFar 770 >= sensorRaw(input 1), @11
        19  27 8c                    jump @8"
  `);
});

test("the source map gives each instruction's line and the names in its variables", () => {
  const { sourceMap } = build(COUNTER.replace("dark++", "dark += random(1)"), { target: "rcx1" });
  const increment = sourceMap.findLast(({ origin }) => origin?.line === 5);
  expect(increment).toMatchObject({ chunk: { kind: "task", number: 0 }, variables: { 0: "dark" } });
  expect(sourceMap[0]).toMatchObject({ address: 0, origin: undefined });
});

test("debug keeps a variable and a line that nothing needs, in a global", () => {
  const source = "\nlet unused = 5;\nunused += 2;";
  expect(build(source).chunks[0].code).toHaveLength(0);
  const program = build(source, { debug: true });
  const { number } = program.symbols.find(({ name }) => name === "unused");
  expect(run(program).variables[number]).toBe(7);
  expect(new Set(program.sourceMap.flatMap(({ origin }) => origin?.line ?? []))).toEqual(new Set([2, 3]));
});

test("the same source gives the same bytes", () => {
  expect(build(holding(20)).chunks).toEqual(build(holding(20)).chunks);
});
