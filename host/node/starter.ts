// What `rcxc init` puts in a new project.

import { existsSync, mkdirSync, readFileSync, statSync, symlinkSync } from "node:fs";
import { basename, dirname, extname, join, resolve } from "node:path";
import { decodeText } from "../../common/decode-text.js";
import { copiesOf, lessonsTemplate, lotTemplate, packagedPaths } from "../setup/templates.js";
import { disk, packageFile } from "./disk.js";

/** Robot programs are checked as the compiler checks them, against its own library. */
const TSCONFIG = {
  compilerOptions: {
    target: "es2022",
    noLib: true,
    types: ["rcxc/robot/lib"],
    plugins: [{ name: "rcxc", target: "rcx2" }],
    module: "preserve",
    moduleResolution: "bundler",
    moduleDetection: "force",
    allowImportingTsExtensions: true,
    resolveJsonModule: true,
    strict: true,
    skipLibCheck: true,
    noEmit: true,
  },
  exclude: ["node_modules", "host", "worlds"],
};

/** An editor takes the nearest tsconfig.json, so each folder of host code has one. */
const HOST_TSCONFIG = {
  extends: "../tsconfig.json",
  // "*" finds Node's types once they are installed, and is no error until then.
  compilerOptions: { target: "es2023", noLib: false, lib: ["es2023"], types: ["*"] },
  // With `files`, a folder that holds no code yet is no error either.
  files: [],
  include: ["."],
  exclude: [],
};

/** tsserver looks for plugins beside itself, so VS Code must run the project's own. Each setting has had two names. */
const VS_CODE_SETTINGS = {
  "js/ts.tsdk.path": "node_modules/typescript/lib",
  "js/ts.tsdk.promptToUseWorkspaceVersion": true,
  "typescript.tsdk": "node_modules/typescript/lib",
  "typescript.enablePromptUseWorkspaceTsdk": true,
};

const asJson = (value: object): string => `${JSON.stringify(value, undefined, 2)}\n`;

/** Whether the folder has an `agv.ts` that imports nothing from `agv/`, and so has no use for the modules. */
export function hasStandaloneAgv(folder: string): boolean {
  const path = join(folder, "agv.ts");
  return existsSync(path) && !(statSync(path).isFile() && /["']\.\/agv\//.test(decodeText(readFileSync(path))));
}

/** Whether the folder's tsconfig.json leaves rcxc's errors out of the editor. */
export function lacksPlugin(folder: string): boolean {
  const path = join(folder, "tsconfig.json");
  return !(statSync(path, { throwIfNoEntry: false })?.isFile() && decodeText(readFileSync(path)).includes('"rcxc"'));
}

const within = (folder: string): string[] => packagedPaths(disk, folder);

/** By path. */
export function starterFiles(folder: string): Record<string, string> {
  const name = basename(resolve(folder))
    .toLowerCase()
    .replace(/[^a-z\d]+/g, "-")
    .replace(/^-|-$/g, "");
  const isStandalone = hasStandaloneAgv(folder);
  const lot = Object.entries(lotTemplate(disk)).filter(([path]) => !(isStandalone && path.startsWith("agv/")));
  return {
    "package.json": asJson({
      // A project that had the package's own name would import itself.
      name: name === "" || name === "rcxc" ? "robot" : name,
      private: true,
      type: "module",
      dependencies: { rcxc: `file:${packageFile()}` },
      // TypeScript 7 loads no plugins.
      devDependencies: { "@types/node": "^20.19.0", typescript: "^6.0.3" },
    }),
    "tsconfig.json": asJson(TSCONFIG),
    "host/tsconfig.json": asJson(HOST_TSCONFIG),
    ".vscode/settings.json": asJson(VS_CODE_SETTINGS),
    ...Object.fromEntries(lot),
  };
}

/** The experiments, by their paths, which refer to each other. */
export function labFiles(): Record<string, string> {
  const paths = [
    ...[...within("worlds"), ...within("worlds/mazes")].filter((path) => extname(path) !== ""),
    ...within("robot").filter((path) => /^robot\/(avoid|consensus|maze)/.test(path)),
  ];
  return {
    ...copiesOf(disk, paths),
    "worlds/tsconfig.json": asJson(HOST_TSCONFIG),
  };
}

/** The lessons' programs and worlds, by their paths. */
export function lessonFiles(): Record<string, string> {
  return lessonsTemplate(disk);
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
