// `npm run bench` runs every benchmark, and `npm run bench -- compiler` only those that are named.
// `commands:save` names one part of a benchmark that has several.
import { cpus } from "node:os";
import { report } from "./report.js";

const BENCHMARKS = {
  compiler: () => import("./compiler.js"),
  pid: () => import("./pid.js"),
  fork: () => import("./fork.js"),
  build: () => import("./build-time.js"),
  refusals: () => import("./refusals.js"),
  download: () => import("./download.js"),
  commands: async (part) => (await import("./commands.js")).measure(part),
  studio: () => import("./studio.js"),
  planners: () => import("./planners.js"),
  warehouse: () => import("./warehouse.js"),
  trips: () => import("./trips.js"),
  floors: () => import("./floors.js"),
  camera: () => import("./camera.js"),
  traffic: () => import("./traffic.js"),
  fleet: async (part) => (await import("./fleet.js")).measure(part),
  crowd: () => import("./crowd.js"),
  talk: () => import("./talk.js"),
  "line-maze": () => import("./line-maze.js"),
  avoid: () => import("./avoid.js"),
};

const names = Object.keys(BENCHMARKS);
const chosen = process.argv.length > 2 ? process.argv.slice(2) : names;
const unknown = chosen.find((name) => !names.includes(name.split(":")[0]));
if (unknown !== undefined) {
  console.error(`There is no benchmark "${unknown}". Use ${names.join(", ")}, or no name for all.`);
  process.exit(1);
}

console.log(`Node ${process.version}, one core of ${cpus()[0]?.model}`);
for (const name of chosen) {
  console.log(`\n== ${name}`);
  const [benchmark, part] = name.split(":");
  await BENCHMARKS[benchmark](part).catch((error) => report(false, `the benchmark broke off: ${error.stack}`));
}
