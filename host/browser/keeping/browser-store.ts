// The projects that the browser keeps, in IndexedDB.
import { type DBSchema, type IDBPDatabase, openDB } from "idb";
import { UserError } from "../../../common/user-error.js";
import type { Draft } from "../../dashboard/studio/drafts.js";
import { mayReplace, type ProjectStore } from "../../dashboard/studio/kept-project.js";
import type { ProjectFiles } from "../../dashboard/studio/project.js";
import type { ProjectInfo } from "../../dashboard/studio/shelf.js";

const FORMAT = 1;
const BOTH = ["projects", "files"] as const;

interface Schema extends DBSchema {
  projects: { key: string; value: ProjectInfo };
  files: { key: string; value: ProjectFiles };
}

type Database = IDBPDatabase<Schema>;

const CAUSES: Readonly<Record<string, string>> = {
  QuotaExceededError: "This browser's storage is full. Save your work to files, and delete projects you do not need.",
  VersionError: "A newer studio has stored the projects in this browser. Save your work to files, and reload.",
};
const BLOCKED = "This browser does not let the studio store anything. Save your work to files, or allow site data.";

export class BrowserProjects {
  private database: Promise<Database> | undefined;
  private readonly tabs = new BroadcastChannel("rcxc-studio");

  /** `onChange` hears of what other tabs store. */
  constructor(onChange: () => void) {
    this.tabs.onmessage = onChange;
  }

  list(): Promise<ProjectInfo[]> {
    return this.use((database) => database.getAll("projects"));
  }

  async update(id: string, change: Partial<ProjectInfo>): Promise<void> {
    await this.use(async (database) => {
      const { store, done } = database.transaction("projects", "readwrite");
      const changing = store.get(id).then((info) => info && store.put({ ...info, ...change }));
      await Promise.all([changing, done]);
    });
    this.tabs.postMessage(id);
  }

  async delete(id: string): Promise<void> {
    await this.use((database) => {
      const transaction = database.transaction(BOTH, "readwrite");
      return Promise.all([...BOTH.map((name) => transaction.objectStore(name).delete(id)), transaction.done]);
    });
    this.tabs.postMessage(id);
  }

  /** A new project is stored at its first reading. One that another tab has deleted comes back if it is typed in. */
  storeOf(info: () => ProjectInfo, isNew: boolean): ProjectStore {
    let isToBeMade = isNew;
    return {
      read: async (known) => {
        if (isToBeMade) await this.save(info(), known, undefined);
        isToBeMade = false;
        return (await this.use((database) => database.get("files", info().id))) ?? known;
      },
      save: (draft, known) => this.save(info(), known, draft),
    };
  }

  /** One transaction compares and writes, so two tabs cannot both win. */
  private async save(info: ProjectInfo, known: ProjectFiles, draft: Draft | undefined): Promise<boolean> {
    const [isSaved] = await this.use((database) => {
      const transaction = database.transaction(BOTH, "readwrite", { durability: "strict" });
      const write = async (): Promise<boolean> => {
        const stored = await transaction.objectStore("files").get(info.id);
        const files = new Map(stored ?? known);
        if (draft && stored && !mayReplace(files.get(draft.path), draft)) return false;
        if (draft?.bytes) files.set(draft.path, draft.bytes);
        else if (draft) files.delete(draft.path);
        if (!stored) await transaction.objectStore("projects").put(info);
        await transaction.objectStore("files").put(files, info.id);
        return true;
      };
      return Promise.all([write(), transaction.done]);
    });
    this.tabs.postMessage(info.id);
    return isSaved;
  }

  private async use<Result>(act: (database: Database) => Promise<Result>): Promise<Result> {
    try {
      this.database ??= openDB<Schema>("rcxc-studio", FORMAT, {
        upgrade(database): void {
          database.createObjectStore("projects", { keyPath: "id" });
          database.createObjectStore("files");
        },
        blocking: () => void this.close(),
      });
      return await act(await this.database);
    } catch (error) {
      void this.close();
      throw new UserError(CAUSES[(error as Error | null)?.name ?? ""] ?? BLOCKED);
    }
  }

  /** The next use opens it afresh. */
  private async close(): Promise<void> {
    const { database } = this;
    this.database = undefined;
    (await database?.catch(() => undefined))?.close();
  }
}
