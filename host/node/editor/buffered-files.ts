import { basename, dirname, join } from "pathe";
import { type FileStatus, Files } from "../../../common/files.js";
import { disk } from "../disk.js";

/** The disk, with an editor's text in place of the files that it holds, whether or not they have ever been saved. */
export class BufferedFiles extends Files {
  readonly packageFolder: string = disk.packageFolder;
  workingFolder: string = disk.workingFolder;
  /** By real path. */
  private buffers = new Map<string, Uint8Array>();

  hold(workingFolder: string, texts: ReadonlyMap<string, string>): void {
    this.workingFolder = workingFolder;
    this.buffers = new Map([...texts].map(([path, text]) => [this.realPath(path), Buffer.from(text)]));
  }

  status(path: string): FileStatus {
    const buffer = this.buffers.get(this.realPath(path));
    return buffer ? { isFile: true, isFolder: false, size: buffer.length } : disk.status(this.absolute(path));
  }

  read(path: string): Uint8Array {
    return this.buffers.get(this.realPath(path)) ?? disk.read(this.absolute(path));
  }

  list(folder: string): string[] {
    return disk.list(this.absolute(folder));
  }

  /** A file that is not on the disk has the path that it will have once it is saved. */
  realPath(path: string): string {
    const absolute = this.absolute(path);
    try {
      return this.absolute(disk.realPath(absolute));
    } catch (error) {
      if (dirname(absolute) === absolute) throw error;
      return join(this.realPath(dirname(absolute)), basename(absolute));
    }
  }
}
