// `--ui`: serves the dashboard until Ctrl-C.
import { once } from "node:events";
import { existsSync, statSync } from "node:fs";
import { buildProject } from "../host/dashboard/build.js";
import { LotDraft, type LotStore } from "../host/dashboard/lot-draft.js";
import { RealRig } from "../host/dashboard/rigs/real-rig.js";
import type { Rig } from "../host/dashboard/rigs/rig.js";
import { SimulatedRig, type SimulationOptions } from "../host/dashboard/rigs/simulated-rig.js";
import { Session } from "../host/dashboard/session.js";
import type { TripOptions } from "../host/dashboard/trip-controller.js";
import { checkSpeaksProtocol } from "../host/navigator/navigate.js";
import { serve } from "../host/node/dashboard/server.js";
import { openPort } from "../host/node/towers/ports.js";
import { isMapText } from "../host/world/map-file.js";
import type { World } from "../host/world/schema/world.js";
import { readWorld, readWorldText } from "../host/world/world-file.js";
import { type EventFlags, type Log, speakerFor, tripLog } from "./event-log.js";
import { firstRig } from "./first-rig.js";
import { interruptSignal } from "./interrupt.js";
import type { UiFlags } from "./options.js";
import { printJson, warnIfNotDebug } from "./output.js";
import { LotSaver } from "./save-in-lot.js";
import { isWorldFile, type SimWorldFlags } from "./sim-world.js";
import { forReal, packagedAgv, type VenueFlags } from "./venue.js";
import { worldOf } from "./world-flags.js";

interface Setting {
  readonly flags: UiFlags & VenueFlags & EventFlags & { readonly to?: string };
  readonly world: World | undefined;
  readonly lotFile: string | undefined;
}

export async function navigateInDashboard(
  setting: Setting & { readonly world: World; readonly ownFile: string | undefined },
  errand: TripOptions,
  log: Log,
): Promise<void> {
  const { flags, world, ownFile } = setting;
  const { target = "rcx2", seed = 1, debug = false } = flags;
  const file = ownFile ?? packagedAgv();
  const trips: TripOptions = { ...errand, ...tripLog(log) };
  if (flags.port === undefined) {
    const rig = new SimulatedRig(world, await buildProject({ file, target }, debug), { seed, startsPrograms: false });
    checkSpeaksProtocol(rig.listed.program);
    // A simulated brick holds only this program, and in its first slot.
    return runDashboard(setting, rig, { ...trips, slot: undefined });
  }
  // A real brick may hold any program. Go is there only for one that speaks the AGV's protocol.
  return forReal(
    errand.usesCameras ? world : { ...world, cameras: [] },
    undefined,
    flags,
    async ({ brick, cameras }) => {
      const build = await buildProject({ file, target: brick.target }, debug);
      const rig = new RealRig(brick, cameras, build, { slot: flags.slot, openTower: () => openPort(flags.port) });
      return runDashboard(setting, rig, trips);
    },
  );
}

/** `file` is a program, or a world. */
export async function simInDashboard(
  file: string,
  flags: Setting["flags"] & SimWorldFlags,
  bench: Pick<SimulationOptions, "levels" | "changes">,
  log: Log,
): Promise<void> {
  const { target, seed = 1 } = flags;
  const [program, lotFile] = isWorldFile(file) ? [undefined, file] : [file, flags.world];
  const world = await worldOf({ ...flags, world: lotFile });
  const options = { ...bench, seed, startsPrograms: true, onEvent: log };
  const rig = await firstRig({ file: program, world, target }, file, flags, options);
  return runDashboard({ flags, world, lotFile }, rig, {
    planner: "timed",
    rides: world?.rides ?? [],
    usesCameras: true,
  });
}

async function runDashboard({ flags, world, lotFile }: Setting, rig: Rig, trips: TripOptions): Promise<void> {
  const signal = interruptSignal();
  for (const program of rig.build.programs.values()) warnIfNotDebug(program);
  const draft = world && new LotDraft(world, storeFor(lotFile), rig instanceof SimulatedRig ? rig.seed : undefined);
  const session = new Session({ rig, trips, draft });
  const pacing = rig instanceof SimulatedRig ? rig.pacer.run() : undefined;
  // The pacer ends early only by a fault of rcxc's, and then nothing that waits for virtual time would.
  const faults = pacing ? [pacing] : [];
  try {
    const server = await serve(session, flags.uiPort);
    try {
      if (flags.json) printJson({ url: server.url });
      const say = speakerFor(flags);
      say(`The dashboard is at ${server.url} until you press Ctrl-C.`);
      if (flags.to !== undefined) await session.obey({ kind: "go" });
      const ended = Promise.all([
        signal.aborted || once(signal, "abort"),
        ...(pacing ? [...rig.build.listings.keys()].map((file) => rebuildOnSave(file, session, signal)) : []),
      ]);
      await Promise.race([ended, ...faults]);
    } finally {
      server.close();
      if (draft && draft.world !== world && !draft.view.isSaved)
        console.error(`warning: the changes made in the page were not saved to ${draft.view.file}.`);
    }
  } finally {
    await Promise.race([session.close(), ...faults]).finally(() => pacing && rig.brick.close());
  }
}

async function rebuildOnSave(file: string, session: Session, signal: AbortSignal): Promise<void> {
  if (/\.rcx$/i.test(file)) return;
  const { watchProgram } = await import("../host/node/watch-program.js");
  let count = 0;
  const rebuild = (): Promise<void> => session.rebuild(undefined, count++ === 0);
  await watchProgram(file, signal, rebuild);
}

/** A lot that has no file, or only a map, is saved under a name that is free. */
function storeFor(lotFile: string | undefined): LotStore {
  const isOwn = lotFile !== undefined && !isMapText(readWorldText(lotFile), lotFile);
  if (isOwn) return storeIn(lotFile);
  let taken: LotSaver | undefined;
  return {
    world: { version: 1 },
    get file(): string {
      let free = "lot.yaml";
      for (let number = 2; existsSync(free); number++) free = `lot-${number}.yaml`;
      return taken?.file ?? free;
    },
    save(changes): void {
      const saver = taken ?? new LotSaver(this.file);
      saver.save(changes);
      taken = saver;
    },
  };
}

function storeIn(file: string): LotStore {
  const stamp = (): number | undefined => statSync(file, { throwIfNoEntry: false })?.mtimeMs;
  let known = stamp();
  const saver = new LotSaver(file);
  return {
    file,
    world: readWorld(file),
    hasChanged: () => stamp() !== known,
    save(changes): void {
      const wasKnown = [known, undefined].includes(stamp());
      saver.save(changes);
      if (wasKnown) known = stamp();
    },
  };
}
