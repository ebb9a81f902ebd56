// No command destroys a user's file, or prints what would take over the terminal.
import { spawnSync } from "node:child_process";
import * as fs from "node:fs";
import { join } from "node:path";
import sharp from "sharp";
import { afterEach, expect, test, vi } from "vitest";
import { escapeControls } from "../../bin/terminal.js";
import { writeImage } from "../../compiler/index.js";
import { packageFile } from "../../host/node/disk.js";
import { LotSaver } from "../../host/node/lot-store.js";
import { OutputFile } from "../../host/node/output-file.js";
import { DRAWING, EVENTS, IMAGE, REFERENCE } from "../../host/node/output-kinds.js";
import { encodePng } from "../../host/node/pictures.js";
import { inColour } from "../../host/vision/frame.js";
import { folderWith } from "../support/files.js";
import { programOf } from "../support/made-up.js";
import { brickAtHand } from "../support/on-brick.js";

const disk = vi.hoisted(() => ({ failure: undefined }));
vi.mock("node:fs", async (original) => {
  const real = await original();
  const writeFileSync = (path, data, options) => {
    // A full disk still makes or empties the file.
    real.writeFileSync(path, disk.failure ? "" : data, options);
    if (disk.failure && data.length > 0) throw Object.assign(new Error("no space"), { code: disk.failure });
  };
  return { ...real, writeFileSync };
});
afterEach(() => {
  disk.failure = undefined;
});

const { rcxc } = brickAtHand();
const PROGRAM = join(folderWith({ "a.rcx": writeImage(programOf(Uint8Array.of(0x51, 1))) }), "a.rcx");
const GREY = { width: 2, height: 2, pixels: new Uint8Array(4) };
const LOT = "# mine\nversion: 1\ngrid: { columns: 2, rows: 2 }\ncameras: [{ source: sim }]\n";
const USERS_FILES = {
  "lot.yaml": LOT,
  "tune.json": '{ "version": 1, "gain": 3 }',
  "floor.map": "type octile\nheight 1\nwidth 2\nmap\n..\n",
  "mine.csv": "a,b,c,left,right\n1,2,3,4,5\n",
  "photo.png": await sharp(await encodePng(inColour(GREY)))
    .withDensity(72)
    .toBuffer(),
  "reference.png": await encodePng(GREY),
};
const folder = folderWith(USERS_FILES);
const TRAIN = "train --rule 3 --levels 2 --epochs 1";
const WRITERS = [
  `sim ${PROGRAM} --seconds 1 --events`,
  "datalog -o",
  `${TRAIN} -o`,
  `${TRAIN} -o /dev/null --save-table`,
  `field ${folder}/lot.yaml --runs 1 --movers 0 -o`,
  `sim ${PROGRAM} --seconds 1 --trace`,
];
const aliases = Object.keys(USERS_FILES).flatMap((name) => {
  const [path, soft, hard] = [name, `soft-${name}.png`, `hard-${name}.png`].map((it) => join(folder, it));
  fs.symlinkSync(path, soft);
  fs.linkSync(path, hard);
  return [path, soft, hard];
});

test("no output is made through a link that leads nowhere", async () => {
  const path = join(folder, "dangling.json");
  fs.symlinkSync(join(folder, "nowhere.ts"), path);
  expect(await rcxc(`${TRAIN} -o ${path}`)).toMatchObject({
    status: 1,
    stderr: expect.stringMatching(/leads to no file/),
  });
  expect(fs.existsSync(join(folder, "nowhere.ts"))).toBe(false);
});

test.each([...WRITERS, "build a.ts -o", `camera ${folder}/lot.yaml -o`])("no file is lost to: %#", async (line) => {
  for (const path of aliases) {
    const result = await rcxc(`${line} ${path}`);
    expect(result, path).toMatchObject({ status: 1, stderr: expect.stringMatching(/is kept|ends in \.png/) });
  }
  for (const [name, content] of Object.entries(USERS_FILES))
    expect(fs.readFileSync(join(folder, name))).toEqual(Buffer.from(content));
});

test("each output replaces an earlier one of its own kind, and of no other", async () => {
  const paths = WRITERS.map(() => join(folderWith({ "out.png": "" }), "out.png"));
  for (const [index, line] of WRITERS.entries()) expect((await rcxc(`${line} ${paths[index]}`)).status).toBe(0);
  for (const [index, line] of WRITERS.entries())
    for (const path of paths) expect((await rcxc(`${line} ${path}`)).status, line).toBe(path === paths[index] ? 0 : 1);
  expect((await rcxc(`train --rule 5 --levels 2 --epochs 1 -o /dev/null --save-table ${paths[3]}`)).status).toBe(0);
});

test("a grey picture is a reference, unless it has the name of the camera's check", () => {
  const grey = USERS_FILES["reference.png"];
  expect([REFERENCE.recognises(grey, "a.png"), DRAWING.recognises(grey, "a/camera-check.png")]).toEqual([true, true]);
});

test("a file that appears while the work is done is kept", () => {
  const path = join(folderWith(), "a.rcx");
  const output = new OutputFile(path, IMAGE, "-o");
  fs.writeFileSync(path, "mine");
  expect(() => output.save(Buffer.from("RCXI"))).toThrow("is not an .rcx image");
});

test.skipIf(process.platform === "win32")("a pipe and standard output are written to", async () => {
  const pipe = join(folderWith(), "pipe");
  spawnSync("mkfifo", [pipe]);
  const reader = fs.openSync(pipe, fs.constants.O_RDONLY | fs.constants.O_NONBLOCK);
  new OutputFile(pipe, EVENTS, "--events").save(Buffer.from("one"));
  expect(fs.readFileSync(reader, "utf8")).toBe("one");
  fs.closeSync(reader);
  expect((await rcxc("datalog -o /dev/stdout")).stdout).toMatch(/^entry,source/);
});

test("init on a full disk leaves no file to be kept next time", async () => {
  const project = folderWith();
  disk.failure = "ENOSPC";
  expect((await rcxc(`init ${project}`)).status).toBe(1);
  expect(fs.readdirSync(project)).toEqual([]);
});

test.each(["ENOSPC", "EDQUOT", "EFBIG"])("a save that fails with %s leaves the lot as it was", (code) => {
  const file = join(folderWith({ "lot.yaml": LOT }), "lot.yaml");
  disk.failure = code;
  expect(() => new LotSaver(file).save([[["seconds"], 5]])).toThrow("Cannot write");
  expect(fs.readFileSync(file, "utf8")).toBe(LOT);
});

test("a lot whose file has gone is saved whole", () => {
  const file = join(folderWith({ "lot.yaml": LOT }), "lot.yaml");
  const saver = new LotSaver(file);
  saver.save([[["seconds"], 5]]);
  fs.rmSync(file);
  saver.save([[["grid", "rows"], 3]]);
  expect(fs.readFileSync(file, "utf8")).toBe(`${LOT.replace("rows: 2", "rows: 3")}seconds: 5\n`);
});

test("control characters are printed as escapes, and JSON keeps its meaning", async () => {
  const name = "a\x1b[2J\x9b\x7f\r\u202e.rcx";
  const escaped = "a\\u001b[2J\\u009b\\u007f\\u000d\\u202e.rcx";
  const { stdout, stderr, json } = await rcxc(["sim", name, "--json"]);
  expect([stderr, json.error]).toEqual([expect.stringContaining(escaped), expect.stringContaining(name)]);
  expect(stdout).toMatch(/^[ -~]*\n$/);
  expect((await rcxc(["info", `--${name}`])).stderr).toContain(escaped);
  expect(escapeControls("größe\t1\r\n")).toBe("größe\t1\r\n");
});

test.each([
  ["install", "linking", true, false],
  ["install", "linking", false, true],
  ["install", "own", true, true],
  ["pack", "linking", true, true],
])("npm %s in the %s project, with rcxc built: %s, builds it: %s", (command, project, isBuilt, builds) => {
  const clone = folderWith({
    "scripts/build.mjs": fs.readFileSync(packageFile("scripts", "build.js")),
    "tsconfig.build.json": "",
    "node_modules/typescript/bin/tsc": "process.exit(7);",
    "node_modules/typescript6/package.json": "",
    ...(isBuilt && { "dist/bin/start/launch.cjs": "" }),
  });
  const prefix = project === "own" ? clone : folder;
  const env = { npm_lifecycle_event: "prepare", npm_command: command, npm_config_local_prefix: prefix };
  expect(spawnSync(process.execPath, [join(clone, "scripts", "build.mjs")], { env }).status).toBe(builds ? 7 : 0);
});
