// Whole commands beside NQC's, on the wall clock, through a pty to a virtual brick.
import { execFile } from "node:child_process";
import { readFileSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { setTimeout as sleep } from "node:timers/promises";
import { promisify } from "node:util";
import { CHUNK_COUNTS } from "../../compiler/bytecode/machine.js";
import { sizeOfProgram } from "../../compiler/bytecode/program.js";
import { compile, writeImage } from "../../compiler/index.js";
import { packageFile } from "../../host/node/disk.js";
import { servePty } from "../../host/node/virtual-tower/pty.js";
import { RealTimeTower } from "../../host/node/virtual-tower/real-time.js";
import { FIRMWARE_TARGETS } from "../../host/protocol/frame.js";
import { createEngine } from "../../host/setup/simulator.js";
import { startRcxc } from "../support/cli.js";
import { folderWith } from "../support/files.js";
import { buildWithNqc } from "../support/nqc.js";
import { agvFiles } from "../support/programs.js";
import { note, report } from "./report.js";

const GOALS = { small: 1.1, save: 0.8, agv: { "0328": 0.25, "0309": 0.4 }, runSeconds: 0.7 };
const RUNS = { short: 5, long: 3 };
const STAMP_TASK = 9;
/** As between a person's saves, so that nothing of the last download is still going on. */
const PAUSE_MS = 500;
const GIVE_UP_MS = 30_000;
const AGV_CONSTANT = { file: "agv/eyes.ts", pattern: /(?<=const HYSTERESIS = )\d+/ };

const median = (values) => values.toSorted((a, b) => a - b)[values.length >> 1];
const isSame = (a, b) => Buffer.compare(a, b) === 0;
const sourceOf = (name) => readFileSync(packageFile("test", "bench", "programs", name), "utf8");

/** A brick behind a pty, a folder to work in, and a cache of its own. */
async function withBench(firmware, job) {
  const cwd = folderWith();
  const port = join(cwd, "tower");
  const engine = createEngine(undefined, firmware);
  const { machine } = engine.bricks[0];
  const tower = new RealTimeTower(engine);
  const endpoint = await servePty(tower, port);
  const target = FIRMWARE_TARGETS[firmware];
  const start = (...args) =>
    startRcxc([...args, "--port", port], {
      cwd,
      env: { XDG_CACHE_HOME: join(cwd, "cache") },
      finishing: () => undefined,
    });
  async function rcxc(...args) {
    const { status, stderr } = await start(...args).ended;
    if (status !== 0) throw new Error(`rcxc ${args.join(" ")} failed: ${stderr}`);
  }
  const nqc = (...args) =>
    promisify(execFile)("nqc", [target === "rcx2" ? "-TRCX2" : "-TRCX", `-S${port}`, ...args], { cwd });
  try {
    return await job({ cwd, machine, target, start, rcxc, nqc });
  } finally {
    tower.stop();
    endpoint.close();
  }
}

/** Whether the first slot has these chunks and, but for a stamp, no others. */
function holds({ memory }, { chunks }) {
  return Object.entries(CHUNK_COUNTS).every(([kind, count]) =>
    Array.from({ length: count }).every((_, number) => {
      const { complete, bytes, length } = memory.chunk(0, kind, number);
      const wanted = chunks.find((chunk) => chunk.kind === kind && chunk.number === number);
      if (!wanted) return length === 0 || (kind === "task" && number === STAMP_TASK);
      // The firmware adds a return to each sub.
      return complete && isSame(bytes.subarray(0, length), wanted.code);
    }),
  );
}

const runs = (machine, program) =>
  holds(machine, program) && (machine.tasks[0].caller ?? machine.tasks[0]).chunk === machine.memory.chunk(0, "task", 0);

/** The seconds that `command` takes, after which `isDone` must hold. */
async function timed(command, isDone) {
  const startMs = performance.now();
  await command();
  const seconds = (performance.now() - startMs) / 1000;
  if (!isDone()) throw new Error(`the brick is not as it should be after ${command}`);
  return seconds;
}

function compare(what, ours, theirs, goal) {
  const ratio = median(ours) / median(theirs);
  const text = `${what}: ${median(ours).toFixed(2)} s against NQC's ${median(theirs).toFixed(2)} s: ${ratio.toFixed(2)}`;
  if (goal === undefined) note(text);
  else report(ratio <= goal, `${text} (goal: at most ${goal})`);
}

/** The bumper program in both languages, with a wait that differs in each edit. */
function bumper(edit, target) {
  const source = sourceOf("bumper.ts").replace("sleep(300)", `sleep(${300 + 10 * edit})`);
  const nqcSource = sourceOf("bumper.nqc").replace("Wait(30)", `Wait(${30 + edit})`);
  const { program } = compile(join(folderWith({ "a.ts": source }), "a.ts"), { target });
  return { source, program, nqcSource, nqcProgram: buildWithNqc(nqcSource, target) };
}

function timeNqc({ cwd, machine, nqc }, { nqcSource, nqcProgram }) {
  writeFileSync(join(cwd, "a.nqc"), nqcSource);
  return timed(
    () => nqc("-d", "a.nqc", "-run"),
    () => runs(machine, nqcProgram),
  );
}

/** NQC goes before each of rcxc's runs, so that the whole program has to be sent. */
async function small() {
  for (const firmware of ["0328", "0309"]) {
    await withBench(firmware, async (bench) => {
      const { cwd, machine, target, rcxc } = bench;
      const seconds = { nqc: [], edited: [], unchanged: [] };
      const edits = Array.from({ length: RUNS.short }, (_, index) => bumper(index, target));
      for (const edit of edits) {
        writeFileSync(join(cwd, "a.ts"), edit.source);
        for (const times of [seconds.edited, seconds.unchanged]) {
          seconds.nqc.push(await timeNqc(bench, edit));
          const download = () => rcxc("download", "a.ts", "--run");
          times.push(await timed(download, () => runs(machine, edit.program)));
        }
      }
      const what = `${sizeOfProgram(edits[0].program)} bytes on ${firmware}`;
      const goal = firmware === "0328" ? GOALS.small : undefined;
      compare(`${what}, just edited`, seconds.edited, seconds.nqc, goal);
      compare(`${what}, from the build cache`, seconds.unchanged, seconds.nqc, goal);
    });
  }
}

async function until(isDone) {
  for (const endMs = performance.now() + GIVE_UP_MS; !isDone() && performance.now() < endMs; ) await sleep(1);
}

/** NQC has a brick of its own, so that each save finds the last one's program. */
function save() {
  return withBench("0328", (other) =>
    withBench("0328", async ({ cwd, machine, target, start }) => {
      const [first, ...edits] = Array.from({ length: RUNS.short + 1 }, (_, index) => bumper(index, target));
      const seconds = { nqc: [], rcxc: [] };
      writeFileSync(join(cwd, "a.ts"), first.source);
      const watcher = start("download", "a.ts", "--watch", "--run");
      try {
        await watcher.printed(/It is running/);
        for (const edit of edits) {
          seconds.nqc.push(await timeNqc(other, edit));
          await sleep(PAUSE_MS);
          const isRunning = () => runs(machine, edit.program);
          const saveAndWait = () => {
            writeFileSync(join(cwd, "a.ts"), edit.source);
            return until(isRunning);
          };
          seconds.rcxc.push(await timed(saveAndWait, isRunning));
        }
      } finally {
        await watcher.interrupt();
      }
      compare("from a save under --watch until it runs, on 0328", seconds.rcxc, seconds.nqc, GOALS.save);
    }),
  );
}

/** The AGV's files with one constant raised, and their build. */
function editedAgv(edit, target) {
  const files = agvFiles();
  const { file, pattern } = AGV_CONSTANT;
  files[file] = files[file].replace(pattern, (value) => Number(value) + edit);
  return { files, program: compile(join(folderWith(files), "agv.ts"), { target }).program };
}

function checkEditIsOutsideLargest(before, after) {
  const isKept = ({ code }) => after.chunks.some((chunk) => isSame(chunk.code, code));
  const [largest] = before.chunks.toSorted((a, b) => b.code.length - a.code.length);
  if (before.chunks.every(isKept) || !isKept(largest))
    throw new Error("the AGV's constant must change a chunk other than its largest");
}

/** rcxc's times include its compile. NQC only sends the image, to a brick of its own. */
async function agv() {
  for (const firmware of ["0328", "0309"]) {
    await withBench(firmware, (other) =>
      withBench(firmware, async ({ machine, target, rcxc }) => {
        const edits = Array.from({ length: RUNS.long + 1 }, (_, index) => editedAgv(index, target));
        const copy = folderWith(edits[0].files);
        const download = () => rcxc("download", join(copy, "agv.ts"));
        const seconds = { nqc: [], edited: [], unchanged: [] };
        await download();
        for (const [index, { files, program }] of edits.slice(1).entries()) {
          checkEditIsOutsideLargest(edits[index].program, program);
          writeFileSync(join(copy, AGV_CONSTANT.file), files[AGV_CONSTANT.file]);
          writeFileSync(join(other.cwd, "agv.rcx"), writeImage(program));
          const sendImage = () => other.nqc("-d", "agv.rcx");
          seconds.nqc.push(await timed(sendImage, () => holds(other.machine, program)));
          for (const times of [seconds.edited, seconds.unchanged])
            times.push(await timed(download, () => holds(machine, program)));
        }
        const what = `the ${sizeOfProgram(edits[0].program)}-byte AGV on ${firmware}`;
        compare(`${what}, one constant edited`, seconds.edited, seconds.nqc, GOALS.agv[firmware]);
        compare(`${what}, unchanged`, seconds.unchanged, seconds.nqc);
      }),
    );
  }
}

function run() {
  return withBench("0328", async ({ cwd, machine, target, rcxc, nqc }) => {
    const { source, program } = bumper(0, target);
    writeFileSync(join(cwd, "a.ts"), source);
    await rcxc("download", "a.ts");
    const commands = { nqc: () => nqc("-run"), rcxc: () => rcxc("run") };
    const seconds = { nqc: [], rcxc: [] };
    for (let turn = 0; turn < RUNS.short; turn++) {
      for (const [name, command] of Object.entries(commands)) {
        await rcxc("stop");
        if (runs(machine, program)) throw new Error("the program did not stop");
        seconds[name].push(await timed(command, () => runs(machine, program)));
      }
    }
    const [ours, theirs] = [median(seconds.rcxc), median(seconds.nqc)];
    report(
      ours <= GOALS.runSeconds,
      `run on 0328: ${ours.toFixed(2)} s, beside NQC's ${theirs.toFixed(2)} s (goal: at most ${GOALS.runSeconds} s)`,
    );
  });
}

const PARTS = { small, save, run, agv };

/** With no part named, all of them. */
export async function measure(part) {
  if (part !== undefined && !Object.hasOwn(PARTS, part))
    throw new Error(`there is no part "${part}". Use ${Object.keys(PARTS).join(", ")}`);
  for (const name of part === undefined ? Object.keys(PARTS) : [part]) await PARTS[name]();
}
