// Saves values in a user's lot file, which is made if it is not there.
import { accessSync, constants, existsSync } from "node:fs";
import { dirname } from "node:path";
import { causeOf, UserError } from "../compiler/user-error.js";
import { type Change, checkEditable, withChanges } from "../host/planning/lot-edit.js";
import { EMPTY_LOT, parseLotText, readLotText } from "../host/planning/lot-file.js";
import type { World } from "../host/planning/world-schema.js";
import { replaceFile } from "./write-atomically.js";

const textOf = (file: string): string => (existsSync(file) ? readLotText(file) : EMPTY_LOT);

/** Refuses now what could not be saved later. */
export function openForSaving(file: string): World {
  const text = textOf(file);
  checkEditable(text, file);
  const world = parseLotText(text, file);
  try {
    accessSync(existsSync(file) ? file : dirname(file), constants.W_OK);
  } catch (error) {
    throw new UserError(`Cannot write ${file}: ${causeOf(error)}. Name another lot file.`);
  }
  return world;
}

/** The file is read afresh, since it may have been edited meanwhile. */
export function saveInLot(file: string, changes: readonly Change[]): void {
  const before = textOf(file);
  parseLotText(before, file);
  const text = withChanges(before, file, changes);
  parseLotText(text, file);
  try {
    replaceFile(file, Buffer.from(text));
  } catch (error) {
    throw new UserError(`Cannot write ${file}: ${causeOf(error)}.`);
  }
}
