// The open project, whether the browser or a folder keeps it.
import { causeOf } from "../../../common/user-error.js";
import { Drafts } from "../../dashboard/studio/drafts.js";
import { KeptProject } from "../../dashboard/studio/kept-project.js";
import type { ProjectFiles } from "../../dashboard/studio/project.js";
import type { ProjectInfo } from "../../dashboard/studio/shelf.js";
import type { Workspace } from "../../dashboard/studio/workspace.js";
import { BrowserShelf } from "./browser-shelf.js";
import { BrowserProjects } from "./browser-store.js";
import { folderStore } from "./folder-store.js";
import { draftStorage, randomId, recall, remember } from "./local-storage.js";

interface Opened {
  info: ProjectInfo;
  inView: string | undefined;
  readonly project: KeptProject;
}

export class BrowserWorkspace implements Workspace {
  readonly stored: BrowserProjects = new BrowserProjects(() => void this.refresh());
  readonly shelf: BrowserShelf = new BrowserShelf(this);
  /** All that this tab has opened, since one that was left may still have typing to save. */
  readonly opened = new Map<string, Opened>();
  /** `show` sets it before the page is given the workspace. */
  private current!: Opened;
  private readonly tab = randomId();
  private readonly listeners = new Set<() => void>();

  get id(): string {
    return this.current.info.id;
  }

  get name(): string {
    return this.current.info.name;
  }

  get files(): ProjectFiles {
    return this.current.project.files;
  }

  get isTrusted(): boolean {
    return this.current.info.isTrusted;
  }

  get firstFile(): string | undefined {
    const { inView } = this.current;
    if (inView !== undefined && this.files.has(inView)) return inView;
    const depthOf = (path: string): number => path.split("/").length;
    const paths = [...this.files.keys()].sort().sort((a, b) => depthOf(a) - depthOf(b));
    const lesson = this.shelf.lessons.find(({ program }) => this.files.has(program));
    return lesson?.program ?? paths.find((path) => path.endsWith(".ts")) ?? paths[0];
  }

  get trouble(): string | undefined {
    const others = [...this.opened.values()].filter(({ project }) => !project.isSaved);
    const project = [this.current, ...others].find((it) => it.project.failure)?.project;
    if (!project || project.isSaved) return project?.failure;
    const fate = project.isAtRisk ? "is lost if you close this tab" : "is kept in this browser until it can be saved";
    return `${project.failure} What you have typed ${fate}.`;
  }

  noteInView(path: string): void {
    this.current.inView = path;
    remember(`file ${this.id}`, path);
  }

  trust(): void {
    this.update({ isTrusted: true }).catch((error) => this.shelf.tell({ text: causeOf(error), isProblem: true }));
  }

  write(path: string, bytes: Uint8Array): void {
    this.current.project.change(path, bytes);
  }

  remove(path: string): void {
    this.current.project.change(path, undefined);
  }

  subscribe(listener: () => void): () => void {
    this.listeners.add(listener);
    return () => this.listeners.delete(listener);
  }

  notify(): void {
    for (const listener of this.listeners) listener();
  }

  async update(change: Partial<ProjectInfo>): Promise<void> {
    if (this.id === this.shelf.folder?.id) return;
    this.current.info = { ...this.current.info, ...change };
    this.notify();
    await this.stored.update(this.id, change);
  }

  /** A project that is not stored yet starts with `seed`. */
  async show(info: ProjectInfo, seed?: ProjectFiles, path?: string): Promise<void> {
    const opened = this.opened.get(info.id) ?? this.load(info, seed);
    this.opened.set(info.id, opened);
    await opened.project.sync();
    this.current = opened;
    if (path !== undefined) this.noteInView(path);
    remember(`project ${this.shelf.folder?.id ?? ""}`, info.id);
    this.notify();
  }

  /** Drops what this tab and the drafts have of a project that is deleted. */
  forget(id: string): void {
    this.opened.delete(id);
    const drafts = new Drafts(draftStorage, id, this.tab);
    for (const key of drafts.keys()) drafts.forget(key);
  }

  /** Looks for changes in the folder, and tries again what has failed. */
  poll(): void {
    for (const { info, project } of this.opened.values()) {
      const isWatched = info.id === this.shelf.folder?.id && project === this.current.project && !document.hidden;
      if (isWatched || project.failure) void project.sync();
    }
  }

  private async refresh(): Promise<void> {
    void this.current?.project.sync();
    for (const info of await this.stored.list().catch(() => [])) {
      const opened = this.opened.get(info.id);
      if (!opened || (opened.info.name === info.name && (opened.info.isTrusted || !info.isTrusted))) continue;
      opened.info = info;
      this.notify();
    }
  }

  private load(info: ProjectInfo, seed: ProjectFiles | undefined): Opened {
    const isFolder = info.id === this.shelf.folder?.id;
    const store = isFolder ? folderStore(info) : this.stored.storeOf(() => opened.info, seed !== undefined);
    const onConflict = (path: string, copy: string | undefined): void => {
      const cause = `${path} was changed in another ${isFolder ? "editor or tab" : "tab"}`;
      const text = copy
        ? `${cause} while you typed. It has that version now, and yours is in ${copy}.`
        : `${cause}, so it has not been removed.`;
      this.shelf.tell({ text, isProblem: true, path: copy });
    };
    const drafts = new Drafts(draftStorage, info.id, this.tab);
    const project = new KeptProject(store, drafts, () => this.notify(), onConflict, seed);
    const opened: Opened = { info, inView: recall(`file ${info.id}`), project };
    return opened;
  }
}
