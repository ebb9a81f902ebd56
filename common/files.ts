// All that the core knows of files. An adapter supplies them, from a disk or from memory.
import { join, relative, resolve } from "pathe";

export const TYPESCRIPT_FILE: RegExp = /\.m?ts$/i;

export interface FileStatus {
  readonly isFile: boolean;
  readonly isFolder: boolean;
  readonly size: number;
}

/** A path may be relative to the working folder. A method that cannot reach its path throws an error for `causeOf`. */
export abstract class Files {
  abstract readonly workingFolder: string;
  /** Holds rcxc's own files, such as `robot/index.ts`. */
  abstract readonly packageFolder: string;

  abstract status(path: string): FileStatus;
  abstract read(path: string): Uint8Array;
  /** The names in a folder. */
  abstract list(folder: string): string[];
  /** Absolute, and with every link followed. */
  abstract realPath(path: string): string;

  /** Nothing if the path cannot be reached. */
  statusIfThere(path: string): FileStatus | undefined {
    try {
      return this.status(path);
    } catch {
      return undefined;
    }
  }

  /** Throws if there is no ordinary file at `path`. */
  sizeOf(path: string): number {
    const { isFile, size } = this.status(path);
    if (!isFile) throw new Error("it is not a file");
    return size;
  }

  absolute(path: string): string {
    return resolve(this.workingFolder, path);
  }

  packageFile(...segments: readonly string[]): string {
    return join(this.packageFolder, ...segments);
  }

  /** For messages: relative if it lies below the working folder. */
  shortPath(path: string): string {
    const fromHere = relative(this.workingFolder, this.absolute(path));
    return fromHere.startsWith("..") ? path : fromHere;
  }
}
