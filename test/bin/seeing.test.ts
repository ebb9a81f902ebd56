// Pictures, traces, logs and their replay, and the exit status of a run.
import { existsSync, readFileSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { parse } from "csv-parse/sync";
import sharp from "sharp";
import { expect, test, vi } from "vitest";
import { writeImage } from "../../compiler/index.js";
import { readLog } from "../../host/dashboard/replay/read-log.js";
import { frameAt } from "../../host/dashboard/replay/replay.js";
import { eventLines } from "../../host/sim/records/log-lines.js";
import { Sampler } from "../../host/sim/records/samples.js";
import { folderWith } from "../support/files.js";
import { brickAtHand } from "../support/on-brick.js";
import { build } from "../support/programs.js";

const ROOM = `version: 1
seconds: 4
walls: [{ points: [[400, -200], [400, 400]] }]
cans: [{ at: [150, 250] }]
robots:
  - { model: kit, program: go.rcx, at: [0, 0, 0] }
  - { model: kit, program: go.rcx, at: [-150, 250, 0] }
`;
const RACE = `version: 1
seconds: 3
tape: []
robots: [{ model: kit, program: go.rcx, at: [0, 0, 0] }]
finish: { at: [200, 0], radius: 50 }
`;
const folder = folderWith({
  "go.rcx": writeImage(
    build('waitUntil(() => message() === 7); motor("A").forward(7); motor("C").forward(7); sleep(9000);'),
  ),
  "room.yaml": ROOM,
  "race.yaml": RACE,
  "open.yaml": RACE.replace(/finish.*/, ""),
  "lot.yaml": 'version: 1\ngrid: { columns: 2, rows: 2 }\nplaces: { "<b>&\\"": "1,0" }\n',
});
const { rcxc } = brickAtHand();
const pathOf = (name) => join(folder, name);
const read = (name) => readFileSync(pathOf(name), "utf8");
const rowsOf = (name) => parse(read(name), { columns: true, cast: true });
const linesOf = (name) => read(name).trim().split("\n").map(JSON.parse);
const run = (line) => rcxc(line.split(" ").map((word) => (/\.[a-z]+$/.test(word) ? pathOf(word) : word)));
const GO = "--at 100:message=7";
const room = await run(`sim room.yaml ${GO} --picture room.svg --trace room.csv --events room.jsonl --json`);

test("keeping records does not change a run", async () => {
  expect((await run(`sim room.yaml ${GO} --json`)).json).toEqual(room.json);
});

test("a trace follows every robot to where the result has it", () => {
  const rows = rowsOf("room.csv");
  expect(rows).toHaveLength(2 * 201);
  expect(rows[1]).toMatchObject({ ms: 0, robot: 2, x: -150, y: 250, degrees: 0, A: "brake" });
  expect(rows.slice(-2).map(({ x }) => x)).toEqual(room.json.robots.map(({ x }) => expect.closeTo(x, 0)));
  expect(rows.at(-2)).toMatchObject({ ms: 4000, collisions: 1, raw1: 50, A: "forward 7", B: "brake" });
});

test("a picture shows each path in its colour, on the floor that the scale measures", async () => {
  const svg = read("room.svg");
  const { data, info } = await sharp(Buffer.from(svg)).removeAlpha().raw().toBuffer({ resolveWithObject: true });
  const [, left, right, mm] = /M([\d.]+) -4v7H(\d+).*?>(\d+) mm/.exec(svg).map(Number);
  const paths = [...svg.matchAll(/<g stroke="#(\w+)" fill="#\1"><path d="M(\S+) (\S+) (?:[\d. ]* )?([\d.]+) [\d.]+"/g)];
  expect(paths).toHaveLength(2);
  for (const [robot, [, colour, from, y, to]] of paths.entries()) {
    expect(((to - from) * mm) / (right - left)).toBeCloseTo(room.json.robots[robot].x + 150 * robot, -1);
    const pixel = 3 * (Math.floor(y) * info.width + Math.round(from) + 20);
    expect(data.toString("hex", pixel, pixel + 3)).toBe(colour);
  }
  expect(svg).toContain(">collision<");
  expect(svg.length).toBeLessThan(6000);
});

test("a world's log has each robot's events in the order of time, and replays by itself", () => {
  const lines = linesOf("room.jsonl");
  expect(lines.map(({ atMs }) => atMs)).toEqual(lines.map(({ atMs }) => atMs).toSorted((a, b) => a - b));
  expect(lines).toContainEqual({ atMs: 100, kind: "heard", message: 7 });
  expect(lines).toContainEqual(expect.objectContaining({ kind: "output", output: "C", robot: 2 }));
  expect(lines).toContainEqual(expect.objectContaining({ kind: "collision", robot: 1 }));
  const { notes, seed, runs } = readLog("log", read("room.jsonl").replaceAll("go.rcx", "gone.ts"));
  expect([notes, seed, runs.length]).toEqual([[], 1, 1]);
  const [{ lot, frames, endMs }] = runs;
  expect([lot.scenery.walls.length, endMs]).toEqual([1, 4000]);
  expect(frames.at(-1).cans[0][0]).toBeGreaterThan(250);
  const traced = rowsOf("room.csv").find(({ ms, robot }) => ms === 1040 && robot === 1);
  expect(frameAt(frames, 1040).robots[0][0]).toBeCloseTo(traced.x, 0);
});

test("a replay keeps in view a robot that drives off the world", async () => {
  await run(`sim open.yaml ${GO} --seconds 4 --events off.jsonl`);
  const [{ lot, frames }] = readLog("log", read("off.jsonl")).runs;
  expect(frames.at(-1).robots[0][0]).toSatisfy((x) => x > 400 && x < lot.scenery.bounds.east);
});

test("between frames a robot turns the shorter way", () => {
  const frames = [350, 10].map((degrees, index) => ({ atMs: 100 * index, robots: [[0, 0, degrees]] }));
  expect(frameAt(frames, 25).robots).toEqual([[0, 0, 355]]);
});

test("a log that is cut off or damaged plays as far as it goes", () => {
  const text = read("room.jsonl");
  const cut = readLog("log", text.slice(0, text.indexOf('{"atMs":2000') + 20));
  expect(cut.runs[0].endMs).toBe(1900);
  expect(cut.notes).toEqual([expect.stringMatching(/1 line cannot be read/), expect.stringMatching(/stops before/)]);
  const spoilt = text.replace('"walls":[', '"walls":[7,').replace('"robots":[[', '"robots":[["x",');
  const { notes, runs } = readLog("log", `${spoilt}null\n{"atMs":4000,"kind":"plan"}\n`);
  expect(notes).toEqual([expect.stringMatching(/cannot be drawn/), expect.stringMatching(/2 lines .* line 2 on/)]);
  expect(runs[0].lines.at(-1).words).toBe("plan {}");
});

test("a log with no world or poses shows its events, and each trip by itself", () => {
  const trip = [
    { atMs: 200, kind: "driving", to: [1, 0] },
    { atMs: 5000, kind: "result", arrived: true, route: [[1, 0]], seconds: 5, bumps: 0 },
  ];
  const lines = [{ atMs: 0, kind: "log", version: 1, command: "navigate", simulated: true }, ...trip, ...trip];
  const { notes, runs } = readLog("log", lines.map((line) => JSON.stringify(line)).join("\r\n"));
  expect(notes).toEqual([expect.stringMatching(/no poses/)]);
  const words = ["driving to 1,0", "Arrived at 1,0 after 5.0 s of driving, with 0 bumps."];
  expect(runs.map(({ lines }) => lines.map((line) => line.words))).toEqual([words, words]);
});

test("records of long runs and of crowds are bounded", () => {
  const countOver = (lengthMs, expectedMs) => {
    const take = vi.fn();
    const sampler = new Sampler({ everyMs: 1, budget: 100, take }, () => undefined, expectedMs);
    for (let atMs = 0; atMs <= lengthMs; atMs++) sampler.offer(atMs);
    return take.mock.calls.length;
  };
  expect(countOver(100_000, 100_000)).toBe(101);
  expect(countOver(100_000, 0)).toBeLessThan(1100);
  const kinds = [];
  const onEvent = eventLines(({ kind }) => kinds.push(kind));
  for (let atMs = 0; atMs < 100_100; atMs++) onEvent({ atMs, kind: "log", robot: 2 });
  onEvent({ kind: "console", robot: 2 });
  onEvent({ kind: "end", robot: 1 });
  expect(kinds.slice(100_000)).toEqual(["thinned", "console", "end"]);
});

test("on a bench a message is heard, and a trace has the inputs and outputs", async () => {
  const { stdout } = await run(`sim go.rcx --seconds 0.3 ${GO} --at 200:2=50 --trace bench.csv`);
  expect(stdout).toMatch(/^ +100 ms {2}hears message 7\n +1\d\d ms {2}motor A forward 7/);
  const lines = read("bench.csv").trim().split("\n");
  expect([lines[0], lines.at(-1)]).toEqual([
    "ms,raw1,raw2,raw3,value1,value2,value3,A,B,C",
    "300,1023,50,1023,1023,50,1023,forward 7,brake,forward 7",
  ]);
});

test.each(["race.yaml", "go.rcx --world race.yaml"])("sim %s fails unless it finishes, and says why", async (what) => {
  const done = await run(`sim ${what} ${GO} --json`);
  expect([done.status, done.json.finished, done.json.seconds]).toEqual([0, true, expect.closeTo(1.5, 0)]);
  const { status, stdout, stderr } = await run(`sim ${what} --picture race.svg`);
  expect([status, stdout]).toEqual([1, expect.stringContaining("Not finished after 3 s")]);
  expect(stderr).toMatch(/^Robot 1 /);
  expect(read("race.svg")).toContain(stderr.trim());
});

test("with --runs every run hears the messages, and has to finish", async () => {
  expect((await run(`sim race.yaml --runs 1 ${GO}`)).status).toBe(0);
  const { status, stderr } = await run("sim race.yaml --runs 1 --seconds 0.1");
  expect([status, stderr]).toEqual([1, expect.stringMatching(/1 of 1 run did not finish\. With --seed 1: Robot 1/)]);
});

test.each([
  ["sim go.rcx --picture no.svg", /needs a world/],
  ["sim race.yaml --picture no.png", /ends in \.svg/],
  ["sim race.yaml --picture no.svg --runs 2", /Leave out --runs/],
  ["navigate --trace no.svg --ui", /with --ui it never does/],
  ["sim race.yaml --picture no.svg --events no.svg", /named for two outputs/],
  ["sim race.yaml --trace race.yaml", /is an input/],
  ["sim race.yaml --trace room.jsonl", /is not a run's trace/],
  ["sim go.rcx --at 5:message=256", /Use 1 to 255/],
  ["replay no.svg", /Cannot read/],
  ["replay room.csv", /does not begin as a log/],
])("%s is refused", async (line, message) => {
  expect(await run(line)).toMatchObject({ status: 1, stderr: expect.stringMatching(message) });
  expect(existsSync(pathOf("no.svg"))).toBe(false);
});

test("a picture replaces an earlier one, and no other drawing", async () => {
  writeFileSync(pathOf("mine.svg"), '<svg xmlns="http://www.w3.org/2000/svg"/>');
  const statusOf = async (name) => (await run(`sim room.yaml --seconds 0.01 --picture ${name}`)).status;
  expect([await statusOf("mine.svg"), await statusOf("new.svg"), await statusOf("new.svg")]).toEqual([1, 0, 0]);
});

test("a name in a picture is only text", async () => {
  await run("sim go.rcx --world lot.yaml --seconds 0.01 --picture lot.svg");
  expect(read("lot.svg")).toContain(">&#60;b&#62;&#38;&#34;</text>");
});
