import { readdirSync, readFileSync } from "node:fs";
import { describe, expect, test } from "vitest";
import { projectLanguage } from "../../../host/browser/language/project-language.js";
import { packageFile } from "../../../host/node/disk.js";

const language = projectLanguage(
  Object.fromEntries(
    readdirSync(packageFile("robot"), { recursive: true })
      .filter((name) => name.endsWith(".ts"))
      .map((name) => [`robot/${name}`, readFileSync(packageFile("robot", name), "utf8")]),
  ),
);
const project = (texts) => new Map(Object.entries(texts).map(([path, text]) => [path, new TextEncoder().encode(text)]));
const DRIVE = 'import { motor } from "rcxc/robot";\nmotor("A").forward();\n';
const world = (...robots) =>
  `version: 1\nrobots:\n${robots.map((it, index) => `  - { model: kit, at: [0, ${400 * index}, 0], ${it} }\n`).join("")}`;
const places = ({ findings }) => findings.map(({ file, line }) => `${file}:${line}`);

describe("what a file runs", () => {
  const files = project({
    "a/all.yaml": world("program: talk.ts"),
    "a/talk.yaml": world("program: talk.ts", "program: partner.ts", "controller: ../wander.ts"),
    "a/talk.ts": `import "./parts/leg.js";\n${DRIVE}`,
    "a/partner.ts": DRIVE,
    "a/parts/leg.ts": 'import table from "./table.json";',
    "a/parts/table.json": '{ "version": 1 }',
    "wander.ts": 'import "./steer";\nexport default () => new Map();',
    "steer.ts": "export const now = Date.now();",
    "lone.ts": `import "./helper";\n${DRIVE}`,
    "helper.ts": "export const speed = 3;",
    "script.ts": 'import { connect } from "rcxc/host";\nimport type {} from "./lone";',
    "typo.yaml": `${world("program: typo.ts")}walls: [\n`,
    "typo.ts": DRIVE,
    "lot.json": '{ "version": 1, "grid": { "columns": 2, "rows": 2 } }',
    "notes.md": "version: 1",
    "loop.ts": 'import "./loop";',
  });
  const talk = { world: "a/talk.yaml", program: "a/talk.ts" };
  test.each([
    ["a/talk.yaml", { world: "a/talk.yaml" }],
    ["lot.json", { world: "lot.json" }],
    ["a/talk.ts", talk],
    ["a/parts/leg.ts", talk],
    ["a/parts/table.json", talk],
    ["a/partner.ts", { world: "a/talk.yaml", partner: "a/partner.ts" }],
    ["wander.ts", { world: "a/talk.yaml" }],
    ["steer.ts", { world: "a/talk.yaml" }],
    ["typo.ts", { world: "typo.yaml", program: "typo.ts" }],
    ["lone.ts", { program: "lone.ts" }],
    ["helper.ts", { program: "lone.ts" }],
    ["loop.ts", { program: "loop.ts" }],
    ["script.ts", undefined],
    ["notes.md", undefined],
    ["gone.ts", undefined],
  ])("%s", async (path, entry) => {
    expect(await language.entryOf(files, path)).toEqual(entry);
  });
});

describe("problems", () => {
  test("a part shows its program's errors, with their hints", async () => {
    const files = project({ "main.ts": `import "./part";\n${DRIVE}motor("D");`, "part.ts": "\nsetTimeout();" });
    const report = await language.check(files, "part.ts");
    expect(places(report)).toEqual(["main.ts:4", "part.ts:2"]);
    expect(report.findings[1].hint).toContain("sleep(ms)");
  });

  test("a world's errors are on their lines, also those that need its program", async () => {
    const of = async (text, kind) => language[kind](project({ "w.yaml": text, "p.ts": DRIVE }), "w.yaml");
    expect(places(await of("version: 1\n\nsecnds: 3\n", "check"))).toEqual(["w.yaml:3"]);
    expect(places(await of(world("program: p.ts", "program: q.ts"), "check"))).toEqual(["w.yaml:4"]);
    const unshared = await of(world("program: p.ts, shared: { speed: 1 }"), "build");
    expect(unshared.findings).toMatchObject([{ line: 3, message: expect.stringContaining("no shared variable") }]);
    expect(unshared.bytes).toBeGreaterThan(0);
  });

  test("a controller has only syntax errors, and is not run", async () => {
    const of = (text) => language.build(project({ "w.yaml": world("controller: c.ts"), "c.ts": text }), "c.ts");
    expect(await of('throw new Error("ran");\nexport default () => new Map();')).toEqual({ findings: [] });
    expect(places(await of("\nconst = 3;"))).toEqual(["c.ts:2"]);
  });

  test("JSON is checked, whether or not a program imports it", async () => {
    expect(places(await language.check(project({ "t.json": '{\n"a": 1,\n}' }), "t.json"))).toEqual(["t.json:3"]);
  });
});

test("a build is kept until a file that it read or missed changes", async () => {
  const texts = { "main.ts": `import "./part";\n${DRIVE}` };
  const compile = (more, options = {}) => language.compile(project({ ...texts, ...more }), "main.ts", options);
  expect((await compile({})).program).toBeUndefined();
  const part = { "part.ts": "export {};" };
  const first = await compile(part);
  expect(first.program).toBeDefined();
  expect(await compile({ ...part, "other.ts": "1" }, { target: "rcx2", debug: false })).toBe(first);
  expect((await compile(part, { target: "rcx1" })).program.target).toBe("rcx1");
  expect((await compile({ "part.ts": "export {}; nothing;" })).program).toBeUndefined();
});

describe("assistance", () => {
  /** The cursor is at the bar. The file has a byte-order mark and CRLF. */
  const at = (text) => [
    project({ "p.ts": `\ufeff${text.replace("|", "").replaceAll("\n", "\r\n")}` }),
    "p.ts",
    text.indexOf("|"),
  ];

  test("members come with their doc comments", async () => {
    const place = at(`${DRIVE}motor("A").br|`);
    const suggestions = await language.suggest(...place);
    expect(suggestions.filter(({ importing }) => importing)).toEqual([]);
    const brake = suggestions.find(({ name }) => name === "brake");
    expect(await language.describe(...place, brake)).toEqual({
      code: "Motor.brake(): void",
      comment: "Stops quickly and resists turning.",
    });
  });

  test.each([
    ["sleep", 'import { motor, sleep } from "rcxc/robot";\nmotor'],
    ["driveBase", 'import { motor } from "rcxc/robot";\nimport { driveBase } from "rcxc/robot/kit";\nmotor'],
  ])("%s comes with its import", async (name, start) => {
    const place = at(`${DRIVE}s|`);
    const suggestion = (await language.suggest(...place)).find((it) => it.name === name);
    const { at: offset, text } = suggestion.importing;
    expect(DRIVE.slice(0, offset) + text + DRIVE.slice(offset)).toContain(start);
    expect((await language.describe(...place, suggestion)).comment).not.toBe("");
  });

  test("nothing is offered in a comment", async () => {
    expect(await language.suggest(...at(`${DRIVE}// mo|`))).toEqual([]);
  });

  test("hover and signature help", async () => {
    expect(await language.hover(...at(`${DRIVE}mo|tor("B");`))).toMatchObject({ from: DRIVE.length });
    const { code, parameter } = await language.signature(...at(`${DRIVE}motor("B").runFor(100, |)`));
    expect(code.slice(...parameter)).toBe("power?: number");
  });
});
