// How long `rcxc build` takes for the AGV: in a new process, and again under --watch.
import { execFileSync } from "node:child_process";
import { readFileSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { packageFile } from "../../host/node/disk.js";
import { startRcxc } from "../support/cli.js";
import { folderWith } from "../support/files.js";
import { AGV_FILE, agvFiles } from "../support/programs.js";
import { note, report } from "./report.js";

const GOALS = { rebuildMs: 100 };
const RUNS = 21;
/** As between a person's saves, so that nothing of the last rebuild is still going on. */
const PAUSE_MS = 200;

const median = (values) => values.toSorted((a, b) => a - b)[values.length >> 1];

/** The median time of Node with each list of arguments. They take turns, so that a busy spell slows all. */
function timesOf(commands, env) {
  const timeOf = (args) => {
    const startMs = performance.now();
    execFileSync(process.execPath, args, { env });
    return performance.now() - startMs;
  };
  const runs = Array.from({ length: RUNS }, () => commands.map(timeOf));
  return commands.map((_, which) => median(runs.map((run) => run[which])));
}

const COMMAND = packageFile("bin", "rcxc.js");
const building = (file) => ["build", file, "-o", join(folderWith(), "built.rcx")];

function coldBuild(env) {
  const [emptyMs, buildMs] = timesOf(
    [
      ["-e", ""],
      [COMMAND, ...building(AGV_FILE)],
    ],
    env,
  );
  return `${buildMs.toFixed(0)} ms, ${(buildMs / emptyMs).toFixed(1)} times an empty Node's ${emptyMs.toFixed(0)} ms`;
}

/** From each save until the command says that it has written the image. */
async function rebuilds() {
  const files = agvFiles();
  const [source, cwd] = [files["agv.ts"], folderWith(files)];
  const watcher = startRcxc(["build", "agv.ts", "--watch"], { cwd, finishing: () => undefined });
  const builds = (count) => watcher.printed(new RegExp(`^(.*built in.*\n){${count}}`));
  const times = [];
  try {
    await builds(1);
    for (let save = 1; save <= RUNS; save++) {
      await new Promise((resolve) => setTimeout(resolve, PAUSE_MS));
      const before = readFileSync(join(cwd, "agv.rcx"));
      const startMs = performance.now();
      writeFileSync(join(cwd, "agv.ts"), `import * as api from "rcxc/robot";\napi.sendMessage(${save});\n${source}`);
      await builds(save + 1);
      times.push(performance.now() - startMs);
      if (before.equals(readFileSync(join(cwd, "agv.rcx")))) throw new Error("a save left the image as it was");
    }
  } finally {
    await watcher.interrupt();
  }
  return times;
}

// Node would read those certificates at every start, which flatters a ratio.
const { NODE_EXTRA_CA_CERTS: _, ...plain } = process.env;
note(`cold build: ${coldBuild(plain)}`);

const small = building(packageFile("test", "bench", "programs", "bumper.ts"));
const uncached = ["-e", "require(process.argv[1]).main(process.argv.slice(2))", packageFile("dist", "bin", "main.cjs")];
const [withMs, withoutMs] = timesOf(
  [
    [COMMAND, ...small],
    [...uncached, ...small],
  ],
  plain,
);
report(
  withMs < withoutMs,
  `a small build with the code cache: ${withMs.toFixed(0)} ms, ${(withMs / withoutMs).toFixed(2)} of the time without`,
);

const times = await rebuilds();
const [typical, first, slowest] = [median(times), times[0], Math.max(...times)].map(Math.round);
report(
  typical <= GOALS.rebuildMs,
  `rebuild under --watch: ${typical} ms (goal: at most ${GOALS.rebuildMs}); the first took ${first} and the slowest ${slowest}`,
);
