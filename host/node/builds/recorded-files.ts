// All that a compile learns from files, kept so that the same questions can be asked again.
import { createHash } from "node:crypto";
import { type FileStatus, Files } from "../../../common/files.js";
import { causeOf } from "../../../common/user-error.js";

type Question = "status" | "read" | "list" | "realPath";

export interface Observation {
  readonly question: Question;
  readonly path: string;
  readonly answer: string;
}

export class RecordedFiles extends Files {
  readonly packageFolder: string;
  private readonly observations = new Map<string, Observation>();

  constructor(private readonly files: Files) {
    super();
    this.packageFolder = files.packageFolder;
  }

  get workingFolder(): string {
    return this.files.workingFolder;
  }

  /** If a file changes during `work`, both of its answers are kept, and they can never hold together. */
  async record<Result>(work: () => Promise<Result>): Promise<{ result: Result; observations: Observation[] }> {
    // A warm TypeScript remembers what it saw of these, and does not look again.
    for (const [key, { path }] of this.observations) if (!path.endsWith("package.json")) this.observations.delete(key);
    const result = await work();
    return { result, observations: [...this.observations.values()] };
  }

  status(path: string): FileStatus {
    return this.observe("status", path, () => this.files.status(path));
  }

  read(path: string): Uint8Array {
    return this.observe("read", path, () => this.files.read(path));
  }

  list(folder: string): string[] {
    return this.observe("list", folder, () => this.files.list(folder));
  }

  realPath(path: string): string {
    return this.observe("realPath", path, () => this.files.realPath(path));
  }

  private observe<Result>(question: Question, path: string, ask: () => Result): Result {
    const note = (answer: string): unknown =>
      this.observations.set([question, path, answer].join("\0"), { question, path, answer });
    try {
      const result = ask();
      note(answerOf(result));
      return result;
    } catch (error) {
      note(causeOf(error));
      throw error;
    }
  }
}

/** They are asked in the compile's order, so nothing is read that is no longer an ordinary file of the same size. */
export function stillHold(files: Files, observations: readonly Observation[]): boolean {
  return observations.every(({ question, path, answer }) => {
    try {
      return answerOf(files[question](path)) === answer;
    } catch (error) {
      return causeOf(error) === answer;
    }
  });
}

function answerOf(result: unknown): string {
  if (result instanceof Uint8Array) return createHash("sha256").update(result).digest("hex");
  // A folder's size depends on what else is in it.
  return (result as Partial<FileStatus>).isFolder ? "folder" : JSON.stringify(result);
}
