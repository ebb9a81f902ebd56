// Keeps a project's files in step with their store, which other tabs and editors change too.
import { equalBytes } from "../../../common/bytes.js";
import { causeOf } from "../../../common/user-error.js";
import type { Draft, Drafts } from "./drafts.js";
import type { ProjectFiles } from "./project.js";
import { freeName, versionOf } from "./project-rules.js";

/** A failure's message is shown to the user. */
export interface ProjectStore {
  /** `known` is what it last gave, with what has been saved since. */
  read(known: ProjectFiles): Promise<ProjectFiles>;
  /** False, with nothing changed, unless `mayReplace` allows it. */
  save(draft: Draft, known: ProjectFiles): Promise<boolean>;
}

/** `copy` holds the user's version. There is none if they had removed the file. */
export type OnConflict = (path: string, copy: string | undefined) => void;

/** A file that has been removed meanwhile has nothing to lose. */
export function mayReplace(stored: Uint8Array | undefined, { bytes, ancestors }: Draft): boolean {
  return !stored || [versionOf(bytes), ...ancestors].includes(versionOf(stored));
}

/** The store can have only one of the first versions, whose answer was lost, or of the last, from another tab. */
const KEPT_ANCESTORS = 50;

export class KeptProject {
  files: ProjectFiles = new Map();
  /** Why the last try at the store failed. */
  failure: string | undefined;
  private stored = new Map<string, Uint8Array>();
  /** By their keys, the oldest first. Those of other tabs were there when the project was opened. */
  private readonly pending = new Map<string, Draft>();
  private readonly unnoted = new Set<string>();
  /** A new project's drafts could not be found again until its store has it. */
  private isMade: boolean;
  private running: Promise<void> | undefined;
  private isWanted: boolean = false;

  constructor(
    private readonly store: ProjectStore,
    private readonly drafts: Drafts,
    private readonly onChange: () => void,
    private readonly onConflict: OnConflict,
    seed?: ProjectFiles,
  ) {
    this.isMade = seed === undefined;
    this.stored = new Map(seed);
    for (const key of drafts.keys()) this.reread(key);
    this.files = this.overlaid();
  }

  get isSaved(): boolean {
    return this.pending.size === 0;
  }

  /** Whether some typing is in this page alone. */
  get isAtRisk(): boolean {
    return this.unnoted.size > 0 || (!this.isMade && !this.isSaved);
  }

  change(path: string, bytes: Uint8Array | undefined): void {
    const [key, earlier] = [...this.pending].findLast(([, it]) => it.path === path) ?? [];
    const ancestors = [...(earlier?.ancestors ?? []), versionOf(this.files.get(path))];
    if (ancestors.length > 2 * KEPT_ANCESTORS) ancestors.splice(KEPT_ANCESTORS, 1);
    this.note({ path, bytes, ancestors });
    // Another tab's draft lives on in this one, which was typed over it.
    if (key && earlier && key !== this.drafts.keyOf(path) && !this.isAtRisk) this.forget(key, earlier);
    this.show();
    void this.sync();
  }

  /** Saves what is pending, and takes in what others have changed. It does not fail. */
  sync(): Promise<void> {
    this.isWanted = true;
    this.running ??= this.syncWhileWanted();
    return this.running;
  }

  private async syncWhileWanted(): Promise<void> {
    // The changes of one act, such as a renaming, are taken together.
    await undefined;
    while (this.isWanted) {
      this.isWanted = false;
      const before = this.failure;
      const failures: unknown[] = [];
      const isRemoval = (key: string): number => Number(!this.pending.get(key)?.bytes);
      for (const key of [...this.pending.keys()].sort((a, b) => isRemoval(a) - isRemoval(b))) {
        // A renamed file keeps its old name until it is stored under the new one.
        const mustWait = isRemoval(key) && [...this.pending.values()].some((it) => it.bytes);
        if (!mustWait) await this.save(key).catch((error) => failures.push(error));
      }
      await this.read().catch((error) => failures.push(error));
      this.failure = failures.length > 0 ? causeOf(failures[0]) : undefined;
      this.show(this.failure !== before);
    }
    this.running = undefined;
  }

  private async read(): Promise<void> {
    this.stored = new Map(await this.store.read(this.stored));
    this.isMade = true;
  }

  private async save(key: string): Promise<void> {
    const isOwn = key === this.drafts.keyOf(this.pending.get(key)?.path ?? "");
    // Another tab may be alive, and have typed on or saved it.
    if (!isOwn) this.reread(key);
    const draft = this.pending.get(key);
    if (!draft) return;
    if (!(await this.store.save(draft, this.stored))) return this.setAside(key);
    if (draft.bytes) this.stored.set(draft.path, draft.bytes);
    else this.stored.delete(draft.path);
    const latest = this.pending.get(key) ?? draft;
    if (latest === draft) this.forget(key, draft);
    // Only what was typed since this draft is still to be saved.
    else this.note({ ...latest, ancestors: latest.ancestors.slice(Math.max(0, indexAmong(latest, draft))) });
  }

  /** The other version keeps the name, and this one becomes a file beside it. */
  private async setAside(key: string): Promise<void> {
    await this.read();
    const draft = this.pending.get(key);
    if (!draft) return;
    const { path, bytes } = draft;
    const taken = [...this.stored.keys(), ...this.files.keys()].map((it) => it.toLowerCase());
    const copy = freeName(
      (suffix) => path.replace(/(\.[^./]*)?$/, `-mine${suffix}$1`),
      (name) => taken.includes(name.toLowerCase()),
    );
    if (bytes) this.note({ path: copy, bytes, ancestors: [] });
    this.forget(key, draft);
    this.isWanted = true;
    this.show();
    this.onConflict(path, bytes && copy);
  }

  private reread(key: string): void {
    const draft = this.drafts.read(key);
    if (draft) this.pending.set(key, draft);
    else this.pending.delete(key);
  }

  private note(draft: Draft): void {
    const key = this.drafts.keyOf(draft.path);
    this.pending.set(key, draft);
    if (this.drafts.note(draft)) this.unnoted.delete(key);
    else this.unnoted.add(key);
  }

  private forget(key: string, { path, bytes }: Draft): void {
    const isOwn = key === this.drafts.keyOf(path);
    if (isOwn || versionOf(this.drafts.read(key)?.bytes) === versionOf(bytes)) this.drafts.forget(key);
    this.pending.delete(key);
    this.unnoted.delete(key);
  }

  /** What has not changed keeps its identity, so the page can tell. */
  private overlaid(): ProjectFiles {
    const files = new Map(this.stored);
    for (const { path, bytes } of this.pending.values()) {
      if (bytes) files.set(path, bytes);
      else files.delete(path);
    }
    for (const [path, bytes] of files) {
      const old = this.files.get(path);
      if (old && old !== bytes && equalBytes(old, bytes)) files.set(path, old);
    }
    const isSame = files.size === this.files.size && [...files].every(([path, it]) => this.files.get(path) === it);
    return isSame ? this.files : files;
  }

  private show(hasNews: boolean = false): void {
    const before = this.files;
    this.files = this.overlaid();
    if (hasNews || this.files !== before) this.onChange();
  }
}

function indexAmong(later: Draft, earlier: Draft): number {
  return later.ancestors.lastIndexOf(versionOf(earlier.bytes));
}
