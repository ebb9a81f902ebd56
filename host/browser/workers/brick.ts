// The worker of the real brick's session. Its timers keep their pace in a hidden tab.
import { expose } from "comlink";
import { sleep } from "../../../common/timers.js";
import type { Entry, ProjectFiles } from "../../dashboard/studio/project.js";
import { SessionHost } from "../../dashboard/studio/session-host.js";
import type { TowerView } from "../../dashboard/studio/tower-view.js";
import { nextSteps } from "../../link/next-steps.js";
import { SessionFiles } from "../session-files.js";
import { EntryLoader, type Shown } from "../towers/entry-loader.js";
import { PAGE_STEPS } from "../towers/page-steps.js";
import { openRelayed, type RelayEnd } from "../towers/relay.js";
import { Station } from "../towers/station.js";
import type { SessionPage, SessionWorker } from "../worker-channel.js";

export interface BrickWorker
  extends SessionWorker,
    Pick<
      Station,
      "connect" | "number" | "connectFleet" | "check" | "loadFirmware" | "empty" | "cancel" | "disconnect"
    > {
  /** The first call. All three are proxies. */
  start(page: SessionPage, relay: RelayEnd, onView: (view: TowerView) => void): Promise<void>;
  show(projectId: string, entry: Entry, files: ProjectFiles): Promise<void>;
  pause(ms: number): Promise<void>;
}

Object.assign(nextSteps, PAGE_STEPS);

let project: SessionFiles;
let host: SessionHost;
let station: Station;
let shown: Shown = { projectId: "" };

const worker: BrickWorker = {
  async start(page, relay, onView): Promise<void> {
    project = new SessionFiles(page);
    const { files } = project;
    host = new SessionHost(files, (sections) => page.publish(sections));
    const loader = new EntryLoader(files, (path, bytes) => page.write(path, bytes));
    station = new Station({ files, host, loader, shown: () => shown }, () => openRelayed(relay), onView);
  },
  async show(projectId, entry, files): Promise<void> {
    project.update(files);
    shown = { projectId, world: entry.world, program: entry.program ?? entry.partner };
    station.follow();
  },
  // Every change of the files has come through `show` already.
  handle: (command) => station.handle(command),
  frame: async () => undefined,
  mazes: async () => host.mazes(),
  connect: () => station.connect(),
  number: (robot, slot) => station.number(robot, slot),
  connectFleet: () => station.connectFleet(),
  check: () => station.check(),
  loadFirmware: (image) => station.loadFirmware(image),
  empty: (slot) => station.empty(slot),
  cancel: () => station.cancel(),
  disconnect: () => station.disconnect(),
  pause: (ms) => sleep(ms),
};

expose(worker);
