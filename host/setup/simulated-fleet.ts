// A lot's robots in simulation, each with its number, behind one tower.
import type { Files } from "../../common/files.js";
import type { Program, WatchableProgram } from "../../compiler/bytecode/program.js";
import type { StartOptions } from "../link/brick.js";
import type { Fleet } from "../link/fleet/fleet.js";
import { FleetLink } from "../link/fleet/fleet-link.js";
import { Link } from "../link/link.js";
import type { Transport } from "../link/transport.js";
import type { LoadOptions } from "../programs/load-build.js";
import { loadUnnumbered, numbered } from "../programs/load-numbered.js";
import { loadProgram } from "../programs/load-program.js";
import { FIRMWARE_TARGETS } from "../protocol/frame.js";
import { withStamp } from "../protocol/stamp.js";
import type { Engine } from "../sim/engine.js";
import { SimulatedTransport } from "../sim/simulated-transport.js";
import type { FrameSource } from "../vision/frame.js";
import type { Lot } from "../world/lot.js";
import { checkGuided } from "./check-guided.js";
import { Simulator, type SimulatorOptions } from "./simulator.js";

export interface FleetOptions extends Pick<SimulatorOptions, "seed" | "faults" | "firmware"> {
  /** Where each brick holds its program, from 1. It is left selected. */
  readonly slot?: number;
}

export interface SimulatedFleet {
  readonly fleet: Fleet;
  readonly cameras: FrameSource[];
  readonly simulator: Simulator;
}

export const packagedAgvOf = (files: Files): string => files.shortPath(files.packageFile("robot", "agv.ts"));

/** Each robot's own program or the packaged AGV, built for its firmware or else for `target`. Several are numbered. */
export async function loadAgvs(
  files: Files,
  lot: Lot,
  { target = "rcx2", debug }: LoadOptions = {},
): Promise<Program[]> {
  checkGuided(lot);
  const isAlone = lot.robots.length === 1;
  const builds = new Map<string, WatchableProgram>();
  const programs: Program[] = [];
  for (const [index, { program: file = packagedAgvOf(files), firmware }] of lot.robots.entries()) {
    const options = { target: firmware ? FIRMWARE_TARGETS[firmware] : target, debug };
    const key = `${options.target} ${file}`;
    const build = builds.get(key) ?? (await (isAlone ? loadProgram : loadUnnumbered)(files, file, options));
    builds.set(key, build);
    programs.push(isAlone ? build : numbered(build, index + 1));
  }
  return programs;
}

/** Leaves each brick as after a download and a power cycle, taking no time. */
export function storeAgvs({ bricks }: Engine, programs: readonly Program[], slot?: number): void {
  for (const [index, program] of programs.entries()) {
    if (slot !== undefined) bricks[index].machine?.selectSlot(slot - 1, false);
    bricks[index].store(withStamp(program));
  }
}

/** The cars, and all else that has a time, count from the end of its first roll call, as the rides do. */
export class SimulatedFleetLink extends FleetLink {
  constructor(
    private readonly engine: Engine,
    transport: Transport = new SimulatedTransport(engine),
  ) {
    super(new Link(transport));
    engine.waitsForStart = true;
  }

  override async muster(settings: readonly (readonly number[])[], options?: StartOptions): Promise<void> {
    await super.muster(settings, options);
    this.engine.start();
  }
}

/** `programs` are from `loadAgvs`, and serve for any number of fleets. */
export function setUpFleet(lot: Lot, programs: readonly Program[], options: FleetOptions = {}): SimulatedFleet {
  const { seed, faults, firmware, slot } = options;
  const simulator = new Simulator({ lot, seed, faults, firmware });
  storeAgvs(simulator.engine, programs, slot);
  return { fleet: new SimulatedFleetLink(simulator.engine), cameras: simulator.cameras(), simulator };
}
