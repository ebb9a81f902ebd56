// The only tests on the wall clock: separate commands, joined by a pseudo-terminal or a socket. They mostly wait,
// so they run side by side.
import { execFile } from "node:child_process";
import { readdirSync, readFileSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { setTimeout as sleep } from "node:timers/promises";
import { promisify } from "node:util";
import { describe, expect, test } from "vitest";
import { writeImage } from "../../compiler/bytecode/image.js";
import { readLog } from "../../host/dashboard/replay/read-log.js";
import { connect } from "../../host/index.js";
import { startRcxc } from "../support/cli.js";
import { folderWith } from "../support/files.js";
import { firmwareBytes, programOf, randomBytes, sRecords } from "../support/made-up.js";
import { AGV_FILE, IMPORTS, SMALL_AGV_FILE } from "../support/programs.js";
import { lacks } from "../support/tools.js";
import { ARRIVAL_MM } from "../support/trip.js";

async function serve({ onTestFinished: finishing }, flags) {
  const start = (args, options) => startRcxc(args, { ...options, finishing });
  const brick = start(["brick", ...flags]);
  const [, port] = await brick.printed(/--port (.+)\n/);
  const startOnPort = (...args) => start([...args, "--port", port]);
  return {
    port,
    start: startOnPort,
    run: (...args) => startOnPort(...args).ended,
    /** Switches the brick off, and gives the robot's true place. */
    async finish() {
      const [, x, y] = /ended (-?\d+) mm east and (-?\d+) mm north/.exec((await brick.interrupt()).stdout);
      return { x: Number(x), y: Number(y) };
    },
  };
}

describe.concurrent("end to end", { timeout: 120_000 }, () => {
  test.skipIf(lacks("socat")).for(["0309", "0328"])(
    "download and navigate arrive through a serial port, on firmware %s",
    async (firmware, context) => {
      const folder = folderWith();
      const { run, finish } = await serve(context, ["--firmware", firmware, "--pty", join(folder, "a tower, 1")]);
      expect(await run("download", SMALL_AGV_FILE)).toMatchObject({
        status: 0,
        stdout: expect.stringContaining(firmware),
      });
      const { status, stdout } = await run("navigate", "--grid", "4x3", "--from", "0,0,E", "--to", "3,2", "--json");
      expect(JSON.parse(stdout)).toMatchObject({ simulated: false, arrived: true, bumps: 0 });
      expect(status).toBe(0);
      const { x, y } = await finish();
      expect(Math.hypot(x - 1500, y - 1000)).toBeLessThan(ARRIVAL_MM);
      expect(readdirSync(folder)).toEqual([]);
    },
  );

  // Its download alone takes over half a minute, so its trip is short.
  test("the packaged AGV is downloaded and arrives", async (context) => {
    const { run, finish } = await serve(context, ["--tcp", "0"]);
    expect((await run("download", AGV_FILE)).status).toBe(0);
    expect(JSON.parse((await run("navigate", "--to", "1,0", "--json")).stdout)).toMatchObject({ arrived: true });
    const { x, y } = await finish();
    expect(Math.hypot(x - 500, y)).toBeLessThan(ARRIVAL_MM);
  });

  test("the records of a real robot give its believed pose, and say so", async (context) => {
    const { run } = await serve(context, ["--tcp", "0"]);
    await run("download", SMALL_AGV_FILE);
    const folder = folderWith();
    const files = ["run.svg", "run.csv", "run.jsonl"].map((name) => join(folder, name));
    const flags = ["--picture", files[0], "--trace", files[1], "--events", files[2]];
    expect((await run("navigate", "--to", "1,0", ...flags)).status).toBe(0);
    const [picture, trace, log] = files.map((file) => readFileSync(file, "utf8"));
    expect(picture).toContain("believed it to be");
    expect(trace).toMatch(/^ms,robot,believedX,.*\n\d+,1,2\d\d[.,].*,1,500,0,0,0\n$/s);
    const { notes, runs } = readLog("log", log);
    expect(notes).toEqual([expect.stringMatching(/real robot/)]);
    expect(runs[0].frames.at(-1)).toEqual({ atMs: expect.any(Number), believed: [500, 0, 0] });
  });

  test("over TCP, navigate says what to download, and brakes firmware 0309 on Ctrl-C", async (context) => {
    const { port, start, run, finish } = await serve(context, ["--firmware", "0309", "--tcp", "0"]);
    const refused = await run("navigate");
    expect(refused.status).toBe(1);
    expect(refused.stderr).toContain(`rcxc download ${join("robot", "agv.ts")} --port ${port}`);

    await run("download", SMALL_AGV_FILE);
    const navigator = start("navigate");
    await navigator.printed(/driving to/);
    expect(await navigator.interrupt()).toMatchObject({ status: 130, stderr: "The trip was cancelled.\n" });
    // Long enough for a robot that still drives to reach the next crossing.
    await sleep(4500);
    expect((await finish()).x).toBeLessThan(300);
  });

  test("download --slot --run starts the program, which the library can then restart and read", async (context) => {
    const { port, run } = await serve(context, ["--tcp", "0"]);
    const source = `${IMPORTS} export const answer = shared(42); motor("B", "C").forward(); sleep(300); stopAllTasks();`;
    const file = join(folderWith({ "a.ts": source }), "a.ts");
    expect((await run("download", file, "--slot", "3", "--run")).stdout).toMatch(/in slot 3 .*\nIt is running/);
    const brick = await connect({ port });
    await brick.start({ slot: 3, program: { shared: ["answer"] } });
    expect(await brick.read("answer")).toBe(42);
    await brick.close();
  });

  test.skipIf(lacks("socat") || lacks("nqc"))(
    "NQC can download to the brick, run and read its log",
    async (context) => {
      const cwd = folderWith({ "a.nqc": "int n; task main() { CreateDatalog(1); n = 6; n *= 7; AddToDatalog(n); }" });
      const { port } = await serve(context, ["--pty", join(cwd, "tower")]);
      const nqc = (...args) => promisify(execFile)("nqc", ["-TRCX2", `-S${port}`, ...args], { cwd });
      await nqc("-d", "a.nqc", "-run");
      expect((await nqc("-datalog")).stdout.trim()).toBe("42");
    },
  );

  test("a brick with no firmware is named as such", async (context) => {
    const { run } = await serve(context, ["--firmware", "none", "--tcp", "0"]);
    expect(await run("download", SMALL_AGV_FILE)).toMatchObject({
      status: 1,
      stderr: expect.stringContaining("no firmware"),
    });
  });

  test.skipIf(lacks("socat") || lacks("nqc"))("NQC and rcxc each load firmware into a brick", async (context) => {
    const cwd = folderWith({ "made-up.srec": sRecords(firmwareBytes(250)) });
    const { port, run } = await serve(context, ["--firmware", "none", "--pty", join(cwd, "tower")]);
    await promisify(execFile)("nqc", [`-S${port}`, "-firmware", "made-up.srec"], { cwd });
    expect((await run("raw", "15 01 03 05 07 0b")).stdout).toBe("00 03 00 01 00 03 02 08\n");
    const loaded = await run("firmware", join(cwd, "made-up.srec"), "--yes");
    expect(loaded).toMatchObject({ status: 0, stdout: "The brick has firmware 0328.\n" });
  });

  test("download --watch carries on past an error, and frees the port in between", async (context) => {
    const { start, run } = await serve(context, ["--tcp", "0"]);
    const sourceWith = (value) => `${IMPORTS} export const answer = shared(${value});`;
    const file = join(folderWith({ "a.ts": sourceWith("") }), "a.ts");
    const watcher = start("download", file, "--watch", "--run");
    await watcher.printed(/1 error/, "stderr");
    writeFileSync(file, sourceWith(1));
    await watcher.printed(/It is running/);
    writeFileSync(file, sourceWith(2));
    await watcher.printed(/It is running.*It is running/s);
    expect((await run("raw", "12 00 00")).stdout).toBe("02 00\n");
    expect((await watcher.interrupt()).status).toBe(0);
  });

  test("drive obeys the keys on its input, and ends with them", async (context) => {
    const { port, finish } = await serve(context, ["--tcp", "0"]);
    const driver = startRcxc(["drive", "--port", port], { input: "\x1b[A", finishing: context.onTestFinished });
    expect(await driver.ended).toMatchObject({ status: 0, stdout: expect.stringMatching(/^standing\nforward\n/) });
    await sleep(1000);
    expect((await finish()).x).toSatisfy((x) => x > 0 && x < 130);
  });

  test.skipIf(lacks("socat"))("a serial tower that is unplugged in a download is named", async (context) => {
    const { run } = await serve(context, ["--fault", "unplug=9s", "--pty", join(folderWith(), "tower")]);
    const file = join(folderWith({ "a.rcx": writeImage(programOf(randomBytes(3000))) }), "a.rcx");
    expect(await run("download", file)).toMatchObject({ status: 1, stderr: expect.stringMatching(/unplugged/) });
  });

  test("--pty says when socat is missing", async ({ onTestFinished: finishing }) => {
    const cwd = folderWith();
    const result = await startRcxc(["brick", "--pty", "tower"], { cwd, env: { PATH: cwd }, finishing }).ended;
    expect(result).toMatchObject({ status: 1, stderr: expect.stringContaining("needs socat, which is not installed") });
  });

  test.skipIf(lacks("socat"))("--pty leaves a file at its path alone", async ({ onTestFinished: finishing }) => {
    const cwd = folderWith({ tower: "notes" });
    const result = await startRcxc(["brick", "--pty", "tower"], { cwd, finishing }).ended;
    expect(result).toMatchObject({ status: 1, stderr: expect.stringContaining("something is there already") });
    expect(readFileSync(join(cwd, "tower"), "utf8")).toBe("notes");
  });
});
