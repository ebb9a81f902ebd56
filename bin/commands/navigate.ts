import type { Command } from "commander";
import type { Target } from "../../compiler/bytecode/machine.js";
import { packageFile, shortPath } from "../../compiler/paths.js";
import { UserError } from "../../compiler/user-error.js";
import type { Brick } from "../../host/link/brick.js";
import { WrongProgramError } from "../../host/link/connected-brick.js";
import { checkSpeaksProtocol, navigate, type Trip, type TripEvent } from "../../host/navigator/navigate.js";
import { drawRoute, legendOf } from "../../host/navigator/route-map.js";
import { HEADING_NAMES, parseCrossing, type Road } from "../../host/planning/grid.js";
import { parseWorld } from "../../host/planning/lot.js";
import { DEFAULT_FIRMWARE } from "../../host/sim/brick/firmware.js";
import { simulate } from "../../host/sim/simulate.js";
import { describeEvent } from "../dialogue.js";
import { exitStatusOfFailure, interruptSignal } from "../interrupt.js";
import { loadProgram } from "../load-program.js";
import { debugOption, example, jsonOption, slotOption, targetOption } from "../options.js";
import { counted, describeSize, printJson, quoted } from "../output.js";
import { withProgress } from "../progress.js";
import { withBrick } from "../session.js";
import { addWorldFlags, type WorldFlags, worldOf } from "../world-flags.js";

interface Flags extends WorldFlags {
  readonly to?: string;
  readonly program?: string;
  readonly port?: string;
  readonly slot?: number;
  readonly target?: Target;
  readonly debug?: boolean;
  readonly json?: boolean;
}

export function addNavigate(rcxc: Command): void {
  const command = rcxc
    .command("navigate")
    .description("guide the AGV across a lot: in simulation, or for real with --port")
    .argument("[lot]", "a lot file, as with --world");
  addWorldFlags(command)
    .option("--to <3,2>", "the goal (default: the north-east corner)")
    .option("--program <file>", "your own copy of agv.ts, or its .rcx image (default: the lot file's)")
    .option("--port <port>", "guide the brick at this tower; RCX_PORT is not used, so only this moves a real robot")
    .addOption(slotOption())
    .addOption(targetOption().conflicts("port"))
    .addOption(debugOption())
    .addOption(jsonOption())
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
  };
}

async function run(lotFile: string | undefined, flags: Flags): Promise<void> {
  if (lotFile !== undefined && flags.world !== undefined)
    throw new UserError("Two lot files are named. Leave one out.");
  const { port, slot, debug } = flags;
  const simulated = port === undefined;
  const say = flags.json ? console.error : console.log;
  const world = (await worldOf({ ...flags, world: lotFile ?? flags.world })) ?? {};
  const lot = parseWorld(world);
  const { grid, robots, cars } = lot;
  const [{ start }] = robots;
  const to = flags.to ?? `${grid.columns - 1},${grid.rows - 1}`;
  const goal = parseCrossing(to, grid);
  const ownFile = flags.program ?? world.robots?.[0].program;
  const file = ownFile ?? shortPath(packageFile("robot", "agv.ts"));

  say(
    simulated ? "This is a simulation: no real robot moves. Add --port to drive one." : `Guiding the robot at ${port}.`,
  );
  say(
    `From ${start.crossing} facing ${HEADING_NAMES[start.heading]} to ${goal}, in a ${grid.columns}x${grid.rows} lot.`,
  );
  if (!simulated && flags.car)
    console.error("warning: --car only places simulated cars, so it is ignored with --port.");

  const target = flags.target ?? "rcx2";
  const program =
    simulated || ownFile !== undefined ? await loadProgram(file, { target, debug: simulated && debug }) : undefined;
  if (program) checkSpeaksProtocol(program);
  const blocked: Road[] = simulated ? cars.map(({ road }) => road) : [];
  const onEvent = (event: TripEvent): void => {
    if (event.kind === "bump") blocked.push(event.road);
    say(describeEvent(event));
  };
  const drive = async (brick: Brick, signal: AbortSignal): Promise<Trip> => {
    if (simulated && program) {
      say(`${file}: ${describeSize(program)}`);
      await withProgress("Downloading", (onProgress) => brick.download(program, { slot, signal, onProgress }));
    }
    return navigate(brick, { world, to, program, slot, signal, onEvent }).catch((error: unknown) => {
      throw error instanceof WrongProgramError ? notTheAgv(error, file, ownFile !== undefined, flags) : error;
    });
  };
  const trip = simulated
    ? await drive(
        await simulate({ world, seed: flags.seed, firmware: DEFAULT_FIRMWARE[target] }).connect(),
        interruptSignal(),
      )
    : await withBrick(flags, drive);

  if (flags.json) printJson({ simulated, ...trip });
  else {
    const map = drawRoute(lot, trip.route, goal, blocked);
    if (map) say(`\n${map}\n\n${legendOf(lot)}\n`);
  }
  if (trip.arrived) {
    say(`Arrived at ${goal} after ${trip.seconds.toFixed(1)} s of driving, with ${counted(trip.bumps, "bump")}.`);
    if (!simulated) say(`A next trip starts with --from ${trip.end}`);
  } else {
    console.error(trip.reason);
    process.exitCode = exitStatusOfFailure();
  }
}

function notTheAgv({ slot }: WrongProgramError, file: string, isOwn: boolean, flags: Flags): UserError {
  const command = `rcxc download ${quoted(file)} --port ${quoted(flags.port ?? "")}${flags.slot ? ` --slot ${slot}` : ""}`;
  const hint = isOwn ? "" : "\nIf it holds your own copy with other shared variables, name that with --program.";
  return new UserError(
    `The brick is not running the AGV program in slot ${slot}. Put it there first:\n  ${command}${hint}\n` +
      "What the slot holds has run for a moment, so check that the robot is still on its crossing.",
  );
}
