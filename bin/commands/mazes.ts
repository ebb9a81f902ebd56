import type { Command } from "commander";
import { counted } from "../../common/counted.js";
import { UserError } from "../../common/user-error.js";
import { MAZE_NAMES, type Maze, readMaze } from "../../host/lab/mazes/maze.js";
import { DEFAULT_CAP, MAX_WALKERS, MazeRace, type Standing } from "../../host/lab/mazes/race.js";
import { RULES, WALKER_KINDS, type WalkerKind } from "../../host/lab/mazes/rules.js";
import { disk } from "../../host/node/disk.js";
import { fewestRoads } from "../../host/planning/planners.js";
import { example, jsonOption, parseSeed, type SharedFlags, someOf, wholeNumber } from "../options.js";
import { printResult } from "../output.js";
import { withProgress } from "../progress.js";
import { tableText } from "../table.js";

interface Flags extends SharedFlags {
  readonly kind?: readonly WalkerKind[];
  readonly walkers: number;
  readonly cap: number;
  readonly scatter?: boolean;
  readonly seed: number;
}

interface Outcome {
  readonly maze: string;
  /** The fewest steps from the start to the exit. */
  readonly shortest: number;
  readonly kinds: readonly Standing[];
}

const MAX_CAP = 1_000_000_000;
/** The steps of all walkers of a kind between two updates of the progress bar. */
const SLICE = 50_000_000;

export function define(command: Command): void {
  command
    .description("send walkers through mazes of cells, and count those that never get out")
    .argument("[maze...]", `${MAZE_NAMES.join(", ")}, or a lot file with a place named exit (default: those seven)`)
    .option("--kind <kind>", `${WALKER_KINDS.join(", ")} (repeatable; default: all)`, someOf(WALKER_KINDS))
    .option("--walkers <n>", "of each kind", wholeNumber(1, MAX_WALKERS), 1000)
    .option("--cap <steps>", "a walker that has not got out by then is left", wholeNumber(1, MAX_CAP), DEFAULT_CAP)
    .option("--scatter", "start each walker on a random cell")
    .option("--seed <n>", "for the random choices", parseSeed, 1)
    .addOption(jsonOption())
    .addHelpText("after", example("rcxc mazes rings open --walkers 100"))
    .action(run);
}

function shortestWay(maze: Maze): number {
  const roads = fewestRoads(maze, maze.start.crossing, maze.exit);
  if (roads !== undefined) return roads;
  throw new UserError(`${maze.name} has no way from ${maze.start.crossing} to its exit, ${maze.exit}. Open a wall.`);
}

async function run(names: readonly string[], flags: Flags): Promise<void> {
  const { kind: kinds = WALKER_KINDS, walkers, cap, seed, scatter = false } = flags;
  const mazes = (names.length > 0 ? names : MAZE_NAMES).map((name) => readMaze(disk, name));
  const shortest = mazes.map(shortestWay);
  const outcomes = await withProgress("Walking", "mazes", async (show) =>
    mazes.map((maze, index): Outcome => {
      const race = new MazeRace(maze, { kinds, walkers, seed, scatter });
      while (race.steps < cap) {
        race.advance(Math.min(cap - race.steps, Math.ceil(SLICE / walkers)));
        show(index + Number(race.steps === cap), mazes.length);
      }
      return { maze: maze.name, shortest: shortest[index], kinds: race.standings };
    }),
  );
  printResult(flags, { walkers, cap, seed, scatter, mazes: outcomes }, describe(outcomes, flags));
}

function describe(outcomes: readonly Outcome[], { walkers, cap, scatter }: Flags): string {
  const figure = (value: number | null): string => (value === null ? "-" : Math.round(value).toLocaleString("en"));
  const rows = outcomes.flatMap(({ maze, shortest, kinds }) =>
    kinds.map(({ kind, left, meanSteps, mostSteps }, index) => [
      index === 0 ? `${maze} (${shortest})` : "",
      kind,
      ...[left, meanSteps, mostSteps].map(figure),
    ]),
  );
  const from = scatter ? "from random cells" : "from the start";
  return [
    `${counted(walkers, "walker")} of each kind, ${from}, for up to ${figure(cap)} steps. Steps are of those that got out.`,
    tableText([["Maze (shortest way)", "Kind", "Left", "Mean steps", "Most steps"], ...rows], 2),
    outcomes[0].kinds.map(({ kind }) => `${kind}: ${RULES[kind].description}.`).join("\n"),
  ].join("\n\n");
}
