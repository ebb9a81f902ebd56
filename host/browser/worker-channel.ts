// The channel to a session in a worker.
import type { Command } from "../dashboard/commands.js";
import type { Channel, News } from "../dashboard/page/channel.js";
import type { State } from "../dashboard/protocol.js";
import type { ProjectFiles } from "../dashboard/studio/project.js";
import type { Publish } from "../dashboard/studio/session-host.js";
import type { Workspace } from "../dashboard/studio/workspace.js";
import type { Maze } from "../lab/mazes/maze.js";
import type { Compiler } from "./workers/compiler.js";

/** What a session's worker may ask of the page. */
export interface SessionPage extends Compiler {
  readonly publish: Publish;
  /** Puts a lot that was edited on the map into the project. */
  write(path: string, bytes: Uint8Array): Promise<void>;
}

/** What the page may ask of a session's worker. */
export interface SessionWorker {
  /** `files` come with the commands that read them. */
  handle(command: Command, files: ProjectFiles | undefined): Promise<string | undefined>;
  frame(camera: number): Promise<Uint8Array | undefined>;
  mazes(): Promise<readonly Maze[]>;
}

const READING_FILES: readonly Command["kind"][] = ["download", "saveLot", "setDebug"];

export class WorkerChannel implements Channel {
  state: State | undefined;
  /** To be handed to the worker, as a proxy. */
  readonly page: SessionPage;
  private readonly listeners = new Set<(news: News) => void>();

  /** `worker` gives none while there is no session. */
  constructor(
    private readonly worker: () => SessionWorker | undefined,
    private readonly workspace: Workspace,
    compiler: Compiler,
  ) {
    this.page = {
      compile: (files, file, options) => compiler.compile(files, file, options),
      publish: async (sections) => this.setState(sections && { ...this.state, ...JSON.parse(sections) }),
      write: async (path, bytes) => workspace.write(path, bytes),
    };
  }

  setState(state: State | undefined): void {
    this.state = state;
    for (const listener of this.listeners) listener({ state, isConnected: true });
  }

  follow(onNews: (news: News) => void): () => void {
    this.listeners.add(onNews);
    onNews({ state: this.state, isConnected: true });
    return () => this.listeners.delete(onNews);
  }

  async post(command: Command): Promise<string | undefined> {
    return this.worker()?.handle(command, READING_FILES.includes(command.kind) ? this.workspace.files : undefined);
  }

  async frame(camera: number): Promise<Uint8Array | undefined> {
    return this.worker()?.frame(camera);
  }

  async mazes(): Promise<readonly Maze[]> {
    return (await this.worker()?.mazes()) ?? [];
  }
}
