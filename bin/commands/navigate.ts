import type { Command } from "commander";
import type { Target } from "../../compiler/bytecode/machine.js";
import { packageFile, shortPath } from "../../compiler/paths.js";
import type { Program } from "../../compiler/program.js";
import { UserError } from "../../compiler/user-error.js";
import { type Brick, connect, WrongProgramError } from "../../host/link/brick.js";
import { checkSpeaksProtocol, navigate, type Trip, type TripEvent } from "../../host/navigator/navigate.js";
import { drawRoute, MAP_LEGEND } from "../../host/navigator/route-map.js";
import { HEADING_NAMES, parseCrossing, type Road } from "../../host/planning/grid.js";
import { parseWorld } from "../../host/planning/lot.js";
import { DEFAULT_FIRMWARE } from "../../host/sim/brick/firmware.js";
import { simulate } from "../../host/sim/simulate.js";
import { describeEvent } from "../dialogue.js";
import { exitStatusOfFailure, interruptSignal } from "../interrupt.js";
import { loadProgram } from "../load-program.js";
import {
  addWorldFlags,
  debugOption,
  example,
  jsonOption,
  slotOption,
  targetOption,
  type WorldFlags,
  worldOf,
} from "../options.js";
import { counted, describeSize, downloadWithProgress, printJson } from "../output.js";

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
    .description("guide the AGV across a lot: in simulation, or for real with --port");
  addWorldFlags(command)
    .option("--to <3,2>", "the goal (default: the north-east corner)")
    .option("--program <file>", "your own copy of agv.ts, or its .rcx image")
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

async function run(flags: Flags): Promise<void> {
  const { port, slot, debug } = flags;
  const simulated = port === undefined;
  const say = flags.json ? console.error : console.log;
  const world = worldOf(flags) ?? {};
  const { grid, starts, cars } = parseWorld(world);
  const to = flags.to ?? `${grid.columns - 1},${grid.rows - 1}`;
  const goal = parseCrossing(to, grid);
  const file = flags.program ?? shortPath(packageFile("robot", "agv.ts"));

  say(
    simulated ? "This is a simulation: no real robot moves. Add --port to drive one." : `Guiding the robot at ${port}.`,
  );
  say(
    `From ${starts[0].crossing} facing ${HEADING_NAMES[starts[0].heading]} to ${goal}, in a ${grid.columns}x${grid.rows} lot.`,
  );
  if (!simulated && cars.length > 0)
    console.error("warning: --car only places simulated cars, so it is ignored with --port.");

  const signal = interruptSignal();
  const firmware = DEFAULT_FIRMWARE[flags.target ?? "rcx2"];
  const brick: Brick = await (simulated
    ? simulate({ world, seed: flags.seed, firmware }).connect()
    : connect({ port, signal }));
  const blocked: Road[] = simulated ? [...cars] : [];
  const onEvent = (event: TripEvent): void => {
    if (event.kind === "bump") blocked.push(event.road);
    say(describeEvent(event));
  };
  let trip: Trip;
  try {
    let program: Program | undefined;
    if (simulated || flags.program !== undefined) {
      program = await loadProgram(file, { target: brick.target, debug });
      checkSpeaksProtocol(program);
    }
    if (simulated && program) {
      say(`${file}: ${describeSize(program)}`);
      await downloadWithProgress(brick, program, { slot, signal });
    }
    trip = await navigate(brick, { world, to, program, slot, signal, onEvent });
  } catch (error) {
    if (!(error instanceof WrongProgramError)) throw error;
    const command = [
      "rcxc download",
      quoted(file),
      "--port",
      quoted(port ?? ""),
      ...(slot ? ["--slot", slot] : []),
    ].join(" ");
    const hint = flags.program
      ? ""
      : "\nIf it holds your own copy with other shared variables, name that with --program.";
    throw new UserError(
      `The brick is not running the AGV program in slot ${error.slot}. Put it there first:\n  ${command}${hint}\n` +
        "What the slot holds has run for a moment, so check that the robot is still on its crossing.",
    );
  } finally {
    await brick.close();
  }

  if (flags.json) printJson({ simulated, ...trip });
  else {
    const map = drawRoute(grid, trip.route, goal, blocked);
    if (map) say(`\n${map}\n\n${MAP_LEGEND}\n`);
  }
  if (trip.arrived) {
    say(`Arrived at ${goal} after ${trip.seconds.toFixed(1)} s of driving, with ${counted(trip.bumps, "bump")}.`);
    if (!simulated) say(`A next trip starts with --from ${trip.end}`);
  } else {
    console.error(trip.reason);
    process.exitCode = exitStatusOfFailure();
  }
}

/** For a command that the user will paste. */
function quoted(text: string): string {
  return /^[\w./:\\@=+-]+$/.test(text) ? text : `'${text.replaceAll("'", "'\\''")}'`;
}
