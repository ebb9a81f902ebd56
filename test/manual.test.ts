import { existsSync, readdirSync, readFileSync } from "node:fs";
import { dirname, join } from "node:path";
import { expect, test } from "vitest";
import { compile } from "../compiler/index.js";
import { loadWorld, runWorld } from "../host/index.js";
import { packageFile } from "../host/node/disk.js";
import { worldFromText } from "../host/world/world-file.js";
import { API_ENTRIES } from "./support/api-entries.js";
import { folderWith } from "./support/files.js";
import { buildWithNqc } from "./support/nqc.js";
import { lacks } from "./support/tools.js";

const pages = [
  "README.md",
  ...readdirSync(packageFile("docs"))
    .filter((name) => name.endsWith(".md"))
    .map((name) => join("docs", name)),
];
const textOf = (path) => readFileSync(path, "utf8");
const findAll = (pattern) =>
  pages.flatMap((page) => [...textOf(packageFile(page)).matchAll(pattern)].map(([, ...found]) => [page, ...found]));

// A block is for rcx1 unless its opening fence names rcx2.
const blocks = findAll(/```ts(?: (rcx2))?\n(.*?)```/gs);
const isForHost = ([, , source]) => source.includes('"rcxc/host"');

test.each(blocks.filter(isForHost))("a host controller in %s drives", async (_, __, source) => {
  const controller = join(folderWith({ "a.ts": source }), "a.ts");
  const loaded = await loadWorld({ tape: [], robots: [{ controller, sensors: [{ kind: "range" }] }] });
  expect(runWorld(loaded, { seconds: 1 }).robots[0].x).toBeGreaterThan(50);
});

test.each(blocks.filter((block) => !isForHost(block)))(
  "a robot program in %s compiles",
  (_, target = "rcx1", source) => {
    expect(compile(join(folderWith({ "a.ts": source }), "a.ts"), { target }).diagnostics).toEqual([]);
  },
);

test.skipIf(lacks("nqc")).each(findAll(/```c\n(.*?)```/gs))("an NQC program in %s compiles", (_, source) => {
  expect(buildWithNqc(source, "rcx2").chunks).not.toEqual([]);
});

test.each(findAll(/```yaml\n(.*?)```/gs))("a lot file in %s is read", (page, text) => {
  expect(worldFromText(text, page).version).toBe(1);
});

test("the API's page names every function and method", () => {
  const page = textOf(packageFile("docs", "api.md"));
  expect(API_ENTRIES.filter(({ name }) => !page.includes(`\`${name.split(".").at(-1)}(`))).toEqual([]);
});

test("every link leads to a file, and to a heading in it", () => {
  const broken = findAll(/\]\(([^)#]+)(?:#([^)]+))?\)/g).filter(([page, file, anchor]) => {
    const path = packageFile(dirname(page), file);
    const heading = new RegExp(`^#+ ${anchor?.replaceAll("-", ",?[ -]")}$`, "im");
    return !existsSync(path) || (anchor && !heading.test(textOf(path)));
  });
  expect(broken).toEqual([]);
});
