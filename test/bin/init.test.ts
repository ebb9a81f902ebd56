import { existsSync, readFileSync, rmSync } from "node:fs";
import { join } from "node:path";
import { expect, test } from "vitest";
import { rcxc } from "../support/cli.js";
import { folderWith } from "../support/files.js";
import { agvFiles } from "../support/programs.js";
import { tsc } from "../support/typescript.js";

test("a new project type-checks as it is, and its lot is driven by its own AGV, with flags over the file", async () => {
  const parent = folderWith();
  expect((await rcxc(["init", "My Robot"], { cwd: parent })).stdout).toContain("cd 'My Robot'");
  const cwd = join(parent, "My Robot");
  expect(JSON.parse(readFileSync(join(cwd, "package.json"), "utf8")).name).toBe("my-robot");
  expect(tsc(cwd)).toMatchObject({ status: 0, stdout: "" });
  expect(tsc(join(cwd, "host"))).toMatchObject({ status: 0, stdout: "" });

  const { stdout } = await rcxc(["navigate", join("My Robot", "lot.yaml"), "--from", "2,0,E", "--to", "3,0"], {
    cwd: parent,
  });
  expect(stdout).toContain(`${join("My Robot", "agv.ts")}: `);
  expect(stdout).toMatch(/From 2,0 .*Arrived at 3,0 .* with 1 bump/s);
});

test("files that are there are kept", async () => {
  const cwd = folderWith({ "agv.ts": "mine" });
  const { created, kept } = JSON.parse((await rcxc(["init", "--json"], { cwd })).stdout);
  expect([created, kept]).toEqual([
    ["package.json", "tsconfig.json", "host/tsconfig.json", ".vscode/settings.json", "lot.yaml"],
    ["agv.ts"],
  ]);
  expect(readFileSync(join(cwd, "agv.ts"), "utf8")).toBe("mine");
  expect(await rcxc(["init", "agv.ts"], { cwd })).toMatchObject({
    status: 1,
    stderr: expect.stringMatching(/a file has that name/),
  });
});

test("a tsconfig.json without the plugin is kept, with the way to get one that has it", async () => {
  const cwd = folderWith({ "tsconfig.json": "{}" });
  expect((await rcxc(["init"], { cwd })).stdout).toContain("remove tsconfig.json");
  rmSync(join(cwd, "tsconfig.json"));
  expect((await rcxc(["init"], { cwd })).stdout).not.toContain("remove tsconfig.json");
});

test("an AGV of one file gets no modules, and one that has them gets only those that it lacks", async () => {
  const alone = folderWith({ "agv.ts": "mine" });
  expect((await rcxc(["init"], { cwd: alone })).stdout).toMatch(/Kept your agv\.ts.*"rcxc init" on a new folder/s);
  expect(existsSync(join(alone, "agv"))).toBe(false);

  const files = agvFiles();
  const [, edited, ...missing] = Object.keys(files);
  const cwd = folderWith({ "agv.ts": files["agv.ts"], [edited]: "mine" });
  const { created, kept } = JSON.parse((await rcxc(["init", "--json"], { cwd })).stdout);
  expect([created.filter((path) => path.startsWith("agv")), kept]).toEqual([missing, ["agv.ts", edited]]);
  expect(readFileSync(join(cwd, edited), "utf8")).toBe("mine");
});

test("--lab adds the experiments, which run where they are", async () => {
  const cwd = folderWith();
  expect((await rcxc(["init", "--lab"], { cwd })).stdout).toContain("files in worlds/, files in robot/");
  const { stdout } = await rcxc(["sim", "worlds/avoid-neural.yaml", "--seconds", "2", "--json"], { cwd });
  expect(JSON.parse(stdout)).toMatchObject({ seconds: 2, collisions: 0 });
});

test("--lessons adds the lessons, which type-check and run where they are", async () => {
  const cwd = folderWith();
  expect((await rcxc(["init", "--lessons"], { cwd })).stdout).toMatch(/files in lessons\/.*rcxc sim lessons\/1-motor/s);
  expect(tsc(cwd)).toMatchObject({ status: 0, stdout: "" });
  const { stdout } = await rcxc(["sim", "lessons/7-talk.yaml", "--json"], { cwd });
  expect(JSON.parse(stdout)).toMatchObject({ finished: true });
});
