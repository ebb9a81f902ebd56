// `npm run fuzz`: compares many random programs with JavaScript, on every core.
import { fork } from "node:child_process";
import { once } from "node:events";
import { mkdirSync, rmSync, writeFileSync } from "node:fs";
import { availableParallelism, tmpdir } from "node:os";
import { join } from "node:path";
import { Command, InvalidArgumentError } from "commander";
import { buildSync } from "esbuild";
import { packageFile } from "../../host/node/disk.js";
import { programOf } from "./programs.js";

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
  .option("--every-mode", "build each program for both targets, optimised and not, with every check")
  .option("--shrink <count>", "how many of the failing programs to shrink", whole, 5)
  .option("--jobs <count>", "how many processes", whole, availableParallelism())
  .option("--out <folder>", "where failing programs go", join(tmpdir(), "rcxc-fuzz"))
  .option("--print", "only print the programs")
  .parse();
const [from, count] = command.processedArgs;
const options = command.opts();

const totals = { programs: 0, failed: 0, builds: 0, forked: 0, toTheEnd: 0, toAWrap: 0, findings: new Map() };
const startMs = Date.now();
/** The seeds that workers have, and have not answered. */
const pending = new Set();
/** By worker process, as it last reported. */
const cpuMs = new Map();
let nextSeed = from;
let shrinksLeft = options.shrink;

function save(seed, name, text) {
  const folder = join(options.out, `${seed}`);
  mkdirSync(folder, { recursive: true });
  writeFileSync(join(folder, name), text);
  return join(folder, name);
}

function progress() {
  const { programs, failed } = totals;
  const seconds = (Date.now() - startMs) / 1000;
  const costMs = [...cpuMs.values()].reduce((sum, it) => sum + it, 0) / Math.max(programs, 1);
  const rate = `${(programs / seconds).toFixed(1)} a second, ${costMs.toFixed(0)} ms of CPU each`;
  const done = `${programs} of ${count} programs in ${seconds.toFixed(0)} s (${rate}), ${failed} failed`;
  const resumeAt = Math.min(nextSeed, ...pending);
  return resumeAt < from + count ? `${done}. To resume: ${resumeAt} ${from + count - resumeAt}` : done;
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
  process.on("exit", () => rmSync(outfile, { force: true }));
  return outfile;
}

/** Gives a function that asks a worker about a seed, and gives nothing if the worker dies or is stuck. */
function workerOf(bundle) {
  let child = null;
  const ask = async (request, patienceMs) => {
    if (!child?.connected) child = fork(bundle, { execArgv: [ROOMY_HEAP] });
    const done = new AbortController();
    const timeout = setTimeout(() => child.kill("SIGKILL"), patienceMs);
    child.send(request);
    const [reply] = await Promise.race([once(child, "message", done), once(child, "disconnect", done)]);
    clearTimeout(timeout);
    done.abort();
    if (reply) cpuMs.set(child, reply.cpuMs);
    return reply;
  };
  return { ask, end: () => child?.kill() };
}

async function trySeed(seed, ask) {
  const request = { seed, everyMode: options.everyMode };
  pending.add(seed);
  const reply = await ask(request, PATIENCE_MS.trial);
  const { findings, file } = reply ?? {
    findings: [{ mode: "any mode", kind: "crash or hang" }],
    file: programOf(seed).text,
  };
  pending.delete(seed);
  totals.programs++;
  for (const key of ["builds", "forked", "toTheEnd", "toAWrap"]) totals[key] += reply?.[key] ?? 0;
  for (const { kind } of findings) totals.findings.set(kind, (totals.findings.get(kind) ?? 0) + 1);
  if (!file) return;
  totals.failed++;
  for (const [name, text] of Object.entries(programOf(seed).files)) save(seed, name, text);
  const summary = findings.map(({ mode, kind }) => `${mode}: ${kind}`).join("; ");
  console.log(`${save(seed, "main.ts", file)}  ${summary}`);
  if (!reply || shrinksLeft-- <= 0) return;
  const small = await ask({ ...request, shrinks: true }, PATIENCE_MS.shrinking);
  if (small?.smallFile) console.log(`${save(seed, "small.ts", small.smallFile)}  shrunk`);
}

async function work(bundle) {
  const { ask, end } = workerOf(bundle);
  process.on("exit", end);
  while (nextSeed < from + count) await trySeed(nextSeed++, ask);
}

function finish() {
  const { builds, forked, findings, toTheEnd, toAWrap } = totals;
  const outcomes = [...findings].sort().map(([kind, number]) => `\n  ${number} ${kind}`);
  console.log(`${builds} builds, ${forked} of them forked${outcomes.join("")}`);
  console.log(`${toTheEnd} runs were compared to their end, and ${toAWrap} only up to a reported wrap`);
  console.log(progress());
  process.exit(totals.failed === 0 && totals.programs === count ? 0 : 1);
}

if (options.print) {
  for (let seed = from; seed < from + count; seed++) console.log(`// Seed ${seed}\n${programOf(seed).text}\n`);
} else {
  for (const signal of ["SIGINT", "SIGTERM"]) process.on(signal, finish);
  setInterval(() => console.error(progress()), PROGRESS_MS);
  const bundle = bundleWorker();
  await Promise.all(Array.from({ length: Math.max(options.jobs, 1) }, () => work(bundle)));
  finish();
}
