// A project as the studio holds it: the same files that the command takes.

/** By path within the project, with forward slashes. A change makes a new map. */
export type ProjectFiles = ReadonlyMap<string, Uint8Array>;

/** What is run. A program with no world lies on a bench, and a world with no program runs what it names. */
export interface Entry {
  readonly program?: string;
  readonly world?: string;
  /** The program in view, if it is that of another robot than the first. It is what a real brick gets. */
  readonly partner?: string;
}

/** Line numbers, by the path of their file. */
export type LineBreakpoints = Readonly<Record<string, readonly number[]>>;
