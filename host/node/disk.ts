import { closeSync, openSync, readdirSync, readFileSync, readSync, realpathSync, statSync } from "node:fs";
import { createRequire } from "node:module";
import { dirname } from "node:path";
import { type FileStatus, Files } from "../../common/files.js";

class Disk extends Files {
  /** The same whether rcxc runs from its sources or from `dist/`. */
  readonly packageFolder: string = dirname(createRequire(import.meta.url).resolve("rcxc/package.json"));

  get workingFolder(): string {
    return process.cwd();
  }

  status(path: string): FileStatus {
    const stats = statSync(path);
    return { isFile: stats.isFile(), isFolder: stats.isDirectory(), size: stats.size };
  }

  read(path: string): Uint8Array {
    return readFileSync(path);
  }

  list(folder: string): string[] {
    return readdirSync(folder);
  }

  realPath(path: string): string {
    return realpathSync(path);
  }
}

export const disk: Files = new Disk();

export const packageFile = (...segments: readonly string[]): string => disk.packageFile(...segments);

export function startOf(path: string, size: number): Buffer {
  const content = Buffer.alloc(size);
  const descriptor = openSync(path, "r");
  try {
    readSync(descriptor, content);
    return content;
  } finally {
    closeSync(descriptor);
  }
}
