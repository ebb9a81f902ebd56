// Opens, makes and gives away projects. Nothing here replaces a user's work.
import { UserError } from "../../../common/user-error.js";
import { fileNameOf, pack, readChosen, type Unpacked } from "../../dashboard/studio/archive.js";
import { lessonsOf, neededBy, OWN_LESSONS } from "../../dashboard/studio/lessons.js";
import { fragmentOf, projectInFragment } from "../../dashboard/studio/link.js";
import type { ProjectFiles } from "../../dashboard/studio/project.js";
import { freeName, versionOf } from "../../dashboard/studio/project-rules.js";
import type { ChosenFile, Lesson, Notice, ProjectInfo, Shelf } from "../../dashboard/studio/shelf.js";
import { lessonsTemplate, lotTemplate, smallTemplate, type Template } from "../../setup/templates.js";
import { filesWith } from "../packaged-files.js";
import type { BrowserWorkspace } from "./browser-workspace.js";
import { servedFolder } from "./folder-store.js";
import { randomId, recall } from "./local-storage.js";

const MAX_NAME_LENGTH = 60;
const LESSONS: ProjectInfo = { id: "lessons", name: "Lessons", isTrusted: true };
const LOT: ProjectInfo = { id: "lot", name: "Parking lot", isTrusted: true };

const packaged = filesWith();
const served = servedFolder();
const lessonTexts = lessonsTemplate(packaged);
const lessonFiles = encoded(lessonTexts);

function encoded(template: Template): ProjectFiles {
  return new Map(Object.entries(template).map(([path, text]) => [path, new TextEncoder().encode(text)]));
}

export class BrowserShelf implements Shelf {
  readonly folder: ProjectInfo | undefined = served && { ...served, isTrusted: true };
  readonly lessons: readonly Lesson[] = lessonsOf(lessonTexts);
  notices: readonly Notice[] = [];

  constructor(private readonly workspace: BrowserWorkspace) {}

  get lessonInView(): Lesson | undefined {
    return this.lessons.find(({ paths }) => paths.includes(this.workspace.firstFile ?? ""));
  }

  get trouble(): string | undefined {
    return this.workspace.trouble;
  }

  tell(notice: Notice): void {
    this.notices = [...this.notices.filter(({ text }) => text !== notice.text), notice];
    this.workspace.notify();
  }

  dismiss(notice: Notice): void {
    this.notices = this.notices.filter((it) => it !== notice);
    this.workspace.notify();
  }

  /** With those that only this tab has, since the storage is full or blocked. */
  async projects(): Promise<readonly ProjectInfo[]> {
    const stored = await this.workspace.stored.list().catch(() => []);
    const opened = [...this.workspace.opened.values()].filter(({ project }) => project.failure).map(({ info }) => info);
    const byId = new Map([...opened, ...stored].map((info) => [info.id, info]));
    byId.delete(this.folder?.id ?? "");
    return [...byId.values()].sort((a, b) => a.name.localeCompare(b.name, "en", { numeric: true }));
  }

  /** Where this tab was, or else the folder, or where any tab was last, or the lessons. */
  async resume(): Promise<void> {
    const id = recall(`project ${this.folder?.id ?? ""}`, this.folder !== undefined);
    const info = (await this.projects()).find((it) => it.id === id) ?? this.folder;
    await (info ? this.workspace.show(info) : this.showOrMake(LESSONS, lessonFiles));
  }

  async open(id: string): Promise<void> {
    const info = [this.folder, ...(await this.projects())].find((it) => it?.id === id);
    if (!info) throw new UserError("That project has been deleted in another tab. Choose another.");
    await this.workspace.show(info);
  }

  async openLesson({ program, paths }: Lesson): Promise<void> {
    // An empty folder gets all the lessons, as from `rcxc init --lessons`.
    const isEmpty = this.workspace.files.size === 0;
    if (!this.isInFolder) await this.showOrMake(LESSONS, lessonFiles);
    this.add(
      new Map([...lessonFiles].filter(([path]) => (isEmpty && this.isInFolder) || paths.includes(path))),
      program,
    );
  }

  async openLot(): Promise<void> {
    const files = encoded(lotTemplate(packaged));
    if (!this.isInFolder) await this.showOrMake(LOT, files);
    // An AGV that is there may have no use for the modules.
    this.add(
      new Map([...files].filter(([path]) => !(path.startsWith("agv/") && this.workspace.files.has("agv.ts")))),
      "agv.ts",
    );
  }

  async openNew(): Promise<void> {
    const files = encoded(smallTemplate());
    if (this.isInFolder) this.add(files, "main.ts");
    else await this.make("My project", files, true);
  }

  restore({ paths }: Lesson): void {
    const { workspace } = this;
    const { files } = workspace;
    const own = [...files].filter(([path]) => paths.includes(path));
    const isChanged = (path: string): boolean => versionOf(files.get(path)) !== versionOf(lessonFiles.get(path));
    const within = (folder: string, path: string): string => path.replace(/^[^/]*/, folder);
    const folder = freeName(
      (suffix) => OWN_LESSONS + suffix,
      (name) => paths.some((path) => files.has(within(name, path))),
    );
    const hasOwn = own.some(([path]) => isChanged(path));
    if (hasOwn) for (const [path, bytes] of own) workspace.write(within(folder, path), bytes);
    for (const [path, bytes] of lessonFiles) if (paths.includes(path) && isChanged(path)) workspace.write(path, bytes);
    this.tell({ text: hasOwn ? `The original is back. Your version is in ${folder}/.` : "This is the original." });
  }

  async rename(name: string): Promise<void> {
    if (name.trim() === "") throw new UserError("A project needs a name. Type one.");
    await this.workspace.update({ name: await this.unusedName(name.trim(), this.workspace.id) });
  }

  async delete(id: string): Promise<void> {
    await this.workspace.opened.get(id)?.project.sync();
    await this.workspace.stored.delete(id);
    this.workspace.forget(id);
    if (id === this.workspace.id) await this.resume();
  }

  async openFiles(files: readonly ChosenFile[]): Promise<void> {
    await this.adopt(await readChosen(files));
  }

  /** Its first file is the one that its sender had in view. */
  async openLink(fragment: string): Promise<void> {
    const unpacked = projectInFragment(fragment);
    await this.adopt(unpacked, [...unpacked.files.keys()][0]);
  }

  archive(): { readonly name: string; readonly bytes: Uint8Array } {
    const { name, files } = this.workspace;
    return { name: `${fileNameOf(name)}.zip`, bytes: pack(name, files) };
  }

  link(): { readonly url: string; readonly paths: readonly string[] } {
    const { files, name, firstFile } = this.workspace;
    const lesson = this.lessonInView;
    const shared = [...(lesson ? neededBy(lesson, files) : files)];
    shared.sort(([a], [b]) => Number(b === firstFile) - Number(a === firstFile));
    const fragment = fragmentOf(lesson?.title.replace(/:.*/, "") ?? name, new Map(shared));
    return { url: location.origin + location.pathname + fragment, paths: shared.map(([path]) => path) };
  }

  private get isInFolder(): boolean {
    return this.workspace.id === this.folder?.id;
  }

  private add(files: ProjectFiles, first: string): void {
    for (const [path, bytes] of files) if (!this.workspace.files.has(path)) this.workspace.write(path, bytes);
    this.workspace.noteInView(first);
    this.workspace.notify();
  }

  private async showOrMake(info: ProjectInfo, seed: ProjectFiles): Promise<void> {
    const stored = (await this.projects()).find(({ id }) => id === info.id);
    if (!stored) this.workspace.opened.delete(info.id);
    await this.workspace.show(stored ?? info, stored ? undefined : seed);
  }

  private async make(name: string, files: ProjectFiles, isTrusted: boolean, first?: string): Promise<void> {
    await this.workspace.show({ id: randomId(), name: await this.unusedName(name), isTrusted }, files, first);
  }

  private async adopt({ name, files, leftOut }: Unpacked, first?: string): Promise<void> {
    await this.make(name, files, false, first);
    const where = this.folder ? `in this browser, and not in ${this.folder.name}` : "in this browser";
    const some = `${leftOut.slice(0, 3).join(", ")}${leftOut.length > 3 ? ` and ${leftOut.length - 3} more` : ""}`;
    const rest = leftOut.length > 0 ? ` Left out, as no program or world: ${some}.` : "";
    this.tell({ text: `${this.workspace.name} is a new project ${where}.${rest}` });
  }

  private async unusedName(wanted: string, ownId?: string): Promise<string> {
    const names = (await this.projects()).filter(({ id }) => id !== ownId).map(({ name }) => name);
    const name = [...wanted].slice(0, MAX_NAME_LENGTH).join("");
    return freeName(
      (suffix) => name + suffix.replace("-", " "),
      (it) => names.includes(it),
    );
  }
}
