// The lines of console.log, from a brick and from the simulator.
import { readFileSync, writeFileSync } from "node:fs";
import { dirname, join } from "node:path";
import { expect, test } from "vitest";
import { brickAtHand } from "../support/on-brick.js";
import { sourceFile } from "../support/programs.js";

async function afterRunning(file, ms = 500) {
  const it = brickAtHand();
  expect(await it.rcxc(`download ${file} --run`)).toMatchObject({ status: 0 });
  it.engine.advanceTo(it.engine.nowMs + ms);
  return it;
}

test("datalog prints the lines, but only with the file that wrote them", async () => {
  const file = sourceFile('console.log("100%d \\u001b[2J" + message());');
  const { rcxc } = await afterRunning(file);
  expect((await rcxc(`datalog ${file}`)).stdout).toBe("100%d \\u001b[2J0\n");
  expect((await rcxc("datalog")).stderr).toContain("Name its .ts file");
  writeFileSync(file, readFileSync(file, "utf8").replace("100", "200"));
  expect((await rcxc(`datalog ${file}`)).stderr).toContain("but not those of");
});

test("beside a log of the program's own, the CSV has no line and a full log is reported", async () => {
  const file = sourceFile('const log = datalog(1); log.add(message() + 7); while (true) console.log("again");');
  const { rcxc } = await afterRunning(file, 8000);
  const { stdout, stderr } = await rcxc(`datalog ${file}`);
  expect(stdout).toMatch(/^entry,source,name,value\n1,variable \d+,message\(\) \+ 7,7\n$/);
  expect(stderr).toMatch(/again\nwarning: the datalog is full/);
  const { json } = await rcxc(`datalog ${file} --json`);
  expect(json.console).toEqual({ lines: Array(300).fill("again"), isFull: true });
});

test("download warns if the other slots leave the lines no room", async () => {
  const { rcxc, machine } = brickAtHand();
  machine.memory.allocate(4, "task", 0, 5500);
  expect((await rcxc(`download ${sourceFile('console.log("hello");')}`)).stderr).toContain("needs 909 bytes");
});

test("sim shows the lines of a program, and of each robot in a world", async () => {
  const world = "version: 1\nrobots:\n  - { at: [400, 400], program: main.ts, count: 2 }\n";
  const file = sourceFile('console.log("hello", message());', { "world.yaml": world });
  const { rcxc } = brickAtHand();
  expect((await rcxc(`sim ${file} --seconds 1`)).stdout).toMatch(/ ms {2}prints hello 0\n/);
  const { stdout } = await rcxc(`sim ${join(dirname(file), "world.yaml")} --seconds 1`);
  expect(stdout).toMatch(/robot 1 prints hello 0\n.*robot 2 prints hello 0\n/);
});
