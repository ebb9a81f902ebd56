import { existsSync, readdirSync, readFileSync } from "node:fs";
import { dirname, join } from "node:path";
import { expect, test } from "vitest";
import { compile } from "../compiler/index.js";
import { packageFile } from "../compiler/paths.js";
import { folderWith } from "./support/files.js";

const pages = ["README.md", ...readdirSync(packageFile("docs")).map((name) => join("docs", name))];
const textOf = (path) => readFileSync(path, "utf8");
const findAll = (pattern) =>
  pages.flatMap((page) => [...textOf(packageFile(page)).matchAll(pattern)].map(([, ...found]) => [page, ...found]));

test.each(findAll(/```ts\n(.*?)```/gs))("a robot program in %s compiles", (_, source) => {
  expect(compile(join(folderWith({ "a.ts": source }), "a.ts"), { target: "rcx1" }).diagnostics).toEqual([]);
});

test("every link leads to a file, and to a heading in it", () => {
  const broken = findAll(/\]\(([^)#]+)(?:#([^)]+))?\)/g).filter(([page, file, anchor]) => {
    const path = packageFile(dirname(page), file);
    const heading = new RegExp(`^#+ ${anchor?.replaceAll("-", " ")}$`, "im");
    return !existsSync(path) || (anchor && !heading.test(textOf(path)));
  });
  expect(broken).toEqual([]);
});
