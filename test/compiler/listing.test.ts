import fc from "fast-check";
import { expect, test } from "vitest";
import { disassemble, globalsUsed } from "../../compiler/bytecode/disassemble.js";
import { listing } from "../../compiler/bytecode/listing.js";
import { build } from "../support/programs.js";

const bytes = (text) => Uint8Array.from(Buffer.from(text.replaceAll(" ", ""), "hex"));
const task = (code) => ({ kind: "task", number: 0, code });
const variable = (number, name) => ({ kind: "variable", number, name });
const list = (chunks, symbols = [], target = "rcx2") => listing({ target, chunks, symbols, shared: [], sourceMap: [] });

test.each([
  ["e1 85", "setDirection A+C forward"],
  ["21 42", "setOutput B brake"],
  ["21 c1", "setOutput 0xc1"],
  ["67 08", "setGlobalOutput 0x08 coast"],
  ["13 07 00 03", "setPower A+B+C, var[3]"],
  ["32 00 03", "setSensorType input 1, light"],
  ["42 02 25", "setSensorMode input 3, boolean, slope 5"],
  ["14 01 24 20 00", "set var[1], var[var[32]]"],
  ["05 24 02 0c 01 00", "setSource var[var[2]], sensorRaw(input 2)"],
  ["14 00 03 02 00", "set var[0], outputStatus(C)"],
  ["14 00 63 02 00", "set var[0], source99(2)"],
  ["43 02 32 00", "wait 500 ms"],
  ["43 04 09 00", "wait random(9) x 10 ms"],
  ["23 b8 01 19", "playTone 440 Hz, 250 ms"],
  ["93 02 04 0a", "setEvent 2, timer(1), high"],
  ["73 03 02 00", "acquire A+B, @4"],
  ["85 42 00 05 00 01 01", "test 5 >= var[1], @7"],
  ["f1 00", "unknown"],
  ["14 00", "set (cut short)"],
  ["f5", "unknown (cut short)"],
])("%s is %s", (code, text) => {
  expect(disassemble(bytes(code)).map((line) => line.text)).toEqual([text]);
});

test("an image's names come from its symbols, and stay harmless text", () => {
  const chunks = [task(bytes("17 01 71 00")), { kind: "sub", number: 1, code: bytes("14 00 00 01 00") }];
  const symbols = [
    { kind: "task", number: 0, name: "main" },
    { kind: "sub", number: 1, name: "a\n\x1b[2J\x9b\u202eb" },
    ...[variable(0, "größe"), variable(1, "i"), variable(1, "j")],
  ];
  expect(list(chunks, symbols).split("\n")).toEqual([
    "task 0 main: 4 bytes",
    "  ; loop @0: 11.6 ms a turn",
    "     0  17 01                    call 1 (a\\u000a\\u001b[2J\\u009b\\u202eb)",
    "     2  71 00                    startTask 0 (main)",
    "",
    "sub 1 a\\u000a\\u001b[2J\\u009b\\u202eb: 5 bytes",
    "     0  14 00 00 01 00           set größe[0], i/j[1]",
  ]);
});

test("a compiled loop has its time under its source line", () => {
  expect(listing(build("\nwhile (true) {\nplaySound(Sound.Beep);\nsleep(100);\n}", { target: "rcx1" }))).toMatch(
    /; main\.ts:3 .*\n {2}; loop @0: 93\.9 to 105\.6 ms a turn\n/,
  );
});

test("says what a turn's figures leave out", () => {
  expect(list([task(bytes("43 00 00 00 95 82 00 00 00 01 fa ff 27 8d"))])).toMatch(
    /@0: 8\.7 ms a turn, plus the turns of an inner loop and a wait that varies\n/,
  );
});

test("any bytes can be listed", () => {
  const branches = fc.constantFrom(0x27, 0x37, 0xf2, 0x17, 0xb4, 0x73, 0x43, 0, 1, 2, 3, 0x81, 0x83, 0x87);
  const code = fc.array(fc.oneof(branches, branches, fc.nat(255)), { maxLength: 60, size: "max" });
  const property = fc.property(code, code, fc.constantFrom("rcx1", "rcx2"), (own, sub, target) => {
    const chunks = [task(Uint8Array.from(own)), { kind: "sub", number: 0, code: Uint8Array.from(sub) }];
    expect(list(chunks, [], target)).not.toMatch(/undefined|NaN|Infinity/);
  });
  fc.assert(property, { seed: 1, numRuns: 1000 });
});

test("the loops of an image that no brick holds are not timed", () => {
  expect(list([task(bytes("27 81".repeat(3051)))])).toMatch(/^task 0: 6102 bytes\n +0 .*Loops are not timed/s);
});

test("variables count as used if the code or only a symbol has them", () => {
  const symbols = [variable(4, "list[0]"), variable(5, "list[1]"), variable(0, "x"), variable(32, "local")];
  expect(globalsUsed([task(bytes("14 00 24 01 00 97 02 71 09"))], symbols)).toBe(5);
});

test("files of one name are told apart by their folders", () => {
  const beep = (hz) => `import { playTone } from "rcxc/robot";\nplayTone(${hz}, 10);`;
  const files = { "low/beep.ts": beep(440), "high/beep.ts": beep(880) };
  const text = listing(build('import "./low/beep.js"; import "./high/beep.js"; sleep(10);', { files }));
  expect(text).toMatch(/; low\/beep\.ts:2 .*; high\/beep\.ts:2 .*; main\.ts:/s);
});
