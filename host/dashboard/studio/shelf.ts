// The user's projects, and the ways in and out of the studio.

export interface ProjectInfo {
  readonly id: string;
  readonly name: string;
  readonly isTrusted: boolean;
}

export interface Lesson {
  readonly title: string;
  readonly program: string;
  /** Its programs and its world. */
  readonly paths: readonly string[];
}

export interface Notice {
  readonly text: string;
  readonly isProblem?: boolean;
  /** A file that the notice offers to show. */
  readonly path?: string;
  readonly offersReload?: boolean;
}

/** As a browser's `File`. Its path is within the folder that was chosen. */
export interface ChosenFile {
  readonly path: string;
  readonly size: number;
  read(): Promise<Uint8Array>;
}

/** What opens something leaves the file to show in the workspace's `firstFile`. A refusal is a `UserError`. */
export interface Shelf {
  /** The folder that `rcxc studio` serves. */
  readonly folder: ProjectInfo | undefined;
  readonly lessons: readonly Lesson[];
  /** The lesson that the file in view belongs to. */
  readonly lessonInView: Lesson | undefined;
  /** Why the work is not being saved, for as long as that lasts. */
  readonly trouble: string | undefined;
  readonly notices: readonly Notice[];
  tell(notice: Notice): void;
  dismiss(notice: Notice): void;
  /** Those in the browser. */
  projects(): Promise<readonly ProjectInfo[]>;
  open(id: string): Promise<void>;
  /** While the folder is open, these three add their files to it, and keep those that are there. */
  openLesson(lesson: Lesson): Promise<void>;
  openLot(): Promise<void>;
  openNew(): Promise<void>;
  /** The user's version moves to another folder of the project. */
  restore(lesson: Lesson): void;
  rename(name: string): Promise<void>;
  delete(id: string): Promise<void>;
  /** They become a new project in the browser. */
  openFiles(files: readonly ChosenFile[]): Promise<void>;
  archive(): { readonly name: string; readonly bytes: Uint8Array };
  link(): { readonly url: string; readonly paths: readonly string[] };
}
