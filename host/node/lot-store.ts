// Saves values in a user's lot file, which is made if it is not there.
import { accessSync, constants, existsSync, statSync } from "node:fs";
import { dirname } from "node:path";
import { causeOf, UserError } from "../../common/user-error.js";
import { freeLotName, type LotStore } from "../dashboard/lot-draft.js";
import { type Change, checkEditable, withChanges } from "../world/editing/changes.js";
import { isMapText } from "../world/map-file.js";
import type { World } from "../world/schema/world.js";
import { EMPTY_LOT, readWorld, readWorldText, worldFromText } from "../world/world-file.js";
import { disk } from "./disk.js";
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
    return existsSync(this.file) ? readWorldText(disk, this.file) : this.text;
  }
}

/** A lot that has no file, or only a map, is saved under a name that is free. */
export function lotStoreFor(lotFile: string | undefined): LotStore {
  const isOwn = lotFile !== undefined && !isMapText(readWorldText(disk, lotFile), lotFile);
  if (isOwn) return storeIn(lotFile);
  let taken: LotSaver | undefined;
  return {
    world: { version: 1 },
    get file(): string {
      return taken?.file ?? freeLotName(disk);
    },
    save(changes): void {
      const saver = taken ?? new LotSaver(this.file);
      saver.save(changes);
      taken = saver;
    },
  };
}

function storeIn(file: string): LotStore {
  const stamp = (): number | undefined => statSync(file, { throwIfNoEntry: false })?.mtimeMs;
  let known = stamp();
  const saver = new LotSaver(file);
  return {
    file,
    world: readWorld(disk, file),
    hasChanged: () => stamp() !== known,
    save(changes): void {
      const wasKnown = [known, undefined].includes(stamp());
      saver.save(changes);
      if (wasKnown) known = stamp();
    },
  };
}
