// What the editor asks of the compiler. Every call brings the files, so an answer is never about other text.
import type { Entry, ProjectFiles } from "./project.js";

export interface Language {
  /** What running the file at `path` means. */
  entryOf(files: ProjectFiles, path: string): Promise<Entry | undefined>;
}
