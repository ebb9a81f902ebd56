import { readdirSync, readFileSync, rmSync, statSync, symlinkSync, utimesSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { expect, test } from "vitest";
import { BuildCache } from "../../../host/node/builds/build-cache.js";
import { RecordedFiles } from "../../../host/node/builds/recorded-files.js";
import { disk } from "../../../host/node/disk.js";
import { compileFile } from "../../../host/programs/load-program.js";
import { folderWith } from "../../support/files.js";

const PROJECT = {
  "src/main.ts": `import { sendMessage, shared } from "rcxc/robot";
    import { a } from "./a"; import b from "./b.json"; import { c } from "alias"; import { d } from "pack";
    import { e } from "./link.ts";
    enum Mode { Off, On } export const mode = shared(Mode.On);
    sendMessage(a + b.b + c + d + e);`,
  "src/a/index.ts": "export const a = 1;",
  "src/b.json": '{ "b": 2 }',
  "c.ts": "export const c = 3;",
  "e1.ts": "export const e = 5;",
  "e2.ts": "export const e = 5;",
  "tsconfig.json": '{ "extends": "./base.json" }',
  "base.json": '{ "compilerOptions": { "paths": { "alias": ["./c.ts"] } } }',
  "node_modules/pack/package.json": '{ "main": "lib/d.ts" }',
  "node_modules/pack/lib/d.ts": "export const d = 4;",
};

/** A project whose second compile is in the cache. A warm compiler looks at the fewest files. */
async function cached(duringCompile = () => undefined) {
  const root = folderWith(PROJECT);
  symlinkSync(join(root, "e1.ts"), join(root, "src/link.ts"));
  const request = { file: join(root, "src/main.ts"), target: "rcx2", debug: false, isBare: false };
  const settings = { folder: join(root, "cache"), compiler: "one" };
  const cache = new BuildCache(disk, settings);
  const files = new RecordedFiles(disk);
  await compileFile(files, request.file, {});
  const { result: program, observations } = await files.record(async () => {
    const result = await compileFile(files, request.file, {});
    duringCompile(root, files);
    return result;
  });
  cache.keep(request, { observations, program });
  return { root, request, settings, cache, program };
}

test("a build comes back whole, for its own request and compiler alone", async () => {
  const { root, request, settings, cache, program } = await cached();
  writeFileSync(join(root, "src/unrelated.ts"), "");
  utimesSync(request.file, 1, 1);
  expect(cache.find(request)).toStrictEqual(program);
  for (const other of [{ target: "rcx1" }, { debug: true }, { isBare: true }])
    expect(cache.find({ ...request, ...other })).toBeUndefined();
  expect(new BuildCache(disk, { ...settings, compiler: "two" }).find(request)).toBeUndefined();
  const elsewhere = Object.create(disk, { workingFolder: { value: root } });
  expect(new BuildCache(elsewhere, settings).find(request)).toBeUndefined();
});

test("a change to any file that was read misses, though it keeps the length", async () => {
  const { root, request, cache } = await cached();
  for (const [name, text] of Object.entries(PROJECT).filter(([name]) => name !== "e2.ts")) {
    writeFileSync(join(root, name), text.replace(" ", "\t"));
    expect(cache.find(request), name).toBeUndefined();
    writeFileSync(join(root, name), text);
    expect(cache.find(request), name).toBeDefined();
  }
});

test("so does a new file that would be found first, and a link that leads elsewhere", async () => {
  const { root, request, cache } = await cached();
  for (const name of [
    "src/a.ts",
    "src/tsconfig.json",
    "src/a/package.json",
    "node_modules/pack.ts",
    "node_modules/pack/lib/package.json",
  ]) {
    writeFileSync(join(root, name), "{}");
    expect(cache.find(request), name).toBeUndefined();
    rmSync(join(root, name));
    expect(cache.find(request), name).toBeDefined();
  }
  rmSync(join(root, "src/link.ts"));
  symlinkSync(join(root, "e2.ts"), join(root, "src/link.ts"));
  expect(cache.find(request)).toBeUndefined();
});

test("a file that a compile saw in two states matches neither", async () => {
  const { root, request, cache } = await cached((root, files) => {
    writeFileSync(join(root, "c.ts"), "export const c = 9;");
    files.read(join(root, "c.ts"));
  });
  expect(cache.find(request)).toBeUndefined();
  writeFileSync(join(root, "c.ts"), PROJECT["c.ts"]);
  expect(cache.find(request)).toBeUndefined();
});

test("an entry is private, and misses once it is damaged", async () => {
  const { root, request, cache } = await cached();
  const [path] = readdirSync(join(root, "cache/builds")).map((name) => join(root, "cache/builds", name));
  if (process.getuid) expect(statSync(path).mode & 0o777).toBe(0o600);
  writeFileSync(path, readFileSync(path).subarray(0, -1));
  expect(cache.find(request)).toBeUndefined();
});
