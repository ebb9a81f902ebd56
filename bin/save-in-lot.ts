// Saves values in a user's lot file, which is made if it is not there.
import { accessSync, constants, existsSync } from "node:fs";
import { dirname } from "node:path";
import { causeOf, UserError } from "../common/user-error.js";
import { type Change, checkEditable, withChanges } from "../host/world/editing/changes.js";
import type { World } from "../host/world/schema/world.js";
import { EMPTY_LOT, readWorldText, worldFromText } from "../host/world/world-file.js";
import { replaceFile } from "./write-atomically.js";

export class LotSaver {
  /** As it was last read or saved. If the file goes, the changes are made to this, so that the whole lot is saved. */
  private text: string = EMPTY_LOT;

  constructor(readonly file: string) {
    this.text = this.latestText();
  }

  /** Refuses now what could not be saved later. */
  check(): World {
    const { file, text } = this;
    checkEditable(text, file);
    const world = worldFromText(text, file);
    try {
      accessSync(existsSync(file) ? file : dirname(file), constants.W_OK);
    } catch (error) {
      throw new UserError(`Cannot write ${file}: ${causeOf(error)}. Name another lot file.`);
    }
    return world;
  }

  /** The file is read afresh, since it may have been edited meanwhile. */
  save(changes: readonly Change[]): void {
    const { file } = this;
    const before = this.latestText();
    worldFromText(before, file);
    const text = withChanges(before, file, changes);
    worldFromText(text, file);
    try {
      replaceFile(file, Buffer.from(text));
    } catch (error) {
      throw new UserError(`Cannot write ${file}: ${causeOf(error)}. Mend that, and save again.`);
    }
    this.text = text;
  }

  private latestText(): string {
    return existsSync(this.file) ? readWorldText(this.file) : this.text;
  }
}
