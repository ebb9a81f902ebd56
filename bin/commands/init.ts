import { mkdirSync } from "node:fs";
import { dirname, join } from "node:path";
import type { Command } from "commander";
import { causeOf, systemCode, UserError } from "../../common/user-error.js";
import {
  hasStandaloneAgv,
  labFiles,
  lacksPlugin,
  lessonFiles,
  linkPackage,
  starterFiles,
} from "../../host/node/starter.js";
import { writeUnlessThere } from "../../host/node/write-atomically.js";
import { example, jsonOption } from "../options.js";
import { printResult, quoted } from "../output.js";

export function define(command: Command): void {
  command
    .description("make a starter project, with an AGV to edit and a lot; files that are there already are kept")
    .argument("[folder]", "where to make it", ".")
    .option("--lessons", "add lessons for the standard kit's robot, in lessons/")
    .option("--lab", "add the experiments, in worlds/ and robot/")
    .addOption(jsonOption())
    .addHelpText("after", example("rcxc init shuttle"))
    .action(init);
}

function makeFolder(path: string): void {
  try {
    mkdirSync(path, { recursive: true });
  } catch (error) {
    throw systemCode(error) === "EEXIST" ? new Error(`it needs the folder ${path}, and a file has that name`) : error;
  }
}

interface Flags {
  readonly json?: boolean;
  readonly lab?: boolean;
  readonly lessons?: boolean;
}

function init(folder: string, flags: Flags): void {
  const created: string[] = [];
  const kept: string[] = [];
  try {
    const files = { ...starterFiles(folder), ...(flags.lessons && lessonFiles()), ...(flags.lab && labFiles()) };
    for (const [name, text] of Object.entries(files)) {
      makeFolder(dirname(join(folder, name)));
      (writeUnlessThere(join(folder, name), text) ? created : kept).push(name);
    }
  } catch (error) {
    throw new UserError(`Cannot make a project in ${folder}: ${causeOf(error)}. Choose another folder.`);
  }
  if (!linkPackage(folder))
    console.error('warning: rcxc could not be linked there. Run "npm install" for an editor to find its types.');
  const listed = (names: readonly string[]): string =>
    [...new Set(names.map((name) => name.replace(/^(.*?\/).*/, "files in $1")))].join(", ");
  const lines = [
    ...(created.length > 0 ? [`Made ${listed(created)}.`] : []),
    ...(kept.length > 0 ? [`Kept your ${listed(kept)}.`] : []),
    ...(hasStandaloneAgv(folder) ? [`For the present AGV and its modules, run "rcxc init" on a new folder.`] : []),
    ...(lacksPlugin(folder)
      ? [`For rcxc's errors in your editor, remove tsconfig.json and run "rcxc init" again.`]
      : []),
    "Next:",
    ...(folder === "." ? [] : [`  cd ${quoted(folder)}`]),
    ...(flags.lessons ? ["  rcxc sim lessons/1-motor.yaml --ui # shows the first lesson"] : []),
    "  rcxc navigate lot.yaml    # drives agv.ts across the lot, in simulation",
    ...(flags.lab ? ["  rcxc sim worlds/maze.yaml # solves a line maze; add --ui to watch"] : []),
    "  rcxc doctor               # checks a real tower and brick",
    "  npm install               # gets the TypeScript that shows rcxc's errors in an editor",
  ];
  printResult(flags, { folder, created, kept }, lines.join("\n"));
}
