// `--ui`: serves the dashboard until Ctrl-C.
import { once } from "node:events";
import { existsSync } from "node:fs";
import type { Target } from "../compiler/bytecode/machine.js";
import type { WatchableProgram } from "../compiler/program.js";
import { listProgram } from "../host/dashboard/listed-program.js";
import { LotDraft, type LotStore } from "../host/dashboard/lot-draft.js";
import { RealRig } from "../host/dashboard/rigs/real-rig.js";
import type { Rig } from "../host/dashboard/rigs/rig.js";
import { SimulatedRig, type SimulationOptions } from "../host/dashboard/rigs/simulated-rig.js";
import { serve } from "../host/dashboard/server.js";
import { Session } from "../host/dashboard/session.js";
import type { TripOptions } from "../host/dashboard/trip-desk.js";
import type { ConnectedBrick } from "../host/link/connected-brick.js";
import { checkSpeaksProtocol } from "../host/navigator/navigate.js";
import { readLotText, readWorld } from "../host/planning/lot-file.js";
import { isMapText } from "../host/planning/map-file.js";
import type { World } from "../host/planning/world-schema.js";
import { DEFAULT_FIRMWARE } from "../host/sim/brick/firmware.js";
import type { FrameSource } from "../host/vision/frame.js";
import { type Log, resultOf } from "./event-log.js";
import { interruptSignal } from "./interrupt.js";
import { loadProgram } from "./load-program.js";
import type { UiFlags } from "./options.js";
import { printJson } from "./output.js";
import { saveInLot } from "./save-in-lot.js";
import { forReal, packagedAgv, type VenueFlags } from "./venue.js";

export interface DashboardOptions {
  readonly flags: UiFlags & { readonly debug?: boolean; readonly json?: boolean };
  readonly file: string;
  readonly program: WatchableProgram;
  readonly world: World | undefined;
  readonly lotFile: string | undefined;
  readonly trips: TripOptions;
  readonly say: (line: string) => void;
  /** Whether the robot sets out without waiting for Go. */
  readonly goesAtOnce?: boolean;
  readonly site: SimulationOptions | { readonly brick: ConnectedBrick; readonly cameras: readonly FrameSource[] };
}

const build = (file: string, target: Target, debug: boolean): Promise<WatchableProgram> =>
  loadProgram(file, { target, debug });

export async function runDashboard(options: DashboardOptions): Promise<void> {
  const { flags, file, program, world, trips, site, say } = options;
  const signal = interruptSignal();
  const draft = world && new LotDraft(world, storeFor(options.lotFile));
  const listed = listProgram(program, file, flags.debug === true);
  const rig: Rig =
    "brick" in site
      ? new RealRig(site.brick, site.cameras, program, trips.slot)
      : new SimulatedRig(world, listed, site);
  const session = new Session({ rig, draft, trips, file, listed, build });
  const pacing = rig instanceof SimulatedRig ? rig.pacer.run() : undefined;
  // The pacer ends early only by a fault of rcxc's, and then nothing that waits for virtual time would.
  const faults = pacing ? [pacing] : [];
  try {
    const server = await serve(session, flags.uiPort);
    try {
      if (flags.json) printJson({ url: server.url });
      say(`The dashboard is at ${server.url} until you press Ctrl-C.`);
      if (options.goesAtOnce) await session.obey({ kind: "go" });
      const ended = Promise.all([
        signal.aborted || once(signal, "abort"),
        pacing && rebuildOnSave(file, session, signal),
      ]);
      await Promise.race([ended, ...faults]);
    } finally {
      server.close();
    }
  } finally {
    await Promise.race([session.close(), ...faults]).finally(() => pacing && rig.brick.close());
  }
}

interface NavigateSetting extends Pick<DashboardOptions, "lotFile" | "say"> {
  readonly flags: DashboardOptions["flags"] & VenueFlags & { readonly to?: string };
  readonly world: World;
  readonly ownFile: string | undefined;
}

export async function navigateInDashboard(setting: NavigateSetting, errand: TripOptions, log: Log): Promise<void> {
  const { flags, world, ownFile } = setting;
  const { target = "rcx2", seed = 1, debug = false } = flags;
  const file = ownFile ?? packagedAgv();
  const trips: TripOptions = { ...errand, onEvent: log, onTrip: (trip) => log(resultOf(trip)) };
  const common = { ...setting, file, goesAtOnce: flags.to !== undefined };
  if (flags.port === undefined) {
    const program = await build(file, target, debug);
    checkSpeaksProtocol(program);
    const site = { firmware: DEFAULT_FIRMWARE[target], seed, startsProgram: false };
    // A simulated brick holds only this program, and in its first slot.
    return runDashboard({ ...common, trips: { ...trips, slot: undefined }, program, site });
  }
  return forReal(errand.usesCameras ? world : { ...world, cameras: [] }, ownFile, flags, async (site) =>
    runDashboard({ ...common, trips, program: await build(file, site.brick.target, debug), site }),
  );
}

async function rebuildOnSave(file: string, session: Session, signal: AbortSignal): Promise<void> {
  if (/\.rcx$/i.test(file)) return;
  const { watchProgram } = await import("./watch.js");
  let count = 0;
  const rebuild = (): Promise<void> => session.rebuild(undefined, { onlyIfChanged: count++ === 0 });
  await watchProgram(file, signal, rebuild, { warmsUp: false });
}

/** A lot that has no file, or only a map, is saved under a name that is free. */
function storeFor(lotFile: string | undefined): LotStore {
  const isOwn = lotFile !== undefined && !isMapText(readLotText(lotFile), lotFile);
  let file = isOwn ? lotFile : "lot.yaml";
  for (let number = 2; !isOwn && existsSync(file); number++) file = `lot-${number}.yaml`;
  return { file, world: isOwn ? readWorld(file) : { version: 1 }, save: (changes) => saveInLot(file, changes) };
}
