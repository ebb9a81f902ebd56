import { expect, test } from "vitest";
import { rcxc } from "../support/cli.js";
import { folderWith } from "../support/files.js";

const cwd = folderWith({
  "lot.yaml": `version: 1
grid: { columns: 3, rows: 2 }
places: { gate: "0,0", exit: "2,0" }
cars: [{ road: "1,0:2,0", until: 6 }]`,
  "lane.yaml": 'version: 1\ngrid: { columns: 2, rows: 1 }\ncars: [{ road: "0,0:1,0", until: 6 }]',
  "walled.yaml": "version: 1\ngrid: { columns: 2, rows: 2 }\nwalls: [{ points: [[250, -200], [250, 200]] }]",
  "shut.yaml": "version: 1\ngrid: { columns: 2, rows: 2 }\nobstacles: [{ at: [500, 500], radius: 20 }]",
  "wrong.yaml": "version: 1\nplaecs: {}",
  "a.map": "type octile\nheight 2\nwidth 5\nmap\n.@.@.\n...@.\n",
  "a.scen": "version 1\n0\ta.map\t5\t2\t0\t0\t2\t0\t4\n0\ta.map\t5\t2\t0\t0\t4\t0\t0\n",
});
const plan = (line) => rcxc(["plan", ...line.split(" ")], { cwd });

test("all planners stand side by side, and those that agree share a map", async () => {
  const { status, stdout } = await plan("lot.yaml --from Gate,e --to EXIT");
  expect(status).toBe(0);
  expect(stdout).toMatch(
    /^From 0,0 facing east to 2,0, in a 3x2 lot\.\n\nPlanner +Cost +Roads +Turns +Waits +Expanded/,
  );
  expect(stdout.match(/^[a-z-]+(?= +\d+\.\d s)/gm).join(" ")).toBe(
    "best-first dijkstra astar adaptive timed timed-dijkstra field",
  );
  expect(stdout).toMatch(/^astar +19\.2 s +4 +3 +0 +\d+$/m);
  expect(stdout).toContain("timed, timed-dijkstra, field: 0,0 > 2,0\nIt waits 1.8 s at 1,0.\n");
});

test("--json gives the chosen planner's plan, setting out at --at", async () => {
  const { status, stdout } = await plan("lot.yaml --to exit --planner timed --at 1 --json");
  const route = [0, 1, 2].map((column) => [column, 0]);
  const waits = [{ crossing: [1, 0], seconds: 0.8 }];
  expect(status).toBe(0);
  expect(JSON.parse(stdout)).toEqual({
    from: [0, 0],
    to: [2, 0],
    plans: [{ planner: "timed", route, cost: 9.2, roads: 2, turns: 0, waits, expanded: expect.any(Number) }],
  });
});

test("--scen gives each row's roads, and null where there is no way", async () => {
  const [json, text] = await Promise.all([plan("a.map --scen a.scen --json"), plan("a.map --scen a.scen")]);
  expect([json.status, JSON.parse(json.stdout)]).toEqual([0, { lengths: [4, null] }]);
  expect(text.stdout).toBe("astar found a way for 1 of 2 rows: 4 roads in all, and 4 in the longest.\n");
});

test("every planner goes round a wall, which the map shows", async () => {
  const { status, stdout } = await plan("walled.yaml --to 1,0");
  expect(status).toBe(0);
  expect(stdout).toContain("timed-dijkstra, field: 0,0 > 0,1 > 1,1 > 1,0\n");
  expect(stdout).toMatch(/ 0 {2}S-O-G\n.*no room on 0,0:1,0\..*O obstructed/s);
});

test.each([
  ["shut.yaml", /no way from 0,0 to 1,1: walls or obstacles leave the robot no room/],
  ["lane.yaml --planner astar", /until a car leaves. Use --planner timed/],
  ["lane.yaml --car 0,0:1,0", /cars block every route/],
  ["a.map", /no way from 0,0 to 4,1, even with no cars/],
  ["a.map --from 1,1", /1,1 is a wall/],
  ["wrong.yaml", /wrong\.yaml:2: A world has no key "plaecs"/],
  ["--planner fastest", /best-first, dijkstra/],
  ["a.map --scen a.scen --planner all", /--scen takes one planner/],
])("plan %s fails with its cause, in JSON too", async (line, message) => {
  const { status, stdout, stderr } = await plan(`${line} --json`);
  expect(status).toBe(1);
  expect(JSON.parse(stdout).error).toMatch(message);
  expect(stderr).toMatch(message);
});
