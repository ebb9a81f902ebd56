// The commands on a lot with several robots.
import { readFileSync } from "node:fs";
import { join } from "node:path";
import { describe, expect, test } from "vitest";
import { readLog } from "../../host/dashboard/replay/read-log.js";
import { startRcxc } from "../support/cli.js";
import { folderWith } from "../support/files.js";
import { SMALL_AGV_FILE } from "../support/programs.js";

const lotWith = (second, more = "") => `version: 1
grid: { columns: 3, rows: 2 }
robots:
  - { start: "0,0,E" }
  - ${second}
${more}`;
const SECOND = '{ start: "2,1,W" }';
const RANDOM = "randomRides: { count: 2, boarding: 0 }\nrandomCars: { count: 1, stay: 10 }\ncameras: [{ source: sim }]";

function inLot({ onTestFinished: finishing }, text) {
  const cwd = folderWith({ "lot.yaml": text });
  const start = (...args) => startRcxc(args, { cwd, finishing });
  const read = (file) => readFileSync(join(cwd, file), "utf8");
  return { start, read, navigate: (...args) => start("navigate", "lot.yaml", ...args).ended };
}

describe.concurrent("a fleet", { timeout: 120_000 }, () => {
  test("every robot is in the result and the records, and --runs repeats that very shift", async (context) => {
    const { navigate, read } = inLot(context, lotWith(SECOND, RANDOM));
    const files = ["--events", "run.jsonl", "--trace", "run.csv", "--picture", "run.svg"];
    const { status, stdout, stderr } = await navigate("--seed", "2", "--json", ...files);
    const trip = JSON.parse(stdout);
    expect([status, trip.robots.length, trip.rides.length]).toEqual([0, 2, 2]);
    expect(stderr).toContain(`A next shift starts with --from ${trip.robots[0].end} --from ${trip.robots[1].end}`);
    expect(read("run.csv")).toMatch(/^0,2,1000,500,180,/m);
    expect(read("run.svg")).toContain("The shift ended");
    const { notes, runs } = readLog("run.jsonl", read("run.jsonl"));
    expect([notes, runs[0].frames[0].robots.length]).toEqual([[], 2]);
    expect(read("run.jsonl")).toContain('"beliefs":[[0,0,0],[1000,500,180]]');

    const summary = JSON.parse((await navigate("--runs", "2", "--json")).stdout);
    const [first, second] = trip.rides.map(({ due, pickedUp }) => pickedUp - due);
    expect(summary).toMatchObject({
      completed: 2,
      failedSeeds: [],
      outcomes: [{}, { seed: 2, seconds: trip.seconds }],
    });
    expect(summary.outcomes[1].waitingTime).toBeCloseTo((first + second) / 2, 1);
    expect(summary.ridesAnHour.deviation).toBeGreaterThan(0);
  });

  test("shifts that fail are listed with their seeds, for one robot too", async (context) => {
    const { navigate } = inLot(
      context,
      'version: 1\nmap: [".."]\ncars: [{ road: "0,0:1,0" }]\ncameras: [{ source: sim }]',
    );
    const { status, stdout, stderr } = await navigate(
      "--runs",
      "2",
      "--seed",
      "5",
      "--patience",
      "0",
      "--program",
      SMALL_AGV_FILE,
    );
    expect([status, stdout]).toEqual([1, expect.stringContaining("seeds that failed: 5, 6")]);
    expect(stderr).toContain("2 of 2 shifts failed. With --seed 5: ");
  });

  test("rcxc brick serves numbered robots, which navigate guides through its port", async (context) => {
    const { start, navigate } = inLot(context, lotWith(SECOND));
    const bricks = start("brick", "--world", "lot.yaml", "--tcp", "0");
    const [, port] = await bricks.printed(/2 virtual bricks are ready at --port (.+)\n/);
    const { status, stdout } = await navigate("--to", "1,0", "--port", port);
    expect([status, stdout]).toEqual([0, expect.stringContaining("--from 1,0,E --from 2,1,W")]);
    const ended = (await bricks.interrupt()).stdout;
    expect(Math.abs(/Robot 1 ended (\d+) mm east/.exec(ended)[1] - 500)).toBeLessThan(80);
    expect(ended).toContain("Robot 2 ended 1000 mm east and 500 mm north");
  });

  test.for([
    ['{ start: "2,1,W", count: 2 }', [], "robots of a count"],
    ["{ at: [700, 300] }", [], "Robot 2 is on no crossing"],
    ['{ start: "2,1,W", controller: a.ts }', [], "Robot 2 has a controller"],
    [SECOND, ["--from", "1,1,N"], "Give it once for each"],
  ])("%s with %j is refused, and the JSON has its robots", async ([second, flags, message], context) => {
    const { status, stdout } = await inLot(context, lotWith(second)).navigate("--json", ...flags);
    const robot = { route: [], bumps: 0 };
    expect(status).toBe(1);
    expect(JSON.parse(stdout)).toMatchObject({ reason: expect.stringContaining(message), robots: [robot, robot] });
  });

  test("plan says which robot it is for", async (context) => {
    const { stdout } = await inLot(context, lotWith(SECOND)).start("plan", "lot.yaml").ended;
    expect(stdout).toContain("robot 1 of 2");
  });
});
