// The layers of docs/architecture.md. A folder imports only from the rows above its own.
import { readdirSync, readFileSync } from "node:fs";
import { isBuiltin } from "node:module";
import { dirname, join } from "pathe";
import { ts } from "ts-morph";
import { expect, test } from "vitest";
import { packageFile } from "../host/node/disk.js";

const LAYERS = [
  ["common/"],
  ["robot/"],
  ["compiler/bytecode/"],
  ["compiler/"],
  ["host/geometry/", "host/protocol/"],
  ["host/world/"],
  ["host/planning/", "host/link/", "host/vision/"],
  ["host/sim/", "host/navigator/", "host/lab/"],
  ["host/programs/"],
  ["host/setup/"],
  ["host/dashboard/"],
  ["host/node/", "host/browser/"],
  ["compiler/index.ts", "host/index.ts", "bin/"],
];
const WITH_NODE = ["host/node/", "compiler/index.ts", "host/index.ts", "bin/"];
const NODE_PACKAGES = ["serialport", "usb", "sharp", "commander", "cli-progress", "csv-parse/sync"];
const NODE_GLOBALS = /\b(Buffer\b|process\.\w|NodeJS\.|setImmediate\b|import\.meta\b)/;

const folderOf = (file) =>
  LAYERS.flat()
    .filter((folder) => file.startsWith(folder))
    .sort((a, b) => b.length - a.length)[0];
const rowOf = (file) => LAYERS.findIndex((row) => row.includes(folderOf(file)));

const sources = ["bin", "common", "compiler", "host", "robot"]
  .flatMap((top) => readdirSync(packageFile(top), { recursive: true }).map((name) => join(top, name)))
  .filter((file) => /\.tsx?$/.test(file));
const imports = sources.flatMap((file) =>
  ts.preProcessFile(readFileSync(packageFile(file), "utf8")).importedFiles.map(({ fileName: name }) => {
    const target = name.startsWith(".") ? join(dirname(file), name).replace(/\.js$/, ".ts") : undefined;
    return { file, name, target };
  }),
);
const breaking = (isBroken) => imports.filter(isBroken).map(({ file, name }) => `${file} imports ${name}`);

test("every source file is in a layer", () => {
  expect(sources.filter((file) => !folderOf(file))).toEqual([]);
});

test("a folder imports only from the rows above its own", () => {
  const isUpward = ({ file, target }) => folderOf(target) === folderOf(file) || rowOf(target) < rowOf(file);
  expect(breaking((it) => it.target && !isUpward(it))).toEqual([]);
});

test("only the commands, the Node adapters and the entry points import what needs Node", () => {
  const needsNode = (name) => isBuiltin(name) || NODE_PACKAGES.includes(name);
  expect(breaking(({ file, name }) => needsNode(name) && !WITH_NODE.includes(folderOf(file)))).toEqual([]);
});

test("only those use Node's globals", () => {
  const core = sources.filter((file) => !WITH_NODE.includes(folderOf(file)));
  const usesOne = (file) => NODE_GLOBALS.test(readFileSync(packageFile(file), "utf8"));
  expect(core.filter(usesOne)).toEqual([]);
});

test("ts-morph stops at the front end", () => {
  expect(breaking(({ file, name }) => name === "ts-morph" && !file.startsWith("compiler/frontend/"))).toEqual([]);
});

test("the host reaches the compiler proper only through its loaders", () => {
  const isOutsider = (file) => file.startsWith("host/") && !/^host\/(programs|node|browser)\//.test(file);
  expect(breaking(({ file, target }) => target && folderOf(target) === "compiler/" && isOutsider(file))).toEqual([]);
});
