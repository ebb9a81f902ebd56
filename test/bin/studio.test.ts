import { existsSync, readFileSync } from "node:fs";
import { join } from "node:path";
import { expect, test } from "vitest";
import { rcxc, startRcxc } from "../support/cli.js";
import { folderWith } from "../support/files.js";

test("it serves the current folder until Ctrl-C", async () => {
  const cwd = folderWith({ "a.ts": "" });
  const studio = startRcxc(["studio", "--ui-port", "0", "--json"], { cwd });
  const [json] = await studio.printed(/\{.*\}/s);
  const { url, folder } = JSON.parse(json);
  expect(existsSync(join(folder, "a.ts"))).toBe(true);
  expect(await (await fetch(url)).text()).toContain("data-folder=");
  expect(await studio.interrupt()).toMatchObject({ status: 0, stderr: "" });
});

test("it refuses a file, a folder that is too large, and a project to export", async () => {
  const photos = Array.from({ length: 10_001 }, (_, at) => [`home/photos/${at}.jpg`, ""]);
  const cwd = folderWith({ "big/a.json": " ".repeat(1_000_001), ...Object.fromEntries(photos) });
  for (const [args, message] of [
    [["big/a.json"], "it is not a folder"],
    [["big"], "a.json is over 1 MB. Give the project a folder of its own"],
    [["home"], "it holds over 10,000 files"],
    [["--export", "big/a.json"], "it is not a folder"],
    [["big", "--export", "site"], "An export holds no project"],
  ])
    expect(await rcxc(["studio", ...args], { cwd })).toMatchObject({
      status: 1,
      stderr: expect.stringContaining(message),
    });
});

test("it exports over an earlier export, with the licences of what it has bundled", async () => {
  const cwd = folderWith();
  await rcxc(["studio", "--export", "www/studio"], { cwd });
  const { files } = JSON.parse((await rcxc(["studio", "--export", "www/studio", "--json"], { cwd })).stdout);
  expect(files).toContain("index.html");
  expect(files.filter((path) => !existsSync(join(cwd, "www/studio", path)))).toEqual([]);
  const licences = readFileSync(join(cwd, "www/studio/licences.txt"), "utf8").split("\n");
  expect(licences).toEqual(expect.arrayContaining(["@codemirror/view", "fflate", "idb", "three", "typescript"]));
});
