// A project from `rcxc init`, as TypeScript's own tools see it.
import { cpSync, readFileSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { expect, test } from "vitest";
import { compile } from "../../compiler/index.js";
import { packageFile } from "../../host/node/disk.js";
import { rcxc } from "../support/cli.js";
import { folderWith } from "../support/files.js";
import { startEditor, tsc } from "../support/typescript.js";

async function projectWith(files = {}, ...flags) {
  const cwd = folderWith(files);
  await rcxc(["init", ...flags], { cwd });
  return cwd;
}

const HEAD =
  'import { datalog, lightSensor, motor, sleep } from "rcxc/robot";\nconst eye = lightSensor(1);\nconst log = datalog(9);\n';
const some = (errors) => errors.length > 0;
const none = (errors) => errors.length === 0;
const marks = (errors) => errors.map(({ marked }) => marked);

/** Each with its code, and the text that is marked. */
const REFUSALS = [
  ["const a = [1]; a.push(eye.raw());", 2013, "push"],
  ["const a = [1, 2]; a.pop();", 2013, "pop"],
  ["const a = new Array<number>(eye.raw()).fill(0);", 2013, "eye.raw()"],
  ["const seen = new Map<number, number>();", 2013, "Map"],
  ["const nothing = null;", 2001, "null"],
  ["const pattern = /a/;", 2001, "/a/"],
  ["function f(n: number): number { return n > 0 ? f(n - 1) + 1 : 0; } log.add(f(eye.raw()));", 2003, "f(n - 1)"],
  ["throw 1;", 2001, "throw 1;"],
  ["function* numbers() {}", 2001, "function*"],
  ["try { sleep(10); } finally {}", 2001, "try"],
  ['if ("a" in eye) sleep(10);', 2001, "in"],
  ["const a: { b?: number } = { b: 1 }; delete a.b;", 2007, "delete a.b"],
  ["let a: any = 1;", 2002, "any"],
  ["var a = 1;", 2001, "var a = 1"],
  ["namespace Gains { export const p = 1; }", 2001, "namespace Gains"],
  ['let m = motor("A"); while (eye.raw() > 9) m = motor("B"); m.brake();', 2014, "m"],
  ["log.add([1, 2][eye.raw() / 1000]);", 3002, "1000"],
  ["datalog(5);", 4006, "datalog(5)"],
  ["log.add(Date.now());", 2304, "Date"],
  ["eye.glow();", 2339, "glow"],
  ['import "./missing.js";', 1002, '"./missing.js"'],
];

test("the project's own tsserver shows each refusal in unsaved text, once and with its hint", async () => {
  const project = await projectWith({ "a.ts": HEAD });
  const settings = JSON.parse(readFileSync(join(project, ".vscode", "settings.json"), "utf8"));
  const sdk = join(project, settings["js/ts.tsdk.path"]);
  // This stands for `npm install`.
  cpSync(packageFile("node_modules", "typescript6"), join(sdk, ".."), { recursive: true });
  const editor = startEditor(project, join(sdk, "tsserver.js"));
  for (const [line, code, marked] of REFUSALS) {
    const { diagnostics } = compile(join(folderWith({ "a.ts": HEAD + line }), "a.ts"));
    const textsOf = (errors) => errors.map(({ text }) => text).sort();
    const expected = diagnostics.map(({ message, hint }) => `${message}\nhint: ${hint}`).sort();
    await editor.type("a.ts", HEAD + line);
    const errors = await editor.errorsOnce("a.ts", (all) => expected.every((text) => textsOf(all).includes(text)));
    expect.soft(textsOf(errors), line).toEqual(expected);
    expect.soft(errors[0], line).toMatchObject({ code, category: "error", marked: expect.stringContaining(marked) });
  }
  await editor.type("a.ts", HEAD);
  expect(await editor.errorsOnce("a.ts", none)).toEqual([]);
});

test("a module that was never saved gets its warnings, and a span is right whatever the line ends", async () => {
  const project = await projectWith({ "a.ts": "" });
  const editor = startEditor(project);
  await editor.type("a.ts");
  expect(await editor.errorsIn("a.ts")).toEqual([]);
  await editor.type("new.ts", `${HEAD}  log.add(eye.raw() * 100);\n`);
  await editor.type("a.ts", 'import "./new.js";');
  await editor.errorsOnce("a.ts", none);
  expect(await editor.errorsOnce("new.ts", some)).toMatchObject([
    { category: "warning", source: "rcxc", marked: "log.add(eye.raw() * 100);" },
  ]);
  await editor.type("a.ts", `${HEAD}/* 🤖é */ const a = null;\n`.replaceAll("\n", "\r\n"));
  expect(marks(await editor.errorsOnce("a.ts", some))).toEqual(["null"]);
});

test("a module gets what its programs cause in it, and host code gets nothing", async () => {
  const main = (argument) => `${HEAD}import { beep } from "./beep.js";\nbeep(${argument});`;
  const project = await projectWith(
    {
      "beep.ts": "export function beep(n: number): number {\n  return new Array<number>(n).fill(0).length;\n}",
      "a.ts": main("eye.raw()"),
      "b.ts": main("eye.percent()"),
      "ring.ts": `${HEAD}import { wait } from "./ring-part.js";\nexport const MS = 50;\nwait();`,
      "ring-part.ts":
        'import { sleep } from "rcxc/robot";\nimport { MS } from "./ring.js";\nexport const wait = () => sleep(MS);',
      "host/run.ts": 'import "rcxc/host";\nimport "./tones.js";\nawait Promise.resolve(new Map([[1, null]]));',
      "host/tones.ts": 'import { Sound } from "rcxc/robot";\nexport const tones = new Set([Sound.Up]);',
      "stray.ts": 'import "rcxc/host";\nvar now = Date.now();',
    },
    "--lab",
  );
  const editor = startEditor(project);
  await editor.type("beep.ts");
  const errors = await editor.errorsOnce("beep.ts", some);
  expect(errors).toMatchObject([{ code: 2013, start: { line: 2 } }]);
  expect(errors[0].relatedInformation[0].span).toMatchObject({ file: join(project, "a.ts"), start: { line: 5 } });

  for (const name of ["ring-part.ts", "host/run.ts", "host/tones.ts", "worlds/meet.ts", "robot/avoid-pivot.ts"]) {
    await editor.type(name);
    expect(await editor.errorsIn(name), name).toEqual([]);
  }
  await editor.type("stray.ts");
  expect(await editor.errorsIn("stray.ts")).toMatchObject([{ text: expect.stringContaining("move it to host/") }]);

  await editor.type("a.ts", main(3));
  await editor.type("b.ts", main(4));
  expect(await editor.errorsOnce("beep.ts", none)).toEqual([]);
});

test("the target follows tsconfig.json", async () => {
  const project = await projectWith({ "a.ts": 'import { whenMessage } from "rcxc/robot";\nwhenMessage();' });
  const config = join(project, "tsconfig.json");
  const text = readFileSync(config, "utf8");
  const editor = startEditor(project);
  await editor.type("a.ts");
  for (const [target, expected] of [
    ["rcx1", [/needs firmware 0328/]],
    ["rcx3", [/there is no target "rcx3"/]],
    ["rcx2", []],
  ]) {
    writeFileSync(config, text.replace("rcx2", target));
    await editor.request("reloadProjects");
    const errors = await editor.errorsOnce("a.ts", ({ length }) => length === expected.length);
    expect(errors).toMatchObject(expected.map((pattern) => ({ text: expect.stringMatching(pattern) })));
  }
});

test("the server answers while the AGV is compiled, and says when it has the result", async () => {
  const project = await projectWith();
  const agv = readFileSync(join(project, "agv.ts"), "utf8");
  const editor = startEditor(project);
  await editor.type("agv.ts");
  expect(await editor.errorsIn("agv.ts")).toEqual([]);
  // Only the end of a compile shows that this does not fit.
  await editor.type("agv.ts", `import { datalog } from "rcxc/robot";\ndatalog(1900);\n${agv}`);
  expect(await editor.errorsIn("agv.ts")).toEqual([]);
  expect(await editor.errorsOnce("agv.ts", some)).toMatchObject([{ code: 4004 }]);
});

test.each(["typescript", "typescript6"])("tsc of %s finds the type errors that rcxc does", async (name) => {
  const source = `${HEAD}eye.glow();\nlog.add(Date.now());\nlog.add(parseInt("1"));\nfor (const n of [1]) log.add(n);`;
  const project = await projectWith({ "a.ts": source }, "--lab");
  const expected = compile(join(project, "a.ts")).diagnostics.map((it) => `a.ts(${it.line},${it.column})`);
  expect(expected).toHaveLength(3);
  expect(tsc(project, name).stdout.match(/^\S[^:]*/gm)).toEqual(expected);
  expect(tsc(join(project, "worlds"), name)).toMatchObject({ status: 0, stdout: "" });
});
