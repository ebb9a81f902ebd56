import { InMemoryFileSystemHost } from "ts-morph";
import { decodeText } from "../../../common/decode-text.js";
import type { Files } from "../../../common/files.js";

/** ts-morph's view of an adapter's files. Only reads reach them, so the compiler cannot change a file. */
export class SourceFileSystem extends InMemoryFileSystemHost {
  /** Hears of a path just before it is read or looked for, so also of those that are missing or refused. */
  onInput: ((path: string) => void) | undefined;

  constructor(readonly files: Files) {
    super();
  }

  override readFileSync(path: string): string {
    return decodeText(this.files.read(path));
  }

  override fileExistsSync(path: string): boolean {
    this.onInput?.(path);
    return this.files.statusIfThere(path)?.isFile === true;
  }

  override directoryExistsSync(path: string): boolean {
    return this.files.statusIfThere(path)?.isFolder === true;
  }

  override realpathSync(path: string): string {
    return this.files.realPath(path).replaceAll("\\", "/");
  }

  override getCurrentDirectory(): string {
    return this.files.absolute(".");
  }
}
