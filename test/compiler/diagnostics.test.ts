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
  "a type error": `sleep("long"); // TS2345\nDate.now(); // TS2304\nMath.root(4); // TS2339`,
  "deep nesting": `sleep(${"(".repeat(5000)}1${")".repeat(5000)}); // RCX1003`,
  "syntax that the RCX has no means for, even where it never runs": `function unused() {
    class Robot { accessor speed = 1; } // RCX2001
    class Other { constructor() { return this; } } // RCX2001
    try { sleep(1); } finally {} // RCX2001
    async function later() { for await (const n of [1]) sleep(n); } // RCX2001
    function* items() {} // RCX2001
    var old = 1; // RCX2001
    const none = null; // RCX2001
    const has = "a" in {}; // RCX2001
    const loose: any = 1; // RCX2002
    throw 1; // RCX2001
  }`,
  recursion: `${EYE} function down(n: number): number {
    return n > 0 ? down(n - 1) : 0; // RCX2003
  } sleep(down(eye.raw()));`,
  "mutual recursion": `function a(): void {
    b(); }\nfunction b(): void { a(); } // RCX2003\na();`,
  "joined text in a variable": `let name = "a";\nwhile (true) name += "b"; // RCX2004`,
  "a union of strings as a number or as text": `${EYE} const side = eye.raw() > 5 ? "left" : "right";
    sleep(+side); // RCX2004
    if (side < "m") sleep(10); // RCX2004
    shared(side); // RCX2004
    sleep(side as unknown as number); // RCX2004
    const robot = { name: "a" }; if (message()) robot.name = side + "!"; // RCX2014`,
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
  "devices, functions and objects that outlive their turn": `${EYE} let wheel = motor("A"); const robot = { act() {}, at: { x: 1 } };
    if (eye.raw() > 5) wheel = motor("B");
    while (eye.raw() > 5) wheel = motor("C"); // RCX2014
    for (let i = 0; i < 2; i++) robot.at = { x: robot.at.x++ }; // RCX2014
    task(() => robot.act()).start();
    task(() => { robot.act = () => sleep(10); }).start(); // RCX2014
    let either: number | number[] = [1]; if (message()) either = 2; // RCX2014`,
  "items that were never set": `${EYE} const list = new Array<number>(3);
    list.map(() => 1); // RCX2015
    list[eye.raw()] = 1; // RCX2015`,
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
  "a false assertion": `motor("D" as "A"); // RCX2011`,
  "constants out of range": `
    motor("A").forward(8); // RCX3004
    sendMessage(256); // RCX3004
    sendMessage(256); // RCX3004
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
  "two kinds of sensor on one input": "lightSensor(1); lightSensor(1);\nrotationSensor(1); // RCX4007",
  "a varying tone on rcx1": `${EYE}\nplayTone(eye.raw(), 100); // RCX4008`,
  "errors of every stage, in one run": `${EYE}
    var old = 1; // RCX2001
    sleep(true); // TS2345
    if (Math.sqrt(eye.raw()) > 1) { // RCX2001
      motor("A").forward(9); // RCX3004
    } else sendMessage(999); // RCX3004
    task(() => playTone(1, 9999)); // RCX3004`,
  "async calls that JavaScript would interleave": `async function go() { await sleep(10); }
    async function leaves() { go(); } // RCX2016
    await leaves();
    const kept = go(); // RCX2016
    go().then(() => sleep(10)); // RCX2016
    for (let i = 0; i < 2; i++) go(); // RCX2016
    [1, 2].forEach(() => go()); // RCX2016
    await [1, 2].forEach(async () => await go()); // RCX2017
    await new Promise<void>((resolve) => resolve()); // RCX2001
    task(async () => { go(); // RCX2016
      go(); });
    go();`,
  "keys that only the running program knows": `const o: { a?: number } = {}; if (message()) o.a = 1;
    Object.keys(o); // RCX2001
    sleep({ a: 5, ...o }.a ?? 0); // RCX2001
    Object.keys(motor("A")); // RCX2011`,
  "a change to what is frozen": `const o: { a: number } = Object.freeze({ a: 1 });\no.a = 2; // RCX2018`,
  "errors inside and after what is refused": `async function spin() { while (true)
      motor("A").forward(9); } // RCX3004
    spin(); // RCX2016
    setInterval(() => // TS2304
      sleep(-1), 10); // RCX3004
    try { // RCX2001
      sleep(-2); // RCX3004
    } catch { sleep(-3); } // RCX3004
    [1].push( // RCX2013
      random(-4)); // RCX3004
    const early = () => late; // RCX2010
    early(); const late = 1;`,
  "a flawed constant at each of its uses": `const RATIO = 0 / 0;
    sleep(RATIO); // RCX3007
    sleep(message() * RATIO); // RCX3007`,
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
  const file = sourceFile("\nconst eye = lightSensor(1);\nplaySound(eye.raw());");
  expect(formatDiagnostic(compile(file).diagnostics[0])).toBe(
    `${file}:3:11: error RCX2008: the sound must be a constant
  2 | const eye = lightSensor(1);
> 3 | playSound(eye.raw());
    |           ^^^^^^^^^
  hint: use a literal or a const, or an if statement with one in each branch`,
  );
});

test.each([
  [
    "enum S { A, B } let s = S.A; const go = () => { s = S.B; }; go(); switch (s) { case S.B: }",
    /State\.Idle as State/,
  ],
  [`let side = "left"; side += message();`, /only console\.log/],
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
