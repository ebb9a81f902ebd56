// The built command with its thread and its build cache, on the wall clock.
import { once } from "node:events";
import { readdirSync, statSync, writeFileSync } from "node:fs";
import { createServer } from "node:net";
import { join } from "node:path";
import { expect, onTestFinished, test } from "vitest";
import { compile } from "../../compiler/index.js";
import { RealTimeTower } from "../../host/node/virtual-tower/real-time.js";
import { createEngine } from "../../host/setup/simulator.js";
import { startRcxc } from "../support/cli.js";
import { folderWith } from "../support/files.js";
import { storedCode } from "../support/made-up.js";
import { AGV_FILE } from "../support/programs.js";

const sourceWith = (value) => `import { sendMessage, shared } from "rcxc/robot";
  export const level = shared(1); export const out = shared(0); sendMessage(${value}); out.set(Math.min(Math.abs(level.get()), 99) * 1000);`;

/** With no firmware named, the tower is silent. */
async function bench(firmware, source) {
  const engine = createEngine(undefined, firmware ?? "0328");
  const tower = new RealTimeTower(engine);
  const server = createServer({ noDelay: true }, (socket) => {
    socket.on("error", () => undefined).resume();
    if (firmware) tower.plug(socket, socket);
  });
  await once(server.listen(0, "127.0.0.1"), "listening");
  onTestFinished(() => {
    tower.stop();
    server.close();
  });
  const cwd = folderWith({ "a.ts": source });
  const start = (args, cache = cwd) =>
    startRcxc([...args, "--port", `tcp:127.0.0.1:${server.address().port}`], { cwd, env: { XDG_CACHE_HOME: cache } });
  const builds = join(cwd, "rcxc", "builds");
  const entries = () => readdirSync(builds).map((name) => statSync(join(builds, name)).mtimeMs);
  return { cwd, server, start, entries, machine: engine.bricks[0].machine };
}

test.each([
  ["0328", "rcx2"],
  ["0309", "rcx1"],
])("download on %s compiles only what has changed, and warns each time", async (firmware, target) => {
  const { cwd, start, entries, machine } = await bench(firmware, sourceWith(1));
  const download = async () => {
    const { status, stderr } = await start(["download", "a.ts"]).ended;
    expect([status, stderr]).toEqual([0, expect.stringMatching(/warning: a\.ts:2: this may reach/)]);
    expect([...storedCode(machine)]).toEqual([...compile(join(cwd, "a.ts"), { target }).program.chunks[0].code]);
    return entries();
  };
  const first = await download();
  expect(await download()).toEqual(first);
  writeFileSync(join(cwd, "a.ts"), sourceWith(2));
  expect(await download()).not.toEqual(first);
});

test("a cache that cannot be written costs only time", async () => {
  const { cwd, start } = await bench("0328", sourceWith(1));
  expect((await start(["download", "a.ts"], join(cwd, "a.ts")).ended).status).toBe(0);
});

test("set finds its names in the cache", async () => {
  const { start, entries, machine } = await bench("0328", sourceWith(1));
  await start(["download", "a.ts", "--run"]).ended;
  const set = async (value) => [(await start(["set", "a.ts", "level", value]).ended).stdout, entries()];
  const [printed, kept] = await set("2");
  expect([printed, kept.length, machine.variables[0]]).toEqual(["level = 2\n", 2, 2]);
  expect([await set("3"), machine.variables[0]]).toEqual([["level = 3\n", kept], 3]);
});

test.each(["0328", undefined])("a compile error is all that is said, with firmware %s", async (firmware) => {
  const { start, machine } = await bench(firmware, sourceWith(1));
  if (firmware) await start(["download", "a.ts"]).ended;
  const before = [...machine.memory.chunk(0, "task", 0).bytes];
  const file = join(folderWith({ "b.ts": sourceWith("missing") }), "b.ts");
  const { status, stdout } = await start(["download", file, "--json"]).ended;
  expect([status, JSON.parse(stdout)]).toEqual([
    1,
    { error: expect.stringMatching(/missing.*1 error\.$/s), diagnostics: [expect.objectContaining({ line: 2 })] },
  ]);
  expect([...machine.memory.chunk(0, "task", 0).bytes]).toEqual(before);
});

test("a compile error wins over a port that cannot be opened", async () => {
  const cwd = folderWith({ "good.ts": sourceWith(1), "bad.ts": sourceWith("missing") });
  const errorOf = async (file) =>
    (await startRcxc(["download", file, "--port", join(cwd, "no")], { cwd }).ended).stderr;
  expect(await errorOf("bad.ts")).toMatch(/1 error\.\n$/);
  expect(await errorOf("good.ts")).toMatch(/^Cannot open/);
});

test.each([
  [[], 130],
  [["--watch"], 0],
])("Ctrl-C gives up a compile, with %j", async (flags, status) => {
  const { cwd, server, start } = await bench("0328", "");
  const command = start(["download", AGV_FILE, ...flags]);
  await once(server, "connection");
  expect((await command.interrupt()).status).toBe(status);
  expect(readdirSync(cwd)).toEqual(["a.ts"]);
});
