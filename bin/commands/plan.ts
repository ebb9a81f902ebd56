import { type Command, InvalidArgumentError, Option } from "commander";
import { UserError } from "../../common/user-error.js";
import { disk } from "../../host/node/disk.js";
import { type PlanOptions, planInLot } from "../../host/planning/plan-route.js";
import { PLANNER_NAMES, PLANNERS } from "../../host/planning/planners.js";
import { lengthsOf, readScenario } from "../../host/planning/scenarios.js";
import { closuresOf } from "../../host/world/cars.js";
import { type Lot, parseLot } from "../../host/world/lot.js";
import { obstructedRoads, withoutRoads } from "../../host/world/obstructed-roads.js";
import { MAX_SECONDS } from "../../host/world/schema/world.js";
import { printerFor } from "../event-log.js";
import { example, jsonOption, repeated } from "../options.js";
import { fail, printResult } from "../output.js";
import { describeLengths, describePlans } from "../plan-text.js";
import { addLotFlags, lotFileOf, type WorldFlags, worldOf } from "../world-flags.js";

interface Flags extends Omit<WorldFlags, "from">, PlanOptions {
  readonly scen?: string;
}

export function define(command: Command): void {
  command
    .description("show a route through a lot, by one planner or by all side by side; no robot moves")
    .argument("[lot]", "a lot file or a Moving AI .map, as with --world");
  const planners = new Option("--planner <name>", "(default: all, or astar with --scen)");
  const scenario = new Option("--scen <file>", "count the roads for each row of a Moving AI scenario");
  addLotFlags(command)
    .option(
      "--from <0,0,E>",
      "a crossing or a place; with no heading, the first turn is free (default: the first robot's start)",
    )
    .option("--to <3,2>", "a crossing or a place (default: the north-east corner)")
    .option("--car <1,0:2,0>", "a car on that road, in place of the lot file's (repeatable)", repeated)
    .addOption(planners.choices([...PLANNER_NAMES, "all"]))
    .option("--at <seconds>", "when to set out, on the cars' schedule (default: 0)", parseSeconds)
    .addOption(scenario.conflicts(["from", "to"]))
    .addOption(jsonOption())
    .addHelpText("after", example("rcxc plan --grid 4x3 --from 0,0,E --to 3,2 --car 2,0:3,0"))
    .action(run);
}

function parseSeconds(text: string): number {
  if (/^\s*(\d+\.?\d*|\.\d+)\s*$/.test(text) && Number(text) <= MAX_SECONDS) return Number(text);
  throw new InvalidArgumentError(`Use 0 to ${MAX_SECONDS} seconds, such as 12.5.`);
}

async function run(argument: string | undefined, flags: Flags): Promise<void> {
  const lotFile = lotFileOf(argument, { world: flags.world });
  const lot = parseLot((await worldOf({ world: lotFile, grid: flags.grid, car: flags.car })) ?? {});
  const say = printerFor(flags);
  if (lot.robots.length > 1)
    say(`This plans for robot 1 of ${lot.robots.length}, as if it were alone. rcxc navigate guides them all.`);
  if (lot.arrivals?.cars) say("The lot's random cars are left out.");
  if (flags.scen !== undefined) return planScenario(lot, flags.scen, flags);
  const planning = planInLot(lot, flags);
  printResult(flags, planning.result, describePlans(planning));
  if (planning.result.error !== undefined) fail(planning.result.error);
}

function planScenario(lot: Lot, file: string, flags: Flags): void {
  const { planner = "astar", at = 0 } = flags;
  const atMs = Math.round(1000 * at);
  if (planner === "all") throw new UserError("--scen takes one planner. Name one, or leave out --planner for astar.");
  const closures = closuresOf(lot.grid, lot.cars);
  const network = withoutRoads(lot, obstructedRoads(lot));
  const lengths = lengthsOf(readScenario(disk, file, lot), PLANNERS[planner], { network, closures, atMs });
  printResult(flags, { lengths }, describeLengths(planner, lengths));
}
