// The files as a numbered build sees them: the same, but for one constant of the AGV's protocol.
import { decodeText } from "../../common/decode-text.js";
import { type FileStatus, Files } from "../../common/files.js";
import { memoised } from "../../common/memoise.js";

const SWITCH = "IS_NUMBERED: boolean = ";

class NumberedFiles extends Files {
  readonly packageFolder: string;

  constructor(private readonly files: Files) {
    super();
    this.packageFolder = files.packageFolder;
  }

  get workingFolder(): string {
    return this.files.workingFolder;
  }

  status(path: string): FileStatus {
    return this.files.status(path);
  }

  read(path: string): Uint8Array {
    const bytes = this.files.read(path);
    if (this.realPath(path) !== this.realPath(this.packageFile("robot", "agv-protocol.ts"))) return bytes;
    return new TextEncoder().encode(decodeText(bytes).replace(`${SWITCH}false`, `${SWITCH}true`));
  }

  list(folder: string): string[] {
    return this.files.list(folder);
  }

  realPath(path: string): string {
    return this.files.realPath(path);
  }
}

/** The compiler stays warm for as long as it is given the same object. */
export const numberedFiles: (files: Files) => Files = memoised((files: Files) => new NumberedFiles(files));
