// What a new project starts with, in a folder or in the studio.
import { decodeText } from "../../common/decode-text.js";
import type { Files } from "../../common/files.js";

/** Texts, by their paths. */
export type Template = Record<string, string>;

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

const FIRST_PROGRAM = `import { motor, sleep } from "rcxc/robot";

const wheels = motor("A", "C");

wheels.forward();
sleep(1000);
wheels.brake();
`;

const FIRST_WORLD = `# Lengths are in millimetres. The robot starts at 0,0, facing east.
version: 1
seconds: 30
tape:
  - { points: [[300, -300], [300, 300]] }
robots:
  - { model: kit, program: main.ts, at: [0, 0, 0] }
`;

/** The paths of what one of the package's folders holds. */
export function packagedPaths(files: Files, folder: string): string[] {
  return files.list(files.packageFile(folder)).map((name) => `${folder}/${name}`);
}

export function copiesOf(files: Files, paths: readonly string[]): Template {
  return Object.fromEntries(paths.map((path) => [path, decodeText(files.read(files.packageFile(path)))]));
}

/** The AGV with its modules, and a lot. */
export function lotTemplate(files: Files): Template {
  const copies = Object.entries(copiesOf(files, ["robot/agv.ts", ...packagedPaths(files, "robot/agv")]));
  return { ...Object.fromEntries(copies.map(([path, text]) => [path.replace("robot/", ""), text])), "lot.yaml": LOT };
}

/** The lessons' programs and worlds. */
export function lessonsTemplate(files: Files): Template {
  const paths = packagedPaths(files, "lessons").filter((path) => /\.(ts|yaml)$/.test(path));
  return copiesOf(files, paths);
}

export function smallTemplate(): Template {
  return { "main.ts": FIRST_PROGRAM, "main.yaml": FIRST_WORLD };
}
