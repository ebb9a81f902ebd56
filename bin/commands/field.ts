import type { Command } from "commander";
import { counted } from "../../common/counted.js";
import { UserError } from "../../common/user-error.js";
import { checkCells } from "../../host/lab/cells.js";
import { type Arena, RANDOM_GRID } from "../../host/lab/field/arena.js";
import { type Comparison, compare } from "../../host/lab/field/comparison.js";
import { PENS, pictureOf } from "../../host/lab/field/picture.js";
import { type FieldSetup, PILOT_NAMES, type PilotName, roomForMovers, runOnce } from "../../host/lab/field/run.js";
import { disk } from "../../host/node/disk.js";
import { OutputFile } from "../../host/node/output-file.js";
import { DRAWING } from "../../host/node/output-kinds.js";
import { encodePng } from "../../host/node/pictures.js";
import { parseOrigin } from "../../host/world/grid.js";
import { checkNoWall, checkOnCrossing, findCrossing, lastCrossing } from "../../host/world/lot.js";
import { readLot } from "../../host/world/world-file.js";
import { example, jsonOption, parseSeed, type SharedFlags, someOf, wholeNumber } from "../options.js";
import { printResult } from "../output.js";
import { withProgress } from "../progress.js";
import { tableText } from "../table.js";

interface Flags extends SharedFlags {
  readonly from?: string;
  readonly to?: string;
  readonly planner?: readonly PilotName[];
  readonly runs: number;
  readonly movers: number;
  readonly cap: number;
  readonly seed: number;
  readonly output?: string;
}

/** Two of the pilots search the whole map at every step. */
const MAX_SIDE = 256;

export function define(command: Command): void {
  command
    .description("compare the potential field with A* and the timed planner, among obstacles that move")
    .argument("[lot]", "a lot file or a Moving AI .map, whose crossings are the cells (default: a random map each run)")
    .option("--from <0,0>", "a cell or a place of that lot (default: the first robot's start)")
    .option("--to <3,2>", "the same (default: the north-east corner)")
    .option("--planner <name>", `${PILOT_NAMES.join(", ")} (repeatable; default: all)`, someOf(PILOT_NAMES))
    .option("--runs <n>", "each with the next seed", wholeNumber(1, 100_000), 500)
    .option("--movers <n>", "the obstacles that move", wholeNumber(0, 1000), 30)
    .option("--cap <steps>", "a robot that has not arrived by then is late", wholeNumber(1, 10_000), 1000)
    .option("--seed <n>", "of the first run", parseSeed, 1)
    .option("-o, --output <file.png>", "draw the first run")
    .addOption(jsonOption())
    .addHelpText("after", example("rcxc field --runs 1 --seed 7 -o run.png"))
    .action(run);
}

function arenaIn(file: string, flags: Flags): Arena {
  const lot = checkCells(readLot(disk, file), file);
  const { columns, rows } = lot.grid;
  if (Math.max(columns, rows) > MAX_SIDE)
    throw new UserError(`${file} is ${columns}x${rows}. Use a map of at most ${MAX_SIDE} cells each way.`);
  const start = flags.from === undefined ? checkOnCrossing(lot) : parseOrigin(flags.from, lot.grid, lot.places);
  const to = flags.to === undefined ? lastCrossing(lot) : findCrossing(flags.to, lot);
  const arena: Arena = { network: lot, from: checkNoWall(lot, start.crossing), to };
  const room = roomForMovers(arena).length;
  if (flags.movers <= room) return arena;
  throw new UserError(`${file} has no room for ${counted(flags.movers, "mover")}. Use --movers ${room} or fewer.`);
}

async function run(file: string | undefined, flags: Flags): Promise<void> {
  const { planner: names = PILOT_NAMES, runs, movers, cap, seed, output } = flags;
  if (file === undefined && (flags.from ?? flags.to) !== undefined)
    throw new UserError("A random map has its own start and goal. Name a lot file, or leave out --from and --to.");
  const setup: FieldSetup = { arena: file === undefined ? undefined : arenaIn(file, flags), movers, cap };
  if (output !== undefined) {
    const picture = new OutputFile(output, DRAWING, "-o", [file]);
    picture.save(await encodePng(pictureOf(names.map((name) => [name, runOnce(name, setup, seed)]))));
    console.error(`Drew ${output}: ${names.map((name) => `${name} is ${PENS[name].name}`).join(", ")}.`);
  }
  const seeds = Array.from({ length: runs }, (_, index) => seed + index);
  const comparison = await withProgress("Driving", "runs", async (show) =>
    compare(names, setup, seeds, (done) => show(done, runs)),
  );
  const where = file ?? `random ${RANDOM_GRID.columns}x${RANDOM_GRID.rows} maps`;
  const heading = `${counted(runs, "run")} on ${where}, with ${counted(movers, "mover")}, for up to ${counted(cap, "step")}.`;
  printResult(flags, { runs, movers, cap, seed, ...comparison }, `${heading}\n\n${describe(comparison)}`);
}

function describe({ common, planners }: Comparison): string {
  const rows = planners.map((it) => [
    ...[it.planner, it.arrived, it.untouched, it.stuck, it.late, it.collisions],
    ...[it.meanLength, it.meanSteps].map((mean) => mean?.toFixed(1) ?? "-"),
  ]);
  const table = tableText([
    ["Planner", "Arrived", "Untouched", "Stuck", "Late", "Collisions", "Length", "Steps"],
    ...rows,
  ]);
  return `${table}\n\nLength and steps are means over the ${counted(common, "run")} in which all arrived. Only field moves diagonally.`;
}
