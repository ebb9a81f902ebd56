// What the editor asks of the compiler. Every call brings the files, so an answer is never about other text.
import type { Finding } from "../../programs/findings.js";
import type { Entry, ProjectFiles } from "./project.js";

export interface Report {
  readonly findings: readonly Finding[];
  /** The robot program that the file belongs to. For a world it is the first one that it names. */
  readonly program?: string;
  /** That program's size, once it has been built. */
  readonly bytes?: number;
}

/** What a name is, and its doc comment. */
export interface Description {
  readonly code: string;
  readonly comment: string;
}

export interface Hover extends Description {
  readonly from: number;
  readonly to: number;
}

export interface Signature extends Description {
  /** Where in `code` the parameter stands that is being typed. */
  readonly parameter?: readonly [from: number, to: number];
}

export interface Suggestion {
  readonly name: string;
  /** TypeScript's word for it, such as `method`. */
  readonly kind: string;
  /** Given if it replaces more than the word that is being typed. */
  readonly from?: number;
  /** Given if the name has yet to be imported. */
  readonly importing?: { readonly module: string; readonly at: number; readonly text: string };
}

/** An offset counts a line break as one character, and a byte-order mark as none. */
export interface Language {
  /** What running the file at `path` means. */
  entryOf(files: ProjectFiles, path: string): Promise<Entry | undefined>;
  /** The errors that show without a build, in the file and in all that runs with it. */
  check(files: ProjectFiles, path: string): Promise<Report>;
  /** All the errors and warnings, and the size. It may take seconds, and holds up none of the others. */
  build(files: ProjectFiles, path: string): Promise<Report>;
  suggest(files: ProjectFiles, path: string, offset: number): Promise<readonly Suggestion[]>;
  describe(files: ProjectFiles, path: string, offset: number, suggestion: Suggestion): Promise<Description | undefined>;
  hover(files: ProjectFiles, path: string, offset: number): Promise<Hover | undefined>;
  signature(files: ProjectFiles, path: string, offset: number): Promise<Signature | undefined>;
}
