// What `rcxc init` puts in a new project.

import { existsSync, mkdirSync, readdirSync, readFileSync, statSync, symlinkSync } from "node:fs";
import { basename, dirname, extname, join, resolve } from "node:path";
import { decodeText } from "../../common/decode-text.js";
import { packageFile } from "./disk.js";

const LOT = `# Lengths are in millimetres. A crossing is column,row, with 0,0 in the south-west.
version: 1
grid: { columns: 4, rows: 3, spacing: 500 }
places: { gate: "0,0", terminal: "3,2" }
robots:
  - program: agv.ts
    start: "0,0,E" # facing N, E, S or W
    body: { track: 110 } # between the wheels
# These exist only in simulation.
cars:
  - road: "2,0:3,0"
# With a camera the robot need not bump into them. "rcxc camera" sets up a real one.
# cameras:
#   - source: sim
`;

const TSCONFIG = {
  compilerOptions: {
    target: "es2023",
    lib: ["es2023"],
    module: "preserve",
    moduleResolution: "bundler",
    moduleDetection: "force",
    allowImportingTsExtensions: true,
    resolveJsonModule: true,
    types: [],
    strict: true,
    skipLibCheck: true,
    noEmit: true,
  },
};

const asJson = (value: object): string => `${JSON.stringify(value, undefined, 2)}\n`;

/** Whether the folder has an `agv.ts` that imports nothing from `agv/`, and so has no use for the modules. */
export function hasStandaloneAgv(folder: string): boolean {
  const path = join(folder, "agv.ts");
  return existsSync(path) && !(statSync(path).isFile() && /["']\.\/agv\//.test(decodeText(readFileSync(path))));
}

/** The paths of what one of the package's folders holds. */
const within = (folder: string): string[] => readdirSync(packageFile(folder)).map((name) => `${folder}/${name}`);
const copyOf = (path: string): string => readFileSync(packageFile(path), "utf8");

/** By path. */
export function starterFiles(folder: string): Record<string, string> {
  const name = basename(resolve(folder))
    .toLowerCase()
    .replace(/[^a-z\d]+/g, "-")
    .replace(/^-|-$/g, "");
  const modules = hasStandaloneAgv(folder) ? [] : within("robot/agv");
  return {
    "package.json": asJson({
      // A project that had the package's own name would import itself.
      name: name === "" || name === "rcxc" ? "robot" : name,
      private: true,
      type: "module",
      dependencies: { rcxc: `file:${packageFile()}` },
    }),
    "tsconfig.json": asJson(TSCONFIG),
    "agv.ts": copyOf("robot/agv.ts"),
    ...Object.fromEntries(modules.map((path) => [`agv/${basename(path)}`, copyOf(path)])),
    "lot.yaml": LOT,
  };
}

/** The experiments, by their paths, which refer to each other. */
export function labFiles(): Record<string, string> {
  const paths = [
    ...[...within("worlds"), ...within("worlds/mazes")].filter((path) => extname(path) !== ""),
    ...within("robot").filter((path) => /^robot\/(avoid|consensus|maze)/.test(path)),
  ];
  return Object.fromEntries(paths.map((path) => [path, copyOf(path)]));
}

/** Makes the link that `npm install` would, unless an rcxc is within reach already. False if it cannot. */
export function linkPackage(folder: string): boolean {
  for (let at = resolve(folder); ; at = dirname(at)) {
    if (existsSync(join(at, "node_modules", "rcxc"))) return true;
    if (at === dirname(at)) break;
  }
  try {
    mkdirSync(join(folder, "node_modules"), { recursive: true });
    symlinkSync(packageFile(), join(folder, "node_modules", "rcxc"), "junction");
    return true;
  } catch {
    return false;
  }
}
