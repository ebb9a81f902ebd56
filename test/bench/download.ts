// How long 1 KB takes to download: beside NQC on the wall clock, and over poor links on virtual time.
import { execFile } from "node:child_process";
import { join } from "node:path";
import { promisify } from "node:util";
import { writeImage } from "../../compiler/bytecode/image.js";
import { sizeOfProgram } from "../../compiler/bytecode/program.js";
import { connectThrough } from "../../host/link/connect.js";
import { packageFile } from "../../host/node/disk.js";
import { servePty } from "../../host/node/virtual-tower/pty.js";
import { RealTimeTower } from "../../host/node/virtual-tower/real-time.js";
import { createEngine } from "../../host/setup/simulator.js";
import { SimulatedTransport } from "../../host/sim/simulated-transport.js";
import { folderWith } from "../support/files.js";
import { programOf, randomBytes, storedCode } from "../support/made-up.js";
import { buildWithNqc } from "../support/nqc.js";
import { note, report } from "./report.js";

const GOALS = { ratio: 0.75, poorLinkSeconds: 120 };
const [BYTES, RUNS, SEEDS] = [1024, 3, 200];
const median = (values) => values.toSorted((a, b) => a - b)[values.length >> 1];
const holds = (machine, code) => Buffer.compare(storedCode(machine) ?? Buffer.alloc(0), code) === 0;

// After NQC's six bytes of set-up: 254 tones of four bytes, and a sound of two.
const tones = Array.from({ length: 254 }, (_, index) => `PlayTone(${200 + 7 * index}, ${1 + (index % 20)});`);
const program = buildWithNqc(`task main() { ${tones.join(" ")} PlaySound(1); }`, "rcx2");
if (sizeOfProgram(program) !== BYTES) throw new Error(`the program has ${sizeOfProgram(program)} bytes`);
const cwd = folderWith({ "a.rcx": writeImage(program) });
const port = join(cwd, "tower");
const COMMANDS = {
  nqc: ["nqc", ["-TRCX2", `-S${port}`, "-d", "a.rcx"]],
  rcxc: [process.execPath, [packageFile("bin", "rcxc.js"), "download", "a.rcx", "--port", port]],
};

const engine = createEngine(undefined, "0328");
const { machine } = engine.bricks[0];
const tower = new RealTimeTower(engine);
const endpoint = await servePty(tower, port);
const seconds = { nqc: [], rcxc: [] };
try {
  for (let run = 0; run < RUNS; run++) {
    for (const [name, command] of Object.entries(COMMANDS)) {
      machine.memory.allocate(0, "task", 0, 0);
      const startMs = performance.now();
      // With a cache of its own, each run takes the program for a new one.
      await promisify(execFile)(...command, { cwd, env: { ...process.env, XDG_CACHE_HOME: folderWith() } });
      seconds[name].push((performance.now() - startMs) / 1000);
      if (!holds(machine, program.chunks[0].code)) throw new Error(`${name} did not store the program`);
    }
  }
} finally {
  tower.stop();
  endpoint.close();
}
const [ours, theirs] = [median(seconds.rcxc), median(seconds.nqc)];
report(
  ours / theirs <= GOALS.ratio,
  `1 KB in ${ours.toFixed(2)} s against NQC's ${theirs.toFixed(2)} s: ${(ours / theirs).toFixed(2)} (goal: at most ${GOALS.ratio})`,
);

for (const [faults, isGoal] of [
  [["damage=1%"], true],
  [["loss=1%"], true],
  [["damage=0.1%"]],
  [["damage=1%", "loss=1%"]],
]) {
  const [times, outcomes] = [[], { failed: 0, wrong: 0 }];
  for (let seed = 1; seed <= SEEDS; seed++) {
    const poor = createEngine(undefined, seed % 2 ? "0309" : "0328", seed, faults);
    const code = randomBytes(BYTES, seed);
    try {
      await (await connectThrough(new SimulatedTransport(poor))).download(programOf(code));
      if (holds(poor.bricks[0].machine, code)) times.push(poor.nowMs / 1000);
      else outcomes.wrong++;
    } catch {
      outcomes.failed++;
    }
  }
  const worst = Math.max(...times);
  const text = `${faults.join(" ")}: ${times.length} of ${SEEDS} whole, ${outcomes.failed} failed, ${outcomes.wrong} wrong; median ${median(times).toFixed(0)} s, at worst ${worst.toFixed(0)} s`;
  if (isGoal)
    report(
      times.length === SEEDS && worst < GOALS.poorLinkSeconds,
      `${text} (goal: all, in ${GOALS.poorLinkSeconds} s)`,
    );
  else if (outcomes.wrong > 0) report(false, text);
  else note(text);
}
