import { type Command, InvalidArgumentError, Option } from "commander";
import { UserError } from "../../common/user-error.js";
import { costsOf } from "../../host/planning/costs.js";
import type { Query } from "../../host/planning/planner.js";
import { PLANNER_NAMES, PLANNERS, type PlannerName } from "../../host/planning/planners.js";
import { lengthsOf, readScenario } from "../../host/planning/scenarios.js";
import { closuresOf } from "../../host/world/cars.js";
import { parseOrigin, roadName, roadOf } from "../../host/world/grid.js";
import { checkNoWall, checkOnCrossing, findCrossing, type Lot, lastCrossing, parseLot } from "../../host/world/lot.js";
import { obstructedRoads, withoutRoads } from "../../host/world/obstructed-roads.js";
import { MAX_SECONDS } from "../../host/world/schema/world.js";
import { example, jsonOption, repeated } from "../options.js";
import { printResult } from "../output.js";
import { describeLengths, describePlans, planWith } from "../plan-text.js";
import { addLotFlags, lotFileOf, type WorldFlags, worldOf } from "../world-flags.js";

interface Flags extends Omit<WorldFlags, "seed"> {
  readonly to?: string;
  readonly planner?: PlannerName | "all";
  /** In milliseconds, once parsed. */
  readonly at?: number;
  readonly scen?: string;
  readonly json?: boolean;
}

export function addPlan(rcxc: Command): void {
  const command = rcxc
    .command("plan")
    .description("show a route through a lot, by one planner or by all side by side; no robot moves")
    .argument("[lot]", "a lot file or a Moving AI .map, as with --world");
  const planners = new Option("--planner <name>", "(default: all, or astar with --scen)");
  const scenario = new Option("--scen <file>", "count the roads for each row of a Moving AI scenario");
  addLotFlags(command)
    .option(
      "--from <0,0,E>",
      "a crossing or a place; with no heading, the first turn is free (default: the robot's start)",
    )
    .option("--to <3,2>", "a crossing or a place (default: the north-east corner)")
    .option("--car <1,0:2,0>", "a car on that road, in place of the lot file's (repeatable)", repeated)
    .addOption(planners.choices([...PLANNER_NAMES, "all"]))
    .option("--at <seconds>", "when to set out, on the cars' schedule (default: 0)", msOfSeconds)
    .addOption(scenario.conflicts(["from", "to"]))
    .addOption(jsonOption())
    .addHelpText("after", example("rcxc plan --grid 4x3 --from 0,0,E --to 3,2 --car 2,0:3,0"))
    .action(run);
}

function msOfSeconds(text: string): number {
  if (/^\s*(\d+\.?\d*|\.\d+)\s*$/.test(text) && Number(text) <= MAX_SECONDS) return Math.round(1000 * Number(text));
  throw new InvalidArgumentError(`Use 0 to ${MAX_SECONDS} seconds, such as 12.5.`);
}

async function run(argument: string | undefined, flags: Flags): Promise<void> {
  const lotFile = lotFileOf(argument, flags);
  const lot = parseLot((await worldOf({ world: lotFile, grid: flags.grid, car: flags.car })) ?? {});
  if (flags.scen === undefined) planRoute(lot, flags);
  else planScenario(lot, flags.scen, flags);
}

function planRoute(lot: Lot, flags: Flags): void {
  const { planner = "all", at: startMs } = flags;
  const from = flags.from === undefined ? checkOnCrossing(lot) : parseOrigin(flags.from, lot.grid, lot.places);
  checkNoWall(lot, from.crossing);
  const to = flags.to === undefined ? lastCrossing(lot) : findCrossing(flags.to, lot);
  const closures = closuresOf(lot.grid, lot.cars);
  const numbers = obstructedRoads(lot);
  const obstructed = numbers.map((number) => roadOf(lot.grid, number));
  const query: Query = { network: withoutRoads(lot, numbers), from, to, costs: costsOf(lot), closures, startMs };
  const plans = (planner === "all" ? PLANNER_NAMES : [planner]).map((name) => planWith(name, query));
  const error = plans.some(({ route }) => route) ? undefined : explainNoWay(query, lot);
  const names = obstructed.length > 0 ? obstructed.map(roadName) : undefined;
  const result = { from: from.crossing, to, obstructed: names, plans, error };
  printResult(flags, result, describePlans(plans, query, obstructed));
  if (error === undefined) return;
  console.error(error);
  process.exitCode = 1;
}

function explainNoWay(query: Query, lot: Lot): string {
  const noWay = `There is no way from ${query.from.crossing} to ${query.to}`;
  if (PLANNERS.timed.plan(query).route) return `${noWay} until a car leaves. Use --planner timed, which can wait.`;
  if (PLANNERS.astar.plan({ ...query, closures: undefined }).route)
    return `${noWay}: cars block every route, and leave no gap. Move one, or choose another goal.`;
  if (PLANNERS.astar.plan({ ...query, network: lot, closures: undefined }).route)
    return `${noWay}: walls or obstacles leave the robot no room on any route. Move one, or choose another goal.`;
  return `${noWay}, even with no cars. Check the lot's walls, and its missing and one-way roads.`;
}

function planScenario(lot: Lot, file: string, flags: Flags): void {
  const { planner = "astar", at: atMs = 0 } = flags;
  if (planner === "all") throw new UserError("--scen takes one planner. Name one, or leave out --planner for astar.");
  const closures = closuresOf(lot.grid, lot.cars);
  const network = withoutRoads(lot, obstructedRoads(lot));
  const lengths = lengthsOf(readScenario(file, lot), PLANNERS[planner], { network, closures, atMs });
  printResult(flags, { lengths }, describeLengths(planner, lengths));
}
