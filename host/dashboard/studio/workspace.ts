// The open project. An adapter keeps it, in the browser or in a folder.
import type { ProjectFiles } from "./project.js";
import type { Shelf } from "./shelf.js";

export interface Workspace {
  /** It changes when another project is opened. */
  readonly id: string;
  readonly name: string;
  /** As they are typed, whether or not they have been stored yet. */
  readonly files: ProjectFiles;
  /** The file to show when the project is opened: the one last in view. */
  readonly firstFile: string | undefined;
  /** The page calls this with each file that it shows, so that `firstFile` is that file after a reload. */
  noteInView(path: string): void;
  /** False for a project from a link or a file, until the user has allowed its host controllers to run. */
  readonly isTrusted: boolean;
  trust(): void;
  /** `files` has the change at once. */
  write(path: string, bytes: Uint8Array): void;
  remove(path: string): void;
  /** Hears of every change, also one from another tab or editor. Gives what ends that. */
  subscribe(listener: () => void): () => void;
  /** For the project menu. */
  readonly shelf: Shelf;
}
