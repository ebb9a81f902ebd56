import { readFileSync } from "node:fs";
import { join } from "node:path";
import { expect, test } from "vitest";
import { errors } from "../../compiler/diagnostics/catalogue.js";
import { compile, formatDiagnostic } from "../../compiler/index.js";
import { packageFile } from "../../host/node/disk.js";
import { folderWith } from "../support/files.js";
import { build, IMPORTS, sourceFile } from "../support/programs.js";

const lines = (count, make) => Array.from({ length: count }, (_, index) => make(index)).join(" ");
const EYE = "const eye = lightSensor(1);";

/** Each line that must have an error names its code in a comment. No other line may have one. */
const REFUSED = {
  "a missing module": `import { x } from "./nowhere"; // RCX1002\nimport "node:fs"; // RCX1002`,
  "a syntax error": "let x = ; // TS1109",
  "a type error": `sleep("long"); // TS2345\nconsole.log(1); // TS2584\nMath.sqrt(4); // TS2339`,
  "deep nesting": `sleep(${"(".repeat(5000)}1${")".repeat(5000)}); // RCX1003`,
  "syntax that the RCX has no means for, even where it never runs": `function unused() {
    class Robot { accessor speed = 1; } // RCX2001
    class Other { constructor() { return this; } } // RCX2001
    try { sleep(1); } finally {} // RCX2001
    const later = async () => {}; // RCX2001
    function* items() {} // RCX2001
    var old = 1; // RCX2001
    const text = \`at \${old}\`; // RCX2001
    const none = null; // RCX2001
    for (const key in {}) {} // RCX2001
    const loose: any = 1; // RCX2002
    throw 1; // RCX2001
  }`,
  recursion: `${EYE} function down(n: number): number {
    return n > 0 ? down(n - 1) : 0; // RCX2003
  } sleep(down(eye.raw()));`,
  "mutual recursion": `function a(): void {
    b(); }\nfunction b(): void { a(); } // RCX2003\na();`,
  "a string in a variable": `let name = "a"; // RCX2004\nname = "b";`,
  "joined strings": `const name = "a" + 1; // RCX2004`,
  "a union of strings as a number or as text": `${EYE} const side = eye.raw() > 5 ? "left" : "right";
    sleep(+side); // RCX2004
    const joined = side + "!"; // RCX2004
    if (side < "m") sleep(10); // RCX2004
    shared(side); // RCX2004
    sleep(side as unknown as number); // RCX2004
    const robot = { name: "a" }; robot.name = side; // RCX2004`,
  "a number that may be undefined": `${EYE} const SOME: Record<number, number> = { 1: 10 };
    sleep(SOME[eye.raw()]); // RCX2004`,
  "a length that is chosen at run time": `${EYE}\nMath.max(...(eye.raw() > 5 ? [1] : [1, 2])); // RCX2005`,
  "arrays that TypeScript takes for any[]": `${EYE} const loose = Array(2).fill(0);
    loose[eye.raw()] = true; // RCX2006
    loose[0] = "text"; // RCX2006
    loose[1].go(); // RCX2011
    let grown = []; grown[0] = 1; // RCX2013`,
  "a number or a boolean": `${EYE}\nconst both = eye.raw() && true; // RCX2006`,
  "changes to what is fixed": `const point: { x?: number } = { x: 1 };
    delete point.x; // RCX2007
    motor("A").brake = () => {}; // RCX2007`,
  allocation: `${EYE} const list = [1]; const counts: Record<number, number> = {};
    list.push(2); // RCX2013
    list.pop(); // RCX2013
    list.length = 0; // RCX2013
    list.filter((n) => n > 0); // RCX2013
    new Array<number>(eye.raw()); // RCX2013
    Array.from({ length: eye.raw() }, () => 0); // RCX2013
    const seen: Map<number, number> = new Map(); // RCX2013
    new Set([1]).has(1); // RCX2013
    counts[eye.raw()] = 1; // RCX2013`,
  "devices, functions and objects that change": `${EYE} let wheel = motor("A"); const robot = { act() {}, at: { x: 1 } };
    if (eye.raw() > 5) wheel = motor("B"); // RCX2014
    for (let i = 0; i < 2; i++) robot.at = { x: i }; // RCX2014
    task(() => robot.act()).start();
    robot.act = () => sleep(10); // RCX2014`,
  "items that were never set": `${EYE} const list = new Array<number>(3);
    list.map(() => 1); // RCX2015
    list[eye.raw()] = 1; // RCX2015`,
  "fields that may be read before they have a value": `${EYE} class Edge { last?: number;
      seen(now: number) { const was = this.last; this.last = now; return now !== was; } }
    const edge = new Edge(); // RCX2001
    const late: { n?: number } = {}; // RCX2001
    task(() => sleep(late.n ?? 10)).start(); late.n = 20;
    while (true) edge.seen(eye.raw());`,
  "a class that makes itself": "class Chain {\nnext: Chain = new Chain(); // RCX2003\n} new Chain();",
  "constants that are not": `${EYE}
    playSound(eye.raw()); // RCX2008
    playTone(440, eye.raw()); // RCX2008
    random(eye.raw()); // RCX2008
    const name = Sound[eye.raw()]; // RCX2012`,
  "a task made in a loop": "while (true) {\ntask(() => {}); // RCX2009\n}",
  "a name used too early": "const early = () => late; // RCX2010\nsleep(early()); const late = 1;",
  "a name whose initialiser never returns": `task(() => sleep(late)).start(); // RCX2010
    function forever(): number { while (true) sleep(10); } const late = forever();`,
  "variables that may be read before they have a value": `${EYE}
    let last: number; // RCX2001
    function changed(now: number) { const was = last; last = now; return now !== was; } changed(1);
    let trusted!: number; // RCX2001
    let asserted: number; // RCX2001
    if (eye.raw() > 5) trusted = asserted = 1; sleep(trusted + asserted!);
    let early: number; // RCX2001
    task(() => sleep(early)).start(); early = 1;
    const reader = task(() => sleep(late)); task(() => reader.start()).start();
    let late: number; // RCX2001
    sleep(50); late = 1;`,
  "a quotient of a constant that has wrapped": "const MS = 60 * 1000;\nsendMessage(MS / 1000); // RCX3001",
  "a false assertion": `motor("D" as "A"); // RCX2011`,
  "wide literals": `${EYE}
    const big = eye.raw() + 70000; // RCX3001
    const low = eye.raw() < -32769; // RCX3001
    const notMask = eye.raw() * 40000; // RCX3001
    const unused = 32768; // RCX3001`,
  fractions: `${EYE}\nsleep(eye.raw() * 0.5); // RCX3002`,
  "bare divisions": `${EYE} let n = eye.raw();
    sleep(n / 2); // RCX3003
    n /= 2; // RCX3003
    n = 7 / 2; // RCX3003
    n = Math.trunc(n / 2 + 1); // RCX3003`,
  "constants out of range": `
    motor("A").forward(8); // RCX3004
    sendMessage(256); // RCX3004
    sendMessage(0); // RCX3004
    sleep(327680); // RCX3004
    sleep(-10); // RCX3004
    playTone(440, 2560); // RCX3004
    const table = [1, 2]; sleep(table[2]); // RCX3004`,
  "arrays that change and cannot fit": `${EYE}
    const long = Array<number>(10000).fill(0); // RCX4001
    long[1] = 1; const grid = Array.from({ length: 30 }, () => Array<number>(30).fill(0));
    grid[eye.raw()][eye.raw()] = 1; // RCX4001`,
  "a field's first value from a variable that has none": `let first: number; // RCX2001
    class Early { n = first; } sleep(new Early().n); first = 1;`,
  "a tenth task": `${lines(9, () => "task(() => {});")}\ntask(() => {}); // RCX4002`,
  "a fifth timer": `${lines(4, (n) => `const t${n} = timer();`)}
    const t4 = timer(); // RCX4003
    ${lines(5, (n) => `sleep(t${n}.tenths());`)}`,
  "too much code": `${lines(1600, (n) => `sleep(${n * 10});`)} // RCX4004`,
  "too large a datalog": "datalog(2100); // RCX4004",
  "calls that multiply": `const f0 = () => sleep(10); ${lines(40, (n) => `const f${n + 1} = () => { f${n}(); f${n}(); };`)}
    f40(); // RCX4005`,
  "arrays that multiply": `const f0 = () => Array(10000).fill(0); ${lines(40, (n) => `const f${n + 1} = () => { f${n}(); f${n}(); };`)}
    f40(); // RCX4005`,
  "a second datalog": "datalog(1);\ndatalog(2); // RCX4006",
  "two kinds of sensor on one input": "lightSensor(1); lightSensor(1);\ntouchSensor(1); // RCX4007",
  "a varying tone on rcx1": `${EYE}\nplayTone(eye.raw(), 100); // RCX4008`,
  "errors of every stage, in one run": `${EYE}
    var old = 1; // RCX2001
    sleep(true); // TS2345
    if (eye.raw() / 2 > 1) { // RCX3003
      motor("A").forward(9); // RCX3004
    } else sendMessage(999); // RCX3004
    task(() => playTone(1, 9999)); // RCX3004`,
  "an error in a function that is called twice, once": `function go() {
    motor("A").forward(9); // RCX3004
  } go(); go();`,
};

test.each(Object.entries(REFUSED))("refuses %s", (_, source) => {
  const marked = source.split("\n").flatMap((text, index) => {
    const code = /\/\/ (\w+\d{4})$/.exec(text)?.[1];
    return code ? [`${index + 1} ${code}`] : [];
  });
  const { program, diagnostics } = compile(sourceFile(source), { target: "rcx1" });
  expect(diagnostics.map(({ line, code }) => `${line} ${code}`)).toEqual(marked);
  expect(program).toBeUndefined();
  for (const { hint, frame } of diagnostics) {
    expect(hint).not.toBe("");
    expect(frame).toContain("^");
  }
});

test("an error shows its file, line, code, frame and hint", () => {
  const file = sourceFile("\nconst eye = lightSensor(1);\nsleep(eye.raw() / 2);");
  expect(formatDiagnostic(compile(file).diagnostics[0])).toBe(
    `${file}:3:7: error RCX3003: this division may have a fraction, and the RCX has only whole numbers
  2 | const eye = lightSensor(1);
> 3 | sleep(eye.raw() / 2);
    |       ^^^^^^^^^^^^^
  hint: write Math.trunc(a / b), Math.floor(a / b) or (a / b) | 0`,
  );
});

test.each([
  [
    "enum S { A, B } let s = S.A; const go = () => { s = S.B; }; go(); switch (s) { case S.B: }",
    /State\.Idle as State/,
  ],
  [`let side = "left"; side = "right";`, /use an enum/],
  ["function f(n?: number) { sleep(n! + 1); } f();", /a default if it is a parameter/],
  ["sleep(Number(true));", /write \+flag/],
])("the hint for %s says what to write", (source, hint) => {
  expect(compile(sourceFile(source)).diagnostics).toMatchObject([{ hint: expect.stringMatching(hint) }]);
});

test("an error in an imported file names that file", () => {
  const files = { "lib.ts": `${IMPORTS}\nexport const go = (power: number) => motor("A").forward(power);` };
  const { diagnostics } = compile(sourceFile(`import { go } from "./lib.js"; go(9);`, files));
  expect(diagnostics).toMatchObject([{ file: expect.stringMatching(/lib\.ts$/), line: 2, code: "RCX3004" }]);
});

test("two modules cannot export shared variables under one name", () => {
  const files = { "lib.ts": `${IMPORTS} export const speed = shared(1);` };
  const { diagnostics } = compile(sourceFile(`import "./lib.js"; export const speed = shared(2);`, files));
  expect(diagnostics).toMatchObject([{ code: "RCX4009" }]);
});

test.each([
  ["missing.ts", "no such file"],
  [".", "not a file"],
  ["empty.ts", "it is empty"],
  ["binary.ts", "not text"],
  ["program.nqc", "does not end in .ts"],
  ["huge.ts", "larger than"],
])("refuses the file %s", (name, cause) => {
  const files = { "empty.ts": "", "binary.ts": "\0\x01", "program.nqc": "task main() {}", "huge.ts": ";".repeat(6e5) };
  const { diagnostics } = compile(join(folderWith(files), name));
  expect(diagnostics).toMatchObject([{ code: "RCX1001", message: expect.stringContaining(cause) }]);
});

test("line ends and byte-order marks change nothing", () => {
  const text = `${IMPORTS}\n// é\nsleep(10);\n`;
  const variants = [text.replaceAll("\n", "\r\n"), `\ufeff${text}`, Buffer.from(`\ufeff${text}`, "utf16le")];
  for (const content of variants) {
    expect(compile(join(folderWith({ "a.ts": content }), "a.ts")).program.chunks).toEqual(build("sleep(10);").chunks);
  }
});

test("every code is distinct, and in the manual", () => {
  const codes = Object.values(errors).map((make) => make([], [], []).code);
  const manual = readFileSync(packageFile("docs", "errors.md"), "utf8");
  expect([...manual.matchAll(/^\| (RCX\d{4}) /gm)].map(([, code]) => code)).toEqual(codes);
  expect(new Set(codes).size).toBe(codes.length);
});
