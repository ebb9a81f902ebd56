// `npm run fuzz`: compares many random programs with JavaScript, on every core.
import { fork } from "node:child_process";
import { once } from "node:events";
import { mkdirSync, mkdtempSync, rmSync, writeFileSync } from "node:fs";
import { availableParallelism, tmpdir } from "node:os";
import { join } from "node:path";
import { Command, InvalidArgumentError } from "commander";
import { buildSync } from "esbuild";
import { packageFile } from "../../host/node/disk.js";
import { wholeProgram } from "../support/oracle/prelude.js";
import { randomProgram } from "../support/random-program.js";

/** Most of what a compile allocates then dies before the first collection. */
const ROOMY_HEAP = "--max-semi-space-size=64";
const PROGRESS_MS = 10_000;
/** A worker that takes longer over one program, or over shrinking one, is stuck. */
const PATIENCE_MS = { trial: 60_000, shrinking: 600_000 };

function whole(text) {
  if (!/^\d+$/.test(text)) throw new InvalidArgumentError("Give a whole number.");
  return Number(text);
}

const command = new Command("npm run fuzz --")
  .argument("[from]", "the first seed", whole, 0)
  .argument("[count]", "how many programs", whole, 1000)
  .option("--every-mode", "compile each program for both targets, optimised and not")
  .option("--shrink <count>", "how many of the failing programs to shrink", whole, 5)
  .option("--jobs <count>", "how many processes", whole, availableParallelism())
  .option("--out <folder>", "where failing programs go", join(tmpdir(), "rcxc-fuzz"))
  .option("--print", "only print the programs")
  .parse();
const [from, count] = command.processedArgs;
const options = command.opts();

const totals = { programs: 0, failed: 0, modes: new Map() };
const startMs = Date.now();
let [nextSeed, shrinksLeft] = [from, options.shrink];

function tally(mode, what) {
  const counts = totals.modes.get(mode) ?? {};
  totals.modes.set(mode, { ...counts, [what]: (counts[what] ?? 0) + 1 });
}

function save(name, text) {
  mkdirSync(options.out, { recursive: true });
  writeFileSync(join(options.out, name), text);
  return join(options.out, name);
}

function progress() {
  const seconds = (Date.now() - startMs) / 1000;
  return `${totals.programs} of ${count} programs in ${seconds.toFixed(0)} s, ${totals.failed} failed`;
}

/** A bundle runs faster than tsx's output, which names every closure, and later edits do not reach it. */
function bundleWorker() {
  const outfile = packageFile("node_modules", ".cache", `rcxc-fuzz-${process.pid}.mjs`);
  buildSync({
    entryPoints: [packageFile("test", "fuzz", "worker.ts")],
    outfile,
    bundle: true,
    format: "esm",
    platform: "node",
    packages: "external",
    define: { "import.meta.url": JSON.stringify(import.meta.url) },
  });
  process.on("exit", () => rmSync(outfile));
  return outfile;
}

/** Gives a function that asks a worker about a seed, and gives nothing if the worker dies or is stuck. */
function workerIn(folder, bundle) {
  let child = null;
  const ask = async (request, patienceMs) => {
    if (!child?.connected) child = fork(bundle, [folder], { execArgv: [ROOMY_HEAP] });
    const done = new AbortController();
    const timeout = setTimeout(() => child.kill("SIGKILL"), patienceMs);
    child.send(request);
    const [reply] = await Promise.race([once(child, "message", done), once(child, "disconnect", done)]);
    clearTimeout(timeout);
    done.abort();
    return reply;
  };
  return { ask, end: () => child?.kill() };
}

async function trySeed(seed, ask) {
  const request = { seed, everyMode: options.everyMode };
  const { modes, findings, file } = (await ask(request, PATIENCE_MS.trial)) ?? {
    modes: [],
    findings: [{ mode: "any mode", kind: "crash or hang" }],
    file: wholeProgram(randomProgram(seed).source),
  };
  totals.programs++;
  for (const mode of modes) tally(mode, "tried");
  for (const { mode, kind } of findings) tally(mode, kind);
  if (!file) return;
  totals.failed++;
  for (const [name, text] of Object.entries(randomProgram(seed).files)) save(name, text);
  const summary = findings.map(({ mode, kind }) => `${mode}: ${kind}`).join("; ");
  console.log(`${save(`${seed}.ts`, file)}  ${summary}`);
  if (modes.length === 0 || shrinksLeft-- <= 0) return;
  const small = await ask({ ...request, shrinks: true }, PATIENCE_MS.shrinking);
  if (small?.smallFile) console.log(`${save(`${seed}.small.ts`, small.smallFile)}  shrunk`);
}

async function work(bundle) {
  const folder = mkdtempSync(join(tmpdir(), "rcxc-worker-"));
  const { ask, end } = workerIn(folder, bundle);
  process.on("exit", () => {
    end();
    rmSync(folder, { recursive: true, force: true });
  });
  while (nextSeed < from + count) await trySeed(nextSeed++, ask);
}

function finish() {
  for (const [mode, counts] of [...totals.modes].sort()) {
    const parts = Object.entries(counts).map(([what, number]) => `${number} ${what}`);
    console.log(`${mode}: ${parts.join(", ")}`);
  }
  console.log(progress());
  process.exit(totals.failed === 0 && totals.programs === count ? 0 : 1);
}

if (options.print) {
  for (let seed = from; seed < from + count; seed++)
    console.log(`// Seed ${seed}\n${wholeProgram(randomProgram(seed).source)}\n`);
} else {
  for (const signal of ["SIGINT", "SIGTERM"]) process.on(signal, finish);
  setInterval(() => console.error(progress()), PROGRESS_MS);
  const bundle = bundleWorker();
  await Promise.all(Array.from({ length: Math.max(options.jobs, 1) }, () => work(bundle)));
  finish();
}
