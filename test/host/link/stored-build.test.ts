// What the host knows of a slot, and the downloads and starts that rest on it.
import { writeFileSync } from "node:fs";
import { join } from "node:path";
import { describe, expect, test, vi } from "vitest";
import { sizeOfProgram } from "../../../compiler/bytecode/program.js";
import { connectThrough } from "../../../host/link/connect.js";
import { historyInMemory } from "../../../host/link/history.js";
import { identify } from "../../../host/link/inspect/identify.js";
import { readMemoryMap } from "../../../host/link/memory-map.js";
import { WrongProgramError } from "../../../host/link/slots.js";
import { historyOnDisk } from "../../../host/node/download-history.js";
import { stampOf } from "../../../host/protocol/stamp.js";
import { createEngine } from "../../../host/setup/simulator.js";
import { SimulatedTransport } from "../../../host/sim/simulated-transport.js";
import { opcodeOf, withFaults } from "../../support/faults.js";
import { folderWith } from "../../support/files.js";
import { programOf } from "../../support/made-up.js";
import { buildWithNqc } from "../../support/nqc.js";
import { build } from "../../support/programs.js";
import { lacks } from "../../support/tools.js";

const [BLOCK, START] = [0x45, 0x71];
const set = (variable, value) => [0x14, variable, 2, value, 0];
const chunk = (kind, number, ...code) => ({ kind, number, code: Uint8Array.from(code.flat()) });
const padding = (count) => Array.from({ length: count }, () => set(9, 9)).flat();

/** When it runs, it sets variables 0 to 2 to these values, from its main task, a sub and another task. */
const edition = (main, sub, task, more = []) => ({
  ...programOf(),
  chunks: [
    chunk("task", 0, set(0, main), [0x17, 0], [0x71, 1], [0x71, 2]),
    chunk("task", 1, set(2, task), more),
    chunk("task", 2, padding(80)),
    chunk("sub", 0, set(1, sub)),
  ],
});

function desk(firmware, faults = []) {
  const engine = createEngine(undefined, firmware, 1, faults);
  const [virtual] = engine.bricks;
  const { machine } = virtual;
  const sent = [];
  const ownHistory = historyInMemory();
  /** From request `breakAt` on, nothing reaches the brick. */
  const connect = ({ history = ownHistory, breakAt = Infinity } = {}) => {
    sent.length = 0;
    const faultFor = (message) => (sent.push(message) > breakAt ? "request" : undefined);
    return connectThrough(withFaults(new SimulatedTransport(engine), faultFor), undefined, history);
  };
  const download = async (program, options) => (await connect(options)).download(program);
  const pressRun = () => {
    machine.variables.fill(0);
    machine.startTask(0);
    engine.advanceTo(engine.nowMs + 500);
    return [...machine.variables.slice(0, 3)];
  };
  /** As NQC does it. */
  const loadWithOtherTool = ({ chunks }) => {
    for (const request of [[0x10], [0x40], [0x70]]) virtual.answer(request);
    virtual.store(chunks);
  };
  const blockBytes = () => sent.filter((it) => opcodeOf(it) === BLOCK).reduce((sum, it) => sum + it[3], 0);
  const starts = () => sent.filter((it) => opcodeOf(it) === START && it[1] === 0).length;
  return { engine, machine, sent, connect, download, pressRun, loadWithOtherTool, blockBytes, starts };
}

describe.each([
  ["0309", "rcx1"],
  ["0328", "rcx2"],
])("on firmware %s", (firmware, target) => {
  const first = edition(1, 2, 3);
  const named = (name, body = "") =>
    build(`export const ${name} = shared(7); motor("A").forward(); ${body}`, { target });

  test("a download sends only the chunks that differ, the main task and the stamp", async () => {
    const it = desk(firmware);
    await it.download(first);
    expect(it.blockBytes()).toBe(sizeOfProgram(first) + 24);
    await it.download(first);
    expect([it.blockBytes(), it.pressRun()]).toEqual([0, [1, 2, 3]]);
    await it.download(edition(1, 5, 3));
    expect([it.blockBytes(), it.pressRun()]).toEqual([5 + 11 + 24, [1, 5, 3]]);
    await it.download(edition(1, 5, 6, set(8, 8)));
    expect([it.blockBytes(), it.pressRun()]).toEqual([10 + 11 + 24, [1, 5, 6]]);
  });

  test("an edit that keeps every length does not fool it, whoever has downloaded that", async () => {
    const it = desk(firmware);
    const other = edition(1, 9, 3);
    for (const replace of [
      () => it.download(other, { history: historyInMemory() }),
      () => it.loadWithOtherTool(other),
    ]) {
      await it.download(first);
      await replace();
      const brick = await it.connect();
      expect(await identify(brick, [first])).toBeUndefined();
      await expect(brick.slots.startBuild(first, {})).rejects.toThrow(WrongProgramError);
      expect(it.starts()).toBe(0);
      await it.download(edition(1, 2, 4));
      expect(it.pressRun()).toEqual([1, 2, 4]);
    }
  });

  test("another brick gets the whole program", async () => {
    const history = historyInMemory();
    await desk(firmware).download(first, { history });
    const second = desk(firmware);
    await second.download(first, { history });
    expect(second.pressRun()).toEqual([1, 2, 3]);
  });

  test("a large program that another computer has sent is not sent again", async () => {
    const it = desk(firmware);
    const large = edition(1, 2, 3, padding(700));
    await it.download(large, { history: historyInMemory() });
    await it.download(large);
    expect(it.blockBytes()).toBe(0);
  });

  test("wherever a download breaks off, the slot starts a whole program or nothing, and the next one mends it", async () => {
    const outcomes = new Set();
    for (let breakAt = 1, hasBroken = true; hasBroken; breakAt++) {
      const it = desk(firmware);
      await it.download(first);
      const isDone = await it.download(edition(4, 5, 6), { breakAt }).catch(() => false);
      hasBroken = it.sent.length > breakAt;
      const outcome = it.pressRun().join("");
      expect(isDone ? ["456"] : ["123", "000"]).toContain(outcome);
      outcomes.add(outcome);
      await it.download(first);
      expect(it.pressRun()).toEqual([1, 2, 3]);
    }
    expect([...outcomes]).toEqual(["123", "000", "456"]);
  });

  test("a program that fits replaces one whose chunks are in its way", async () => {
    const it = desk(firmware);
    const withLarge = (number, value) => {
      const { chunks } = edition(1, value, 3);
      return {
        ...first,
        chunks: [...chunks, ...[3, 4].map((it) => chunk("task", it, padding(it === number ? 700 : 1)))],
      };
    };
    await it.download(withLarge(4, 2));
    await it.download(withLarge(3, 7));
    expect(it.pressRun()).toEqual([1, 7, 3]);
  });

  test("a start for some names never runs a program with others, or with none", async () => {
    const it = desk(firmware);
    const wanted = { shared: ["speed"] };
    const loads = [() => undefined, () => it.download(named("light")), () => it.loadWithOtherTool(named("light"))];
    for (const load of [...loads, () => it.download(first)]) {
      await load();
      await expect((await it.connect()).start({ program: wanted })).rejects.toThrow(WrongProgramError);
      expect(it.starts()).toBe(0);
    }
    await it.download(named("speed", "playSound(Sound.Up);"), { history: historyInMemory() });
    const brick = await it.connect();
    await brick.start({ program: wanted });
    expect(await brick.read("speed")).toBe(7);
  });

  test("a running program is identified, and is none the worse for it", async () => {
    const it = desk(firmware);
    const program = named("speed", "while (true) sleep(100);");
    const brick = await it.connect();
    await brick.download(program);
    await brick.start();
    const variables = [...it.machine.variables];
    expect((await identify(await it.connect(), [named("light"), program]))?.stored).toBeDefined();
    expect([[...it.machine.variables], it.machine.isRunning]).toEqual([variables, true]);
  });

  test("a stamp is not run beside a program that uses its variable", async () => {
    const it = desk(firmware);
    const program = edition(1, 2, 3, set(31, 5));
    await it.download(program);
    it.pressRun();
    const brick = await it.connect();
    expect((await identify(brick, [program])) !== undefined).toBe(target === "rcx2");
    expect(it.sent.map(opcodeOf)).not.toContain(START);
    await brick.slots.startBuild(program, {});
    expect(it.starts()).toBe(1);
  });

  test("a program with all ten tasks has no stamp, and the connection that sent it can start it", async () => {
    const it = desk(firmware);
    const program = { ...first, chunks: [...first.chunks, chunk("task", 9, set(5, 5))] };
    const brick = await it.connect();
    await brick.download(program);
    it.engine.advanceTo(it.engine.nowMs + 5000);
    await brick.slots.startBuild(program, {});
    expect([it.blockBytes(), it.starts()]).toEqual([sizeOfProgram(program), 1]);
  });

  test("a stamp gives way to the datalog, and a datalog that cannot fit is reported", async () => {
    const logging = (entries) => edition(1, 2, 3, [0x52, entries & 0xff, entries >> 8]);
    const most = Math.floor((6100 - sizeOfProgram(logging(0))) / 3);
    for (const entries of [most, most + 1]) {
      const it = desk(firmware);
      const brick = await it.connect();
      await brick.download(logging(entries));
      it.pressRun();
      const wasMade = it.machine.memory.datalog.length > 3;
      expect([wasMade, brick.slots.memoryWarning === undefined]).toEqual([entries === most, entries === most]);
    }
  });

  test("a download with a start leaves no fingerprint of the program before", async () => {
    const it = desk(firmware);
    const brick = await it.connect();
    await brick.slots.downloadAndStart(named("speed"), {});
    await brick.slots.downloadAndStart(first, {});
    expect(it.machine.variables[0]).toBe(1);
    await expect(brick.attach({ shared: ["speed"] })).rejects.toThrow(/not running/);
  });
});

test("firmware 2.0 gives back code that has no stamp", async () => {
  const it = desk("0328");
  const program = build(`export const speed = shared(7); playSound(Sound.Up);`);
  it.loadWithOtherTool(program);
  const brick = await it.connect();
  expect((await identify(brick, [program]))?.stored).toBeDefined();
  await brick.start({ program: { shared: ["speed"] } });
  expect(await brick.read("speed")).toBe(7);
});

test.each(["loss=1%", "damage=1%"])("the memory map is pieced together at %s", async (fault) => {
  const it = desk("0309", [fault]);
  it.loadWithOtherTool(edition(1, 2, 3));
  const { link } = await it.connect();
  const clean = desk("0309");
  clean.loadWithOtherTool(edition(1, 2, 3));
  const expected = await readMemoryMap((await clean.connect()).link);
  for (let round = 0; round < 10; round++) expect(await readMemoryMap(link)).toEqual(expected);
});

test.skipIf(lacks("nqc"))("a stamp's bytes are those that NQC makes of the same tests", () => {
  const { words, code } = stampOf({ chunks: edition(1, 2, 3).chunks, shared: ["speed"] });
  const variables = Array.from({ length: 32 }, (_, index) => `int v${index};`).join(" ");
  const tests = words.map((word, index) => `if (v31 == ${-1 - index}) v31 = ${word};`).join(" ");
  const { chunks } = buildWithNqc(`#pragma noinit\n${variables} task main() { ${tests} }`, "rcx1");
  expect(chunks[0].code).toEqual(code);
});

test("the history on disk keeps the latest downloads, and skips a damaged one", () => {
  const folder = folderWith({});
  vi.stubEnv("XDG_CACHE_HOME", folder);
  const history = historyOnDisk();
  vi.unstubAllEnvs();
  expect(history.recent()).toEqual([]);
  for (let value = 0; value < 25; value++) history.add(edition(value, 2, 3));
  writeFileSync(join(folder, "rcxc", "downloads", "damaged.rcx"), "RCX");
  expect(history.recent()).toHaveLength(20);
  expect(history.recent()).toContainEqual(edition(24, 2, 3));
});
