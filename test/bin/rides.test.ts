// `rcxc navigate` with a camera and passengers, and the log of a run.
import { readFileSync } from "node:fs";
import { join } from "node:path";
import { expect, test } from "vitest";
import { rcxc } from "../support/cli.js";
import { folderWith } from "../support/files.js";
import { SMALL_AGV_FILE } from "../support/programs.js";

const LOT = `version: 1
grid: { columns: 2, rows: 2 }
places: { gate: "0,0", exit: "1,0" }
cars: [{ road: "0,0:1,0" }]
cameras: [{ source: sim }]
`;
const linesOf = (text) => text.trim().split("\n").map(JSON.parse);

test("rides come from flags and from standard input, and the events go to a file", async () => {
  const cwd = folderWith({ "lot.yaml": LOT });
  const args = ["navigate", "lot.yaml", "--ride", "Gate:exit", "--ride", "-", "--events", "run.jsonl", "--json"];
  const { status, stdout, stderr } = await rcxc(args, { cwd, input: "exit:nowhere\r\n exit : 1,1\r\n" });
  expect([status, stderr]).toEqual([1, expect.stringContaining('Line 1 is left out. A ride\'s to: "nowhere"')]);
  const trip = JSON.parse(stdout);
  expect(trip).toMatchObject({ arrived: true, bumps: 0, end: "1,1,N", rides: [{ to: "exit" }, { to: "1,1" }] });
  const events = linesOf(readFileSync(join(cwd, "run.jsonl"), "utf8"));
  expect(events[0]).toEqual({
    atMs: 0,
    kind: "log",
    version: 1,
    command: "navigate",
    simulated: true,
    planner: "timed",
    seed: 1,
    world: expect.objectContaining({ rides: [{ from: "Gate", to: "exit" }] }),
  });
  expect(events[0].world).not.toHaveProperty("cameras");
  expect(events.filter(({ kind }) => kind === "dropOff")).toHaveLength(2);
  expect(events.at(-1)).toMatchObject({ kind: "result", route: trip.route });
});

test("without its camera the robot bumps, and --events - leaves only events on standard output", async () => {
  const cwd = folderWith({ "lot.yaml": LOT });
  const { stdout } = await rcxc(
    ["navigate", "lot.yaml", "--to", "exit", "--no-camera", "--events", "-", "--program", SMALL_AGV_FILE],
    { cwd },
  );
  expect(linesOf(stdout).at(-1)).toMatchObject({ arrived: true, bumps: 1 });
});

test("sim writes its events too, but never over the lot", async () => {
  const cwd = folderWith({ "lot.yaml": LOT, "beep.ts": 'import { playTone } from "rcxc/robot";\nplayTone(440, 100);' });
  const run = (events) => rcxc(["sim", "beep.ts", "--world", "lot.yaml", "--events", events], { cwd });
  const [logged, refused] = await Promise.all([run("-"), run("./lot.yaml")]);
  const kinds = linesOf(logged.stdout).map(({ kind }) => kind);
  expect(kinds.filter((kind) => kind !== "poses")).toEqual(["log", "tone", "end", "result"]);
  expect(refused).toMatchObject({ status: 1, stderr: expect.stringContaining("./lot.yaml is an input") });
  expect(readFileSync(join(cwd, "lot.yaml"), "utf8")).toBe(LOT);
});
