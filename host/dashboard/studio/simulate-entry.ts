// Sets up the simulation of what the editor has in view.
import type { Files } from "../../../common/files.js";
import { UserError } from "../../../common/user-error.js";
import { speaksProtocol } from "../../navigator/navigate.js";
import { type Build, listingOf, unbuilt } from "../../programs/load-build.js";
import { hasCode, type SimSource, withProject } from "../../programs/load-source.js";
import { LiveSimulation } from "../../setup/live-simulation.js";
import type { ControllerRuntime } from "../../sim/controllers/instantiate.js";
import { parseLot } from "../../world/lot.js";
import { readWorld } from "../../world/world-file.js";
import { loadProject, loadWorld } from "../load-project.js";
import { LotDraft } from "../lot-draft.js";
import { Session } from "../session.js";
import type { Entry } from "./project.js";
import { projectLotStore } from "./project-lot-store.js";

const SEED = 1;

export interface EntrySetting {
  readonly files: Files;
  readonly runtime: ControllerRuntime;
  write(path: string, bytes: Uint8Array): unknown;
}

export interface SimulatedEntry {
  readonly session: Session;
  readonly simulation: LiveSimulation;
  readonly build: Build;
}

/** Time stands still until the caller runs the pacer. */
export function simulateEntry(setting: EntrySetting, entry: Entry, debug: boolean): Promise<SimulatedEntry> {
  const { files } = setting;
  const source = sourceOf(files, entry);
  return withProject(files, source, { debug }, async (project) => {
    const whole = await loadWorld(files, project);
    if (whole.project.isFleet) return setUp(setting, source, whole, false);
    const file = project.lot?.robots[0].program;
    const isGuided =
      project.lot?.robots.length === 1 &&
      project.lot.layout.hasGridTape &&
      speaksProtocol(listingOf(whole, file).program);
    // As in `rcxc navigate`, the AGV waits for the navigator to start it.
    const build = isGuided ? await loadProject(files, { file, debug }) : whole;
    return setUp(setting, source, build, !isGuided);
  });
}

/** The world at its start, with no program compiled and no controller read. */
export function previewEntry(setting: EntrySetting, entry: Entry): SimulatedEntry {
  const world = entry.world === undefined ? undefined : readWorld(setting.files, entry.world);
  return setUp(setting, { lotFile: entry.world, world }, unbuilt({ lot: world && parseLot(world) }), false);
}

function sourceOf(files: Files, { program, world: lotFile }: Entry): SimSource {
  if (lotFile === undefined) return { program };
  const world = readWorld(files, lotFile);
  if (program !== undefined || hasCode(world)) return { program, lotFile, world };
  if (parseLot(world).layout.hasGridTape) return { program: files.packageFile("robot", "agv.ts"), lotFile, world };
  throw new UserError(`No robot in ${lotFile} has anything to run. Give one a program or a controller.`);
}

function setUp(
  { files, runtime, write }: EntrySetting,
  { world, lotFile }: SimSource,
  build: Build,
  startsPrograms: boolean,
): SimulatedEntry {
  const draft = world && new LotDraft(world, projectLotStore(files, lotFile, write), SEED);
  const simulation = new LiveSimulation(draft?.simulatedLot(build.project), build, {
    seed: SEED,
    startsPrograms,
    runtime,
  });
  const trips = { planner: "timed", rides: draft?.seededRides ?? [], usesCameras: true } as const;
  return { session: new Session({ files, rig: simulation, build, draft, trips }), simulation, build };
}
