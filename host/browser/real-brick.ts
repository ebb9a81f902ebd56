// The page's side of a real brick: it holds the device, and a worker does the rest.
import { proxy, wrap } from "comlink";
import { causeOf } from "../../common/user-error.js";
import { isSteering } from "../dashboard/activities.js";
import type { RealBrick, TowerKind, TowerState } from "../dashboard/page/studio/tower/real-brick.js";
import type { Entry } from "../dashboard/studio/project.js";
import { LOADING_FIRMWARE } from "../dashboard/studio/tower-view.js";
import type { Workspace } from "../dashboard/studio/workspace.js";
import { partingStop } from "../link/stop.js";
import type { FirmwareImage } from "../protocol/firmware-file.js";
import { Relay } from "./towers/relay.js";
import { chooseSerialTower } from "./towers/serial-tower.js";
import { nameOfError } from "./towers/tower.js";
import { chooseUsbTower } from "./towers/usb-tower.js";
import { type SessionWorker, WorkerChannel } from "./worker-channel.js";
import type { BrickWorker } from "./workers/brick.js";
import type { Compiler } from "./workers/compiler.js";

export function realBrick(workspace: Workspace, compiler: Compiler): RealBrick {
  return new BrowserBrick(workspace, compiler);
}

class BrowserBrick implements RealBrick {
  readonly channel: WorkerChannel;
  readonly offers = { usb: !!navigator.usb, serial: !!navigator.serial };
  tower: TowerState = { checks: [] };
  /** It is started when a tower is first chosen. */
  private worker: BrickWorker | undefined;
  private readonly relay = new Relay(async (ms) => this.worker?.pause(ms));
  private readonly listeners = new Set<() => void>();
  private entry: Entry = {};
  private entryProjectId: string;

  constructor(
    private readonly workspace: Workspace,
    compiler: Compiler,
  ) {
    this.entryProjectId = workspace.id;
    this.channel = new WorkerChannel(() => this.worker && this.withSlot(this.worker), workspace, compiler);
    workspace.subscribe(() => this.sendProject());
    addEventListener("beforeunload", (event) => {
      if (this.isSteering || this.tower.activity === LOADING_FIRMWARE) event.preventDefault();
    });
    addEventListener("pagehide", () => {
      if (!this.isSteering) return;
      // The worker may not live to do it.
      this.relay.writeLast(partingStop());
      void this.channel.post({ kind: "stop" });
    });
  }

  subscribe(listener: () => void): () => void {
    this.listeners.add(listener);
    return () => this.listeners.delete(listener);
  }

  show(entry: Entry | undefined): void {
    // A file that runs nothing leaves the brick with what it had.
    if (!entry) return;
    this.entry = entry;
    this.entryProjectId = this.workspace.id;
    this.sendProject();
  }

  setSlot(slot: number | undefined): void {
    this.update({ slot });
  }

  async choose(kind: TowerKind): Promise<void> {
    try {
      this.relay.tower = await (kind === "usb" ? chooseUsbTower(navigator.usb) : chooseSerialTower(navigator.serial));
    } catch (error) {
      if (nameOfError(error) === "NotFoundError") return this.update({ dismissed: kind });
      const text = `The browser does not let this page choose a tower: ${causeOf(error)}\nOpen the studio in a tab of its own. On a school's computer, ask for USB and serial devices to be allowed for this site.`;
      return this.update({ notice: { text, isError: true } });
    }
    this.update({ name: this.relay.tower.name, dismissed: undefined });
    this.worker ??= this.startWorker();
    this.sendProject();
    await this.connect();
  }

  connect = async (): Promise<void> => this.worker?.connect();
  number = async (robot: number): Promise<void> => this.worker?.number(robot, this.tower.slot);
  connectFleet = async (): Promise<void> => this.worker?.connectFleet();
  check = async (): Promise<void> => this.worker?.check();
  cancel = async (): Promise<void> => this.worker?.cancel();
  empty = async (slot: number | undefined): Promise<void> => this.worker?.empty(slot);
  loadFirmware = async (image: FirmwareImage): Promise<void> => this.worker?.loadFirmware(image);

  async disconnect(): Promise<void> {
    await this.worker?.disconnect();
    this.relay.tower = undefined;
    this.update({ name: undefined });
  }

  private get isSteering(): boolean {
    return isSteering(this.channel.state?.status.activity);
  }

  /** The slot that is chosen holds for the Download button of every tab. */
  private withSlot(worker: BrickWorker): SessionWorker {
    const { slot } = this.tower;
    return {
      handle: (command) => worker.handle(command.kind === "download" ? { ...command, slot } : command, undefined),
      frame: (camera) => worker.frame(camera),
      mazes: () => worker.mazes(),
    };
  }

  private startWorker(): BrickWorker {
    const thread = new Worker("brick.js", { type: "module" });
    thread.addEventListener("error", () => {
      const text =
        "The part of the studio that talks to the tower has failed. If the robot moves, switch it off. Then reload the page.";
      this.update({ notice: { text, isError: true } });
    });
    const worker = wrap<BrickWorker>(thread) as unknown as BrickWorker;
    void worker.start(proxy(this.channel.page), proxy(this.relay), proxy(this.update.bind(this)));
    return worker;
  }

  private sendProject(): void {
    const { id, files } = this.workspace;
    void this.worker?.show(id, id === this.entryProjectId ? this.entry : {}, files);
  }

  private update(change: Partial<TowerState>): void {
    this.tower = { ...this.tower, ...change };
    for (const listener of this.listeners) listener();
  }
}
