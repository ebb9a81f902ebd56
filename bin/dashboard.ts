// `--ui`: serves the dashboard until Ctrl-C.
import { once } from "node:events";
import { loadProject, loadWorld, sourcesOf } from "../host/dashboard/load-project.js";
import { LotDraft } from "../host/dashboard/lot-draft.js";
import type { TripSettings } from "../host/dashboard/running-trip.js";
import { Session, type SessionOptions } from "../host/dashboard/session.js";
import { FleetLink } from "../host/link/fleet/fleet-link.js";
import { checkSpeaksProtocol } from "../host/navigator/navigate.js";
import { nodeRuntime } from "../host/node/controller-runtime.js";
import { serve } from "../host/node/dashboard/server.js";
import { disk } from "../host/node/disk.js";
import { lotStoreFor } from "../host/node/lot-store.js";
import { openPort } from "../host/node/towers/ports.js";
import { type Build, failedBuild, listingOf, type Project, unbuilt } from "../host/programs/load-build.js";
import { IMAGE_FILE } from "../host/programs/load-program.js";
import { type SimSource, withProject } from "../host/programs/load-source.js";
import { type LiveOptions, LiveSimulation } from "../host/setup/live-simulation.js";
import { eventLines, type Log, loggedWorld, poseLines } from "../host/sim/records/log-lines.js";
import { type Recorder, sampleRun } from "../host/sim/records/samples.js";
import { eventOfCue, watchRobots } from "../host/sim/runs/events.js";
import { parseLot } from "../host/world/lot.js";
import type { World } from "../host/world/schema/world.js";
import { packagedAgv, withCameras, withRealRig } from "./agv-rig.js";
import { withLink } from "./connection.js";
import { printerFor, tripLog } from "./event-log.js";
import { interruptSignal } from "./interrupt.js";
import type { SharedFlags } from "./options.js";
import { printJson, warnIfNotDebug } from "./output.js";

type Flags = SharedFlags & { readonly to?: string; readonly program?: string };

export async function navigateInDashboard(
  { world = {}, lotFile, program: file = packagedAgv() }: SimSource,
  flags: Flags,
  settings: TripSettings,
  log: Log | undefined,
): Promise<void> {
  const { target = "rcx2", seed = 1, debug, port } = flags;
  const draft = new LotDraft(world, lotStoreFor(lotFile), port === undefined ? seed : undefined);
  const trips = { ...settings, ...(log && tripLogging(log, draft)) };
  const { lot } = draft;
  const isFleet = lot.robots.length > 1;
  const robots = lot.robots.map((it) => ({ ...it, program: flags.program ?? it.program, controller: undefined }));
  const project: Project = isFleet ? { lot: { ...lot, robots }, isFleet, target, debug } : { file, target, debug };
  if (port === undefined) {
    const build = await loadProject(disk, project);
    if (!isFleet) checkSpeaksProtocol(listingOf(build, file).program);
    const rig = new LiveSimulation(draft.simulatedLot(build.project), build, { seed, startsPrograms: false });
    // A simulated brick holds only this program, and in its first slot.
    return runDashboard(flags, { rig, build, draft, trips: { ...trips, slot: undefined } });
  }
  const seen = trips.usesCameras ? lot : { ...lot, cameras: [] };
  // A fleet gets no handshake, since all of its bricks would answer at once.
  if (isFleet)
    return withCameras(seen, (cameras) =>
      withLink(flags, (link) => {
        const rig = { fleet: new FleetLink(link), cameras, openTower: () => openPort(port) };
        return runDashboard(flags, { rig, build: unbuilt(project), draft, trips });
      }),
    );
  // A real brick may hold any program. Go is there only for one that speaks the AGV's protocol.
  return withRealRig(seen, undefined, flags, async (rig) => {
    const build = await loadProject(disk, { file, target: rig.brick.target, debug });
    return runDashboard(flags, { rig, build, draft, trips });
  });
}

function tripLogging(events: Log, draft: LotDraft): Partial<TripSettings> {
  const { log, onTrip } = tripLog(events);
  return {
    onEvent: log,
    onTrip,
    recordersFor(lot, goal): Recorder[] {
      log({ atMs: 0, kind: "start", world: loggedWorld(draft.world), goal });
      return [poseLines(log, lot, draft.isSimulated)];
    },
  };
}

/** `worldNow` gives the world as the page has edited it. */
function runLogging(log: Log, worldNow: () => World | undefined): Pick<LiveOptions, "onRun" | "onCue"> {
  let hasBegun = false;
  return {
    onCue: (cue) => log(eventOfCue(cue)),
    onRun(run): void {
      const world = worldNow();
      if (hasBegun) log({ atMs: 0, kind: "start", world: world && loggedWorld(world) });
      hasBegun = true;
      watchRobots(run, eventLines(log));
      if (world) sampleRun(run, [poseLines(log, parseLot(world), true)], 0);
    },
  };
}

export async function simInDashboard(
  source: SimSource,
  flags: Flags,
  inputs: Pick<LiveOptions, "levels" | "cues">,
  log: Log | undefined,
): Promise<void> {
  const { seed = 1 } = flags;
  const { world, lotFile } = source;
  const { rig, build, draft } = await withProject(disk, source, flags, async (project) => {
    const draft = world && new LotDraft(world, lotStoreFor(lotFile), seed);
    const simulate = (build: Build): Pick<SessionOptions, "rig" | "build" | "draft"> => {
      // A fleet is logged shift by shift.
      const logging = log && !build.project.isFleet && runLogging(log, () => draft?.world);
      const options = { ...inputs, ...logging, seed, startsPrograms: true, runtime: nodeRuntime };
      return { rig: new LiveSimulation(draft?.simulatedLot(build.project), build, options), build, draft };
    };
    try {
      return simulate(await loadWorld(disk, project));
    } catch (error) {
      // Errors in a source do not end the command, since the save that mends them is noticed.
      const failed = failedBuild(disk, project, error);
      console.error(failed.failure);
      return simulate(failed);
    }
  });
  const trips: TripSettings = {
    planner: "timed",
    rides: draft?.seededRides ?? [],
    usesCameras: true,
    ...(log && draft && rig.fleet && tripLogging(log, draft)),
  };
  return runDashboard(flags, { rig, build, draft, trips });
}

async function runDashboard(flags: Flags, options: Omit<SessionOptions, "files">): Promise<void> {
  const { rig, build, draft } = options;
  const signal = interruptSignal();
  for (const program of build.programs.values()) warnIfNotDebug(program);
  const firstWorld = draft?.world;
  const session = new Session({ ...options, files: disk });
  // The pacer ends early only by a fault of rcxc's, and whatever waits for virtual time would then hang.
  const pacing = rig.simulation ? [rig.simulation.pacer.run()] : [];
  try {
    const server = await serve(session, flags.uiPort);
    try {
      if (flags.json) printJson({ url: server.url });
      printerFor(flags)(`The dashboard is at ${server.url} until you press Ctrl-C.`);
      if (flags.to !== undefined) await session.handle({ kind: "go" });
      const sources = rig.simulation ? sourcesOf(disk, build).filter((file) => !IMAGE_FILE.test(file)) : [];
      const watching = sources.map((file) => rebuildOnSave(file, session, signal));
      await Promise.race([Promise.all([signal.aborted || once(signal, "abort"), ...watching]), ...pacing]);
    } finally {
      server.close();
      if (draft && draft.world !== firstWorld && !draft.view.isSaved)
        console.error(`warning: the changes made in the page were not saved to ${draft.view.file}.`);
    }
  } finally {
    await Promise.race([session.close(), ...pacing]).finally(() => rig.simulation?.brick.close());
  }
}

async function rebuildOnSave(file: string, session: Session, signal: AbortSignal): Promise<void> {
  const { watchProgram } = await import("../host/node/watch-program.js");
  let count = 0;
  await watchProgram(file, signal, () => session.rebuild(undefined, count++ === 0));
}
