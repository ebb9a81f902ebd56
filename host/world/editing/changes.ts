// Changes values in the text of a lot file. Comments and line ends stay, and JSON stays JSON.
import { isAlias, isSeq, parse } from "yaml";
import { UNDECODED } from "../../../common/decode-text.js";
import { UserError } from "../../../common/user-error.js";
import { isMapText } from "../map-file.js";
import type { KeyPath } from "../schema/parts.js";
import type { Calibration } from "../schema/world.js";
import { YamlEditor } from "./yaml-editor.js";
import { isCompound } from "./yaml-values.js";

/**
 * A value that is left out removes the key. With `was`, a list only loses and gains the items by which it differs from
 * that, so those that stay keep their comments, and those that were added to the file meanwhile stay too.
 */
export type Change = readonly [path: KeyPath, value: unknown, was?: readonly unknown[]];

export function checkEditable(text: string, file: string): void {
  if (isMapText(text, file)) throw new UserError(`${file} is a map, where rcxc cannot save. Name a YAML lot file.`);
  if (text.includes(UNDECODED))
    throw new UserError(`${file} has characters that are not UTF-8, which saving would spoil. Save it as UTF-8 first.`);
}

/** `text` is that of a valid lot. */
export function withChanges(text: string, file: string, changes: readonly Change[]): string {
  checkEditable(text, file);
  const body = text.replaceAll("\r\n", "\n");
  const editor = new YamlEditor(body.endsWith("\n") ? body : `${body}\n`);
  for (const [path, value, was] of changes) {
    checkNoAlias(editor, path, file);
    const isEmpty = value === undefined || (Array.isArray(value) && value.length === 0);
    if (was && Array.isArray(value) && isSeq(editor.nodeAt(path))) changeList(editor, path, was, value);
    else if (isEmpty) removeOrRename(editor, path, changes);
    else editor.set(path, value);
  }
  const saved = isJson(body) ? `${JSON.stringify(parse(editor.text), undefined, 2)}\n` : editor.text;
  return saved.replaceAll("\n", text.includes("\r\n") ? "\r\n" : "\n");
}

function checkNoAlias(editor: YamlEditor, path: KeyPath, file: string): void {
  for (let depth = 1; depth < path.length; depth++) {
    const above = path.slice(0, depth);
    if (isAlias(editor.nodeAt(above)))
      throw new UserError(`${file} has an alias for ${above.join(".")}, so rcxc cannot save there. Write it out.`);
  }
}

function changeList(editor: YamlEditor, path: KeyPath, was: readonly unknown[], values: readonly unknown[]): void {
  const listed = editor.valueAt(path);
  const inFile: readonly unknown[] = Array.isArray(listed) ? listed : [];
  // Whatever is left here was added to the file meanwhile.
  const foreign = new Set(inFile.keys());
  const claim = (value: unknown): number | undefined => {
    const index = [...foreign].find((it) => isSameData(inFile[it], value));
    if (index !== undefined) foreign.delete(index);
    return index;
  };
  const positions = was.map(claim);
  const origins = originsOf(was, values, path[0] === "rides");
  let length = inFile.length;
  for (const [index, value] of values.entries()) {
    const origin = origins[index];
    if (origin !== undefined && isSameData(was[origin], value)) continue;
    const position = origin === undefined ? undefined : positions[origin];
    if (position !== undefined) editor.set([...path, position], value);
    else if (claim(value) === undefined) editor.set([...path, length++], value);
  }
  const gone = positions.filter((_, index) => !origins.includes(index));
  if (length === gone.filter((position) => position !== undefined).length) editor.remove(path);
  else
    for (const position of [...inFile.keys()].reverse())
      if (gone.includes(position)) editor.remove([...path, position]);
}

/** For each value, the index of the item that it was, if it is not new. New ones go last. */
function originsOf(was: readonly unknown[], values: readonly unknown[], keepsOrder: boolean): (number | undefined)[] {
  let free = [...was.keys()];
  const hasGone = (index: number): boolean => !values.some((value) => isSameData(value, was[index]));
  return values.map((value) => {
    const same = free.find((index) => isSameData(was[index], value));
    const origin = same ?? free.find((index) => isAlike(was[index], value) && hasGone(index));
    free = free.filter((index) => (keepsOrder ? index > (origin ?? was.length) : index !== origin));
    return origin;
  });
}

/** Whether one is the other after an edit: a road that is reversed, or an item with some value left as it was. */
function isAlike(a: unknown, b: unknown): boolean {
  if (isCompound(a) && isCompound(b))
    return Object.keys(a).some((key) => a[key] !== undefined && isSameData(a[key], b[key]));
  return typeof a === "string" && a.split(":").reverse().join(":") === b;
}

/** Where a key goes and a new one beside it gets its value, it is renamed in place, and keeps its comments. */
function removeOrRename(editor: YamlEditor, path: KeyPath, changes: readonly Change[]): void {
  const old = editor.valueAt(path) ?? undefined;
  const isReplacement = ([other, value]: Change): boolean =>
    isSameData(other.slice(0, -1), path.slice(0, -1)) && isSameData(value, old) && editor.nodeAt(other) === undefined;
  const name = old !== undefined && path.length > 1 ? changes.find(isReplacement)?.[0].at(-1) : undefined;
  if (typeof name === "string") editor.rename(path, name);
  else editor.remove(path);
}

/** A key without a value is as good as left out. */
function isSameData(a: unknown, b: unknown): boolean {
  if (!isCompound(a) || !isCompound(b)) return (a ?? undefined) === (b ?? undefined);
  return [...Object.keys(a), ...Object.keys(b)].every((key) => isSameData(a[key], b[key]));
}

/** The changes that turn one world into another. Robots and cameras are changed in place, since their paths may have been resolved. */
export function changesBetween(before: unknown, after: unknown, path: KeyPath = []): Change[] {
  const isEmpty = isCompound(after) && Object.values(after).every((value) => value === undefined);
  if (isSameData(before, after) || (before === undefined && isEmpty)) return [];
  const isInPlace = !Array.isArray(after) || (path.length === 1 && ["robots", "cameras"].includes(String(path[0])));
  if (!isInPlace && path.length === 1) return [[path, after, Array.isArray(before) ? before : []]];
  if (!isCompound(after) || !isInPlace) return [[path, after]];
  const old = isCompound(before) ? before : {};
  return [...new Set([...Object.keys(old), ...Object.keys(after)])].flatMap((key) =>
    changesBetween(Object.hasOwn(old, key) ? old[key] : undefined, Object.hasOwn(after, key) ? after[key] : undefined, [
      ...path,
      Array.isArray(after) ? Number(key) : key,
    ]),
  );
}

/** The changes that replace a robot's calibration. Robots count from 0. */
export function calibrationChanges({ leftEye, rightEye, speed }: Required<Calibration>, robot: number = 0): Change[] {
  const base = ["robots", robot, "calibration"];
  const levels = Object.entries({ leftEye, rightEye }).flatMap(([eye, { floor, tape }]): Change[] => [
    [[...base, eye, "floor"], floor],
    [[...base, eye, "tape"], tape],
  ]);
  return [...levels, [[...base, "speed"], speed]];
}

function isJson(text: string): boolean {
  try {
    JSON.parse(text);
    return true;
  } catch {
    return false;
  }
}
