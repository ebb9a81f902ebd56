// Compiling snippets, and running them on the virtual brick.

import { existsSync, readdirSync, readFileSync, renameSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { deserialize, serialize } from "node:v8";
import { disassemble } from "../../compiler/bytecode/disassemble.js";
import { decode } from "../../compiler/bytecode/encoding.js";
import { compile, formatDiagnostic } from "../../compiler/index.js";
import { packageFile } from "../../host/node/disk.js";
import { createEngine } from "../../host/setup/simulator.js";
import { DEFAULT_FIRMWARE } from "../../host/sim/brick/firmware.js";
import { folderWith } from "./files.js";
import { IMPORTS } from "./oracle/prelude.js";
import { startOn } from "./start-on.js";
import { recordRun } from "./worlds.js";

export { TARGETS } from "../../compiler/bytecode/machine.js";

export const AGV_FILE = packageFile("robot", "agv.ts");
/** The first release's AGV: one file of 700 bytes, for tests that only need something that drives, or is of middling size. */
export const SMALL_AGV_FILE = packageFile("test", "fixtures", "agv-0.1.ts");
export { IMPORTS };

/** A copy of the AGV's files, by path, as `rcxc init` lays them out. */
export function agvFiles() {
  const paths = ["agv.ts", ...readdirSync(packageFile("robot", "agv")).map((name) => `agv/${name}`)];
  return Object.fromEntries(paths.map((path) => [path, readFileSync(packageFile("robot", path), "utf8")]));
}

export function sourceFile(source, otherFiles = {}) {
  return join(folderWith({ "main.ts": IMPORTS + source, ...otherFiles }), "main.ts");
}

/** The AGV takes seconds to compile and never changes during a run, so the workers share each build. */
function compileOnce(file, { target = "rcx2", debug = false }) {
  const scratch = process.env.RCXC_TEST_SCRATCH;
  if (!scratch) return compile(file, { target, debug });
  const kept = join(scratch, `agv-${target}-${debug}`);
  if (!existsSync(kept)) {
    writeFileSync(`${kept}-${process.pid}`, serialize(compile(file, { target, debug })));
    renameSync(`${kept}-${process.pid}`, kept);
  }
  return deserialize(readFileSync(kept));
}

export function buildFile(file, options = {}) {
  const { program, diagnostics } = (file === AGV_FILE ? compileOnce : compile)(file, options);
  if (!program) throw new Error(diagnostics.map(formatDiagnostic).join("\n"));
  return program;
}

export const build = (source, options = {}) => buildFile(sourceFile(source, options.files), options);

/** Every instruction of a program, with its chunk's `code` and its `address` there. */
export function instructionsOf({ chunks }) {
  return chunks.flatMap(({ code }) =>
    disassemble(code).map(({ address, bytes }) => ({ ...decode(code, address), code, address, size: bytes.length })),
  );
}

/** A brick as another program might have left it, so that whatever a start fails to set shows. */
export function usedBrick(target) {
  const engine = createEngine(undefined, DEFAULT_FIRMWARE[target]);
  const [brick] = engine.bricks;
  brick.machine.variables.fill(0x5a5a);
  for (const task of brick.machine.tasks) task.locals.fill(-0x1234);
  // Reverse at power 2, inputs 1 to 3 counting edges, and message 99.
  for (const request of ["e107", "13070202", "420040", "4a0140", "420240", "f763"]) {
    brick.answer([...Buffer.from(request, "hex")]);
  }
  return { engine, brick };
}

export function run(program, { raw = [], changes = [], ms = 2000 } = {}) {
  const { engine, brick } = usedBrick(program.target);
  for (const [input, level] of raw.entries()) brick.setInput(input, level);
  const timeline = recordRun(engine, program, ms, changes);
  return { ...timeline, eventsOf: (kind) => timeline.events.filter((event) => event.kind === kind) };
}

const TIME_BUDGET_MS = 600_000;

export function datalogAtEnd(program) {
  const { brick } = usedBrick(program.target);
  const machine = startOn(brick, program.chunks);
  for (let ms = 0; machine.tasks.some((task) => task.chunk); ms += 100) {
    if (ms > TIME_BUDGET_MS) throw new Error("the program does not end");
    brick.advanceTo(ms);
  }
  return machine.memory.loggedValues();
}
