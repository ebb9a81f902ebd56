import { chmodSync, existsSync, readdirSync, readFileSync, statSync, utimesSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { describe, expect, test } from "vitest";
import { CachedLoader } from "../../bin/start/cached-loader.js";
import { packageFile } from "../../host/node/disk.js";
import { EntryStore } from "../../host/node/entry-store.js";
import { rcxc } from "../support/cli.js";
import { folderWith } from "../support/files.js";

const ME = process.getuid?.();
const NAME = `${"0".repeat(64)}.v8`;

describe("an entry", () => {
  function stored() {
    const folder = join(folderWith(), "cache");
    new EntryStore(folder, ME).write(new Map([[NAME, () => Buffer.from("code")]]));
    return {
      folder,
      path: join(folder, NAME),
      read: (owner = ME) => new EntryStore(folder, owner).read(NAME)?.toString(),
    };
  }

  test("is read back, and stands alone in its folder", () => {
    const { folder, read } = stored();
    expect([read(), ...readdirSync(folder)]).toEqual(["code", NAME]);
  });

  test.each([
    ["empty", () => ""],
    ["cut short", (bytes) => bytes.subarray(0, -1)],
    ["changed", (bytes) => bytes.fill(0, bytes.length - 1)],
  ])("is not used if it is %s", (_, damage) => {
    const { path, read } = stored();
    writeFileSync(path, damage(readFileSync(path)));
    expect(read()).toBeUndefined();
  });

  test.skipIf(ME === undefined)("is not used if it is another user's, or others can write it", () => {
    const { path, read } = stored();
    expect(read(ME + 1)).toBeUndefined();
    for (const mode of [0o664, 0o646]) {
      chmodSync(path, mode);
      expect(read()).toBeUndefined();
    }
  });

  test("is removed by a write a month later, and other files are not", () => {
    const { folder, path } = stored();
    writeFileSync(join(folder, "notes"), "");
    for (const old of [path, join(folder, "notes")]) utimesSync(old, 1, 1);
    new EntryStore(folder, ME).write(new Map());
    expect(readdirSync(folder)).toEqual(["notes"]);
  });

  test.each([
    ["number", { maxEntries: 2, maxBytes: 1000 }],
    ["size", { maxEntries: 9, maxBytes: 299 }],
  ])("makes way for newer ones, at the limit on their %s", (_, limits) => {
    const folder = folderWith();
    const names = ["2", "3", "1"].map((digit) => `${digit.repeat(64)}.v8`);
    for (const [index, name] of names.entries()) {
      new EntryStore(folder, ME, { mode: 0o600, ...limits }).write(new Map([[name, () => Buffer.alloc(68)]]));
      utimesSync(join(folder, name), new Date(), new Date(Date.now() - 9000 + 1000 * index));
    }
    expect(readdirSync(folder)).toEqual(names.slice(1).sort());
  });

  test("is simply not kept where it cannot be written", () => {
    const cache = new EntryStore(join(folderWith({ file: "" }), "file", "cache"), ME);
    cache.write(new Map([[NAME, () => Buffer.from("code")]]));
    expect(cache.read(NAME)).toBeUndefined();
  });
});

test("a source that changes but keeps its length and date is compiled afresh", () => {
  const folder = folderWith({ "a.cjs": 'module.exports = require("./b.cjs") + require("./c.json");', "c.json": "10" });
  const cache = new EntryStore(join(folder, "cache"), ME);
  const results = [1, 1, 2].map((value) => {
    writeFileSync(join(folder, "b.cjs"), `module.exports = ${value};`);
    utimesSync(join(folder, "b.cjs"), 1, 1);
    const loader = new CachedLoader([cache]);
    const result = loader.load(join(folder, "a.cjs"));
    loader.saveMissing(cache);
    return `${result} from ${readdirSync(join(folder, "cache")).length} entries`;
  });
  expect(results).toEqual(["11 from 2 entries", "11 from 2 entries", "12 from 3 entries"]);
});

test("the build's cache serves the first run, and the user's serves runs under other flags", async () => {
  const cwd = folderWith({ "a.ts": "let a = 1;" });
  const build = async (NODE_OPTIONS) => {
    const { status } = await rcxc(["build", "a.ts"], { cwd, env: { XDG_CACHE_HOME: cwd, NODE_OPTIONS } });
    expect(status).toBe(0);
  };
  await build(process.env.NODE_OPTIONS);
  expect(existsSync(join(cwd, "rcxc"))).toBe(false);

  await Promise.all([1, 2].map(() => build("--disallow-code-generation-from-strings")));
  const entries = readdirSync(join(cwd, "rcxc"));
  expect(entries).toEqual(readdirSync(packageFile("dist", "code-cache")));
  const written = () => entries.map((name) => statSync(join(cwd, "rcxc", name)).mtimeMs);
  const first = written();
  await build("--disallow-code-generation-from-strings");
  expect(written()).toEqual(first);
});
