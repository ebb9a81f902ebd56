import { type FileStatus, Files } from "./files.js";

/** Files in memory. rcxc's own belong under `/rcxc`, and a folder is there while it holds a file. */
export class MemoryFiles extends Files {
  readonly workingFolder: string = "/project";
  readonly packageFolder: string = "/rcxc";
  private readonly contents = new Map<string, Uint8Array>();

  write(path: string, content: string | Uint8Array): void {
    this.contents.set(this.absolute(path), typeof content === "string" ? new TextEncoder().encode(content) : content);
  }

  /** Makes these all that the working folder holds. */
  replaceProject(project: ReadonlyMap<string, Uint8Array>): void {
    for (const path of this.contents.keys()) if (path.startsWith(`${this.workingFolder}/`)) this.contents.delete(path);
    for (const [path, bytes] of project) this.write(path, bytes);
  }

  status(path: string): FileStatus {
    const isFolder = this.list(path).length > 0;
    return { isFile: !isFolder, isFolder, size: isFolder ? 0 : this.read(path).length };
  }

  read(path: string): Uint8Array {
    const bytes = this.contents.get(this.absolute(path));
    if (!bytes) throw Object.assign(new Error(`${path} is missing`), { code: "ENOENT" });
    return bytes;
  }

  list(folder: string): string[] {
    const prefix = this.absolute(folder).replace(/\/?$/, "/");
    const within = [...this.contents.keys()].filter((path) => path.startsWith(prefix));
    return [...new Set(within.map((path) => path.slice(prefix.length).split("/")[0]))];
  }

  realPath(path: string): string {
    return this.absolute(path);
  }
}
