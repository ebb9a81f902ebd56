import { type Command, Option } from "commander";
import { UserError } from "../../common/user-error.js";
import { PATIENCE_SECONDS } from "../../host/navigator/patience.js";
import { RideQueue } from "../../host/navigator/rides.js";
import type { Trip } from "../../host/navigator/trip.js";
import { MAX_RUNS } from "../../host/node/workers/repeat.js";
import { PLANNER_NAMES, type PlannerName } from "../../host/planning/planners.js";
import { checkGuided } from "../../host/setup/check-guided.js";
import { loggedWorld } from "../../host/sim/records/log-lines.js";
import { withArrivals } from "../../host/world/arrivals.js";
import { findCrossing, lastCrossing, parseLot } from "../../host/world/lot.js";
import { MAX_SECONDS, type World } from "../../host/world/schema/world.js";
import { buildAgvs, type GuidedRig, simulatedRig, withRealRobots } from "../agv-rig.js";
import { printerFor, withEventLog } from "../event-log.js";
import { navigateRuns } from "../navigate-runs.js";
import { type DrivenTrip, driveTrip, reportTrip } from "../navigate-trip.js";
import { addReportFlags, debugOption, example, repeated, slotOption, targetOption, wholeNumber } from "../options.js";
import { parseRideText } from "../ride-input.js";
import { checkRunFiles, RunFiles } from "../run-files.js";
import { describeTrip } from "../trip-text.js";
import { addWorldFlags, checkStartForEach, lotFileOf, type WorldFlags, worldOf } from "../world-flags.js";

const STANDARD_INPUT = "-";

interface Flags extends WorldFlags {
  readonly to?: string;
  readonly ride?: readonly string[];
  readonly planner: PlannerName;
  readonly patience: number;
  readonly camera: boolean;
  readonly program?: string;
  readonly runs?: number;
}

export function define(command: Command): void {
  command
    .description("guide one AGV or several across a lot: in simulation, or for real with --port")
    .argument("[lot]", "a lot file, as with --world");
  addWorldFlags(command)
    .option(
      "--to <3,2>",
      "the first robot's goal, a crossing or a place (default: the lot's rides, or the north-east corner)",
    )
    .option("--ride <from:to>", "a ride to serve first (repeatable); - takes them from standard input", repeated)
    .addOption(
      new Option("--planner <name>", "the timed ones and field forecast").choices(PLANNER_NAMES).default("timed"),
    )
    .option(
      "--patience <seconds>",
      "how long a goal may stay walled off",
      wholeNumber(0, MAX_SECONDS),
      PATIENCE_SECONDS,
    )
    .option("--no-camera", "drive by the bumper alone")
    .option("--program <file>", "your own copy of agv.ts, or its .rcx image, for every robot (default: the lot file's)")
    .option("--port <port>", "guide the bricks at this tower; RCX_PORT is not used, so only this moves a real robot")
    .addOption(
      new Option("--runs <n>", "simulate that many shifts, each with the next seed, on every core, and sum up")
        .argParser(wholeNumber(1, MAX_RUNS))
        .conflicts(["port", "ui"]),
    )
    .addOption(slotOption())
    .addOption(targetOption().conflicts("port"))
    .addOption(debugOption());
  addReportFlags(command)
    .addHelpText(
      "after",
      example("rcxc navigate --grid 4x3 --from 0,0,E --to 3,2 --car 2,0:3,0\n  rcxc navigate lot.yaml --runs 100"),
    )
    .action(run);
}

/** For each error that has ended the command, how many robots its world has. */
const robotCounts = new WeakMap<object, number>();

/** The JSON of a trip that never began. The flags may not even have parsed, and then no robot is known. */
export function failedTrip(
  args: readonly string[],
  reason: string,
  error: unknown,
): Trip & { readonly simulated: boolean } {
  const length = (error instanceof Error && robotCounts.get(error)) || 0;
  return {
    simulated: !args.some((arg) => /^--port(=|$)/.test(arg)),
    arrived: false,
    reason,
    route: [],
    seconds: 0,
    bumps: 0,
    robots: Array.from({ length }, () => ({ route: [], bumps: 0 })),
  };
}

/** With only the rides, the cameras and the programs that this run uses. */
function narrowed(world: World, flags: Flags): World {
  const { program } = flags;
  const flagged = (flags.ride ?? []).filter((text) => text !== STANDARD_INPUT).map(parseRideText);
  return {
    ...world,
    ...((flagged.length > 0 || flags.to !== undefined) && { rides: flagged, randomRides: undefined }),
    ...(program !== undefined && {
      robots: (world.robots ?? [{}]).map((it) => ({ ...it, program, controller: undefined })),
    }),
    cameras: flags.camera ? world.cameras : [],
  };
}

async function run(argument: string | undefined, flags: Flags): Promise<void> {
  const lotFile = lotFileOf(argument, flags);
  const world = (await worldOf({ ...flags, world: lotFile })) ?? {};
  try {
    await navigate(world, lotFile, flags);
  } catch (error) {
    if (error instanceof Error) robotCounts.set(error, world.robots?.length ?? 1);
    throw error;
  }
}

async function navigate(wholeWorld: World, lotFile: string | undefined, flags: Flags): Promise<void> {
  const { port, slot, planner, patience, runs, seed = 1 } = flags;
  checkRunFiles(flags);
  const simulated = port === undefined;
  const say = printerFor(flags);
  const world = narrowed(wholeWorld, flags);
  const everySeedsLot = parseLot(world);
  const lot = withArrivals(everySeedsLot, seed);
  checkStartForEach(flags.from, lot.robots.length);
  const rides = flags.ride?.includes(STANDARD_INPUT) ? new RideQueue(lot, { pausesWhenEmpty: simulated }) : undefined;
  if (rides && flags.ui) throw new UserError("With --ui, rides are added in the page. Leave out --ride -.");
  if (rides && runs) throw new UserError("Typed rides serve only one shift. Leave out --ride - or --runs.");
  const to = flags.to ?? (rides || lot.rides.length > 0 ? undefined : `${lastCrossing(lot)}`);
  const goal = to === undefined ? undefined : findCrossing(to, lot);
  checkGuided(lot, goal);

  const real = `Guiding the ${lot.robots.length > 1 ? "robots" : "robot"} at ${port}.`;
  say(simulated ? "This is a simulation: no real robot moves. Add --port to drive one." : real);
  say(describeTrip(lot, goal));
  if (!simulated && flags.car)
    console.error("warning: --car only places simulated cars, so it is ignored with --port.");
  if (!simulated && flags.program && lot.robots.length > 1)
    console.error("warning: a fleet runs the numbered programs that its bricks hold, so --program is ignored.");

  const ownFiles = lot.robots.map(({ program }) => program);
  const inputs = [lotFile, ...ownFiles, ...(world.cameras ?? []).flatMap((it) => [it.source, it.reference])];
  const usedSeed = simulated || world.randomRides ? seed : undefined;
  const header = { command: "navigate", simulated, planner, seed: usedSeed, runs, world: loggedWorld(world), goal };
  const options = { to, planner, patience, slot };
  if (flags.ui) {
    const { navigateInDashboard } = await import("../dashboard.js");
    const trips = { ...options, rides: lot.rides.map(({ ride }) => ride), usesCameras: flags.camera };
    return withEventLog(flags, header, inputs, (log) =>
      navigateInDashboard({ world: wholeWorld, lotFile, program: ownFiles[0] }, flags, trips, log),
    );
  }

  const files = new RunFiles(flags, inputs, lot, simulated ? seed : undefined);
  const plan = simulated ? { ...options, ...(await buildAgvs(everySeedsLot, flags, say)) } : undefined;
  if (plan && runs) return withEventLog(flags, header, inputs, (log) => navigateRuns(plan, runs, flags, log));
  const job = { lot, goal, options: { ...options, rides }, files, flags };
  const drive = (rig: GuidedRig): Promise<DrivenTrip> =>
    withEventLog(flags, header, inputs, (log) => driveTrip(job, rig, log));
  reportTrip(job, await (plan ? drive(await simulatedRig(plan, seed)) : withRealRobots(lot, flags, drive)));
}
