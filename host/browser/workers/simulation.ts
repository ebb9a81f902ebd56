// The worker of the simulated session: virtual bricks, their world and the navigator.
import { expose } from "comlink";
import type { Command } from "../../dashboard/commands.js";
import type { State } from "../../dashboard/protocol.js";
import type { Entry, LineBreakpoints, ProjectFiles } from "../../dashboard/studio/project.js";
import { SessionHost } from "../../dashboard/studio/session-host.js";
import { type RunAnswer, type RunRequest, Simulations } from "../../dashboard/studio/simulations.js";
import type { Maze } from "../../lab/mazes/maze.js";
import { nextSteps } from "../../link/next-steps.js";
import { workerRuntime } from "../controller-runtime.js";
import { filesWith } from "../packaged-files.js";
import { SessionFiles } from "../session-files.js";
import { PAGE_STEPS } from "../towers/page-steps.js";
import type { SessionPage, SessionWorker } from "../worker-channel.js";

export class SimulationWorker implements SessionWorker {
  private readonly project: SessionFiles;
  private readonly host: SessionHost;
  private readonly simulations: Simulations;

  constructor(page: SessionPage) {
    this.project = new SessionFiles(page);
    const { files } = this.project;
    this.host = new SessionHost(files, (sections) => page.publish(sections));
    const write = (path: string, bytes: Uint8Array): unknown => page.write(path, bytes);
    this.simulations = new Simulations(this.host, { files, runtime: workerRuntime(files), write });
  }

  async preview(files: ProjectFiles, entry: Entry): Promise<State | undefined> {
    return this.simulations.preview(filesWith(files), entry);
  }

  run(files: ProjectFiles, request: RunRequest): Promise<RunAnswer> {
    this.project.update(files);
    return this.simulations.run(request);
  }

  async setBreakpoints(breakpoints: LineBreakpoints): Promise<LineBreakpoints> {
    return this.simulations.setBreakpoints(breakpoints);
  }

  end(): Promise<void> {
    return this.simulations.end();
  }

  /** It answers unless a host controller has hung the worker. */
  async ping(): Promise<void> {}

  handle(command: Command, files: ProjectFiles | undefined): Promise<string | undefined> {
    if (files) this.project.update(files);
    return this.host.handle(command);
  }

  async frame(camera: number): Promise<Uint8Array | undefined> {
    return this.host.frame(camera);
  }

  async mazes(): Promise<readonly Maze[]> {
    return this.host.mazes();
  }
}

Object.assign(nextSteps, PAGE_STEPS);
expose(SimulationWorker);
