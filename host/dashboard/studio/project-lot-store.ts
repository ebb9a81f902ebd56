// Saves what is edited on the map into the project's world file.
import type { Files } from "../../../common/files.js";
import { withChanges } from "../../world/editing/changes.js";
import { isMapText } from "../../world/map-file.js";
import { EMPTY_LOT, readWorld, readWorldText, worldFromText } from "../../world/world-file.js";
import { freeLotName, type LotStore } from "../lot-draft.js";

/** A lot that has no file, or only a map, is saved under a name that is free. */
export function projectLotStore(
  files: Files,
  lotFile: string | undefined,
  write: (path: string, bytes: Uint8Array) => unknown,
): LotStore {
  const isOwn = lotFile !== undefined && !isMapText(readWorldText(files, lotFile), lotFile);
  const file = isOwn ? lotFile : freeLotName(files);
  let text = isOwn ? readWorldText(files, file) : EMPTY_LOT;
  return {
    file,
    world: isOwn ? readWorld(files, file) : { version: 1 },
    save(changes): void {
      // The file may have been typed in meanwhile.
      const before = files.statusIfThere(file) ? readWorldText(files, file) : text;
      worldFromText(before, file);
      const after = withChanges(before, file, changes);
      worldFromText(after, file);
      text = after;
      write(file, new TextEncoder().encode(text));
    },
  };
}
