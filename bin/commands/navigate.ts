import { type Command, Option } from "commander";
import { counted } from "../../common/counted.js";
import { UserError } from "../../common/user-error.js";
import type { Program } from "../../compiler/bytecode/program.js";
import { describeEvent } from "../../host/navigator/dialogue.js";
import type { TripEvent } from "../../host/navigator/events.js";
import { guideTrip } from "../../host/navigator/navigate.js";
import { PATIENCE_SECONDS } from "../../host/navigator/patience.js";
import { RideQueue } from "../../host/navigator/rides.js";
import { drawRoute, legendOf } from "../../host/navigator/route-map.js";
import type { Tracker } from "../../host/navigator/tracker.js";
import { describeArrival, reportOf, type Trip } from "../../host/navigator/trip.js";
import { PLANNER_NAMES, type PlannerName } from "../../host/planning/planners.js";
import type { Rig } from "../../host/setup/rig.js";
import { sampleTrip } from "../../host/setup/sample-trip.js";
import { loggedWorld, poseLines } from "../../host/sim/records/log-lines.js";
import type { Run } from "../../host/sim/runs/run.js";
import { isClosedAt } from "../../host/world/closures.js";
import { type Crossing, HEADING_NAMES, type Road } from "../../host/world/grid.js";
import { checkOnCrossing, findCrossing, type Lot, lastCrossing, parseLot, withOneRobot } from "../../host/world/lot.js";
import { MAX_SECONDS, type World } from "../../host/world/schema/world.js";
import { withRealRig, withSimulatedRig } from "../agv-rig.js";
import { printerFor, tripLog, withEventLog } from "../event-log.js";
import { interruptSignal } from "../interrupt.js";
import { addReportFlags, debugOption, example, repeated, slotOption, targetOption, wholeNumber } from "../options.js";
import { fail, printJson } from "../output.js";
import { parseRideText, readRides } from "../ride-input.js";
import { checkRunFiles, RunFiles } from "../run-files.js";
import { addWorldFlags, lotFileOf, type WorldFlags, worldOf } from "../world-flags.js";

const STANDARD_INPUT = "-";

interface Flags extends WorldFlags {
  readonly to?: string;
  readonly ride?: readonly string[];
  readonly planner: PlannerName;
  readonly patience: number;
  readonly camera: boolean;
  readonly program?: string;
}

export function define(command: Command): void {
  command
    .description("guide the AGV across a lot: in simulation, or for real with --port")
    .argument("[lot]", "a lot file, as with --world");
  addWorldFlags(command)
    .option("--to <3,2>", "the goal, a crossing or a place (default: the lot's rides, or the north-east corner)")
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
    .option("--program <file>", "your own copy of agv.ts, or its .rcx image (default: the lot file's)")
    .option("--port <port>", "guide the brick at this tower; RCX_PORT is not used, so only this moves a real robot")
    .addOption(slotOption())
    .addOption(targetOption().conflicts("port"))
    .addOption(debugOption());
  addReportFlags(command)
    .addHelpText("after", example("rcxc navigate --grid 4x3 --from 0,0,E --to 3,2 --car 2,0:3,0"))
    .action(run);
}

/** The JSON of a trip that never began. The flags may not even have parsed. */
export function failedTrip(args: readonly string[], reason: string): Trip & { readonly simulated: boolean } {
  return {
    simulated: !args.some((arg) => /^--port(=|$)/.test(arg)),
    arrived: false,
    reason,
    route: [],
    seconds: 0,
    bumps: 0,
    robots: [],
  };
}

/** With only the rides and the cameras that this run uses. */
function narrowed(world: World, flags: Flags): World {
  const flagged = (flags.ride ?? []).filter((text) => text !== STANDARD_INPUT).map(parseRideText);
  const rides = flagged.length > 0 || flags.to !== undefined ? flagged : world.rides;
  return { ...world, rides, cameras: flags.camera ? world.cameras : [] };
}

async function run(argument: string | undefined, flags: Flags): Promise<void> {
  const lotFile = lotFileOf(argument, flags);
  const { port, slot, planner, patience } = flags;
  checkRunFiles(flags);
  const simulated = port === undefined;
  const seed = simulated ? (flags.seed ?? 1) : undefined;
  const say = printerFor(flags);
  const wholeWorld = (await worldOf({ ...flags, world: lotFile })) ?? {};
  const world = narrowed(wholeWorld, flags);
  const lot = parseLot(world);
  checkOnCrossing(lot);
  const rides = flags.ride?.includes(STANDARD_INPUT) ? new RideQueue(lot, { pausesWhenEmpty: simulated }) : undefined;
  const to = flags.to ?? (rides || lot.rides.length > 0 ? undefined : `${lastCrossing(lot)}`);
  const goal = to === undefined ? undefined : findCrossing(to, lot);
  const ownFile = flags.program ?? world.robots?.[0].program;

  say(
    simulated ? "This is a simulation: no real robot moves. Add --port to drive one." : `Guiding the robot at ${port}.`,
  );
  say(describeTrip(lot, goal));
  if (!simulated && flags.car)
    console.error("warning: --car only places simulated cars, so it is ignored with --port.");

  const inputs = [lotFile, ownFile, ...(world.cameras ?? []).flatMap((it) => [it.source, it.reference])];
  const ownWorld = withOneRobot(world);
  const header = { command: "navigate", simulated, planner, seed, world: loggedWorld(ownWorld), goal };
  if (flags.ui) {
    if (rides) throw new UserError("With --ui, rides are added in the page. Leave out --ride -.");
    const { navigateInDashboard } = await import("../dashboard.js");
    const trips = { to, rides: world.rides ?? [], planner, patience, slot, usesCameras: flags.camera };
    return withEventLog(flags, header, inputs, (log) =>
      navigateInDashboard({ world: wholeWorld, lotFile, program: ownFile }, flags, trips, log),
    );
  }

  const ownLot = parseLot(ownWorld);
  const files = new RunFiles(flags, inputs, ownLot, seed);
  const bumped: Road[] = [];
  const drive = ({ brick, cameras }: Rig, program: Pick<Program, "shared"> | undefined, run?: Run): Promise<Trip> =>
    withEventLog(flags, header, inputs, async (log) => {
      const logged = log && tripLog(log);
      const recorders = [...files.recorders, ...(logged ? [poseLines(logged.log, ownLot, simulated)] : [])];
      let stopSampling: (() => void) | undefined;
      const onStart = (trackers: readonly Tracker[]): void => {
        if (recorders.length > 0) stopSampling = sampleTrip(brick, run, lot, trackers, recorders);
      };
      const onEvent = (event: TripEvent): void => {
        logged?.log(event);
        if (event.kind === "bump") bumped.push(event.road);
        const line = describeEvent(event);
        if (line) say(line);
      };
      const stopReading = rides && readRides(rides);
      const options = { cameras, program, signal: interruptSignal(), to, rides, planner, patience, slot, onEvent };
      const outcome = await guideTrip(brick, lot, options, { onStart }).finally(() => {
        if (stopReading?.()) process.exitCode = 1;
        stopSampling?.();
      });
      const trip = reportOf(outcome);
      logged?.onTrip(trip);
      return trip;
    });
  const trip = await (simulated
    ? withSimulatedRig(ownLot, ownFile, flags, say, drive)
    : withRealRig(lot, ownFile, flags, drive));

  const end = goal ?? trip.route[trip.route.length - 1];
  if (flags.json) printJson({ simulated, ...trip });
  else {
    const parked = simulated ? lot.cars.filter((stay) => isClosedAt(stay, 1000 * trip.seconds)) : [];
    const map = drawRoute(lot, trip.route, end, [...parked.map(({ road }) => road), ...bumped]);
    if (map) say(`\n${map}\n\n${legendOf(lot)}\n`);
  }
  if (trip.rides) say(describeRides(trip.rides));
  if (trip.arrived) {
    say(describeArrival(trip));
    if (!simulated) say(`A next trip starts with --from ${trip.end}`);
  } else fail(trip.reason ?? "");
  const goalPoint = goal && { x: goal[0] * lot.spacing, y: goal[1] * lot.spacing };
  files.save({ caption: trip.reason ?? describeArrival(trip), goal: goalPoint });
}

function describeTrip({ grid, robots: [{ start }], rides }: Lot, goal: Crossing | undefined): string {
  const tasks = `${goal ? ` to ${goal}` : ""}${rides.length > 0 ? ` with ${counted(rides.length, "ride")}` : ""}`;
  return `From ${start.crossing} facing ${HEADING_NAMES[start.heading]}${tasks}, in a ${grid.columns}x${grid.rows} lot.`;
}

function describeRides(rides: NonNullable<Trip["rides"]>): string {
  const left = rides.filter(({ droppedOff }) => droppedOff === undefined);
  const names = left.map(({ from, to, pickedUp }) => `\n  ${from}:${to}${pickedUp === undefined ? "" : " (on board)"}`);
  return `Served ${rides.length - left.length} of ${counted(rides.length, "ride")}.${left.length > 0 ? " Left:" : ""}${names.join("")}`;
}
