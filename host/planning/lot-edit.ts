// Changes values in the text of a lot file. Comments and line ends stay, and JSON stays JSON.

import { type Document, isCollection, isMap, isNode, isScalar, isSeq, parseDocument } from "yaml";
import { UNDECODED } from "../../compiler/decode-text.js";
import { UserError } from "../../compiler/user-error.js";
import { isMapText } from "./map-file.js";
import type { KeyPath } from "./schema-parts.js";
import type { Calibration } from "./world-schema.js";

const BYTE_ORDER_MARK = "\ufeff";
/** What is made this deep or deeper is written on one line. */
const FLOW_DEPTH = 4;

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
  const document: Document = parseDocument(text);
  const ensure = (path: KeyPath, empty: object): void => {
    const old = document.getIn(path, true);
    if (isCollection(old)) return;
    if (old !== undefined && !isScalar(old))
      throw new UserError(`${file} has an alias for ${path.join(".")}, so rcxc cannot save there. Write it out.`);
    const { comment, commentBefore } = old ?? {};
    const created = Object.assign(document.createNode(empty), { flow: path.length >= FLOW_DEPTH });
    document.setIn(
      path,
      Object.assign(created, { commentBefore: [commentBefore, comment].filter(Boolean).join("\n") || undefined }),
    );
  };
  for (const [path, value, was] of changes) {
    const old = document.getIn(path, true);
    if (was && isSeq(old) && Array.isArray(value)) {
      old.items = itemsFor(document, old.items, was, value);
      if (old.items.length === 0) document.deleteIn(path);
      continue;
    }
    if (value === undefined || (Array.isArray(value) && value.length === 0)) {
      if (old !== undefined && !renames(document, path, changes)) document.deleteIn(path);
      continue;
    }
    for (let depth = 1; depth < path.length; depth++)
      ensure(path.slice(0, depth), typeof path[depth] === "number" ? [] : {});
    const flow = path[0] !== "map";
    document.setIn(path, typeof value === "object" ? document.createNode(value, { flow }) : value);
  }

  const mark = text.startsWith(BYTE_ORDER_MARK) ? BYTE_ORDER_MARK : "";
  const saved = isJson(text.slice(mark.length))
    ? `${JSON.stringify(document.toJS(), undefined, 2)}\n`
    : document.toString({ lineWidth: 0 });
  return mark + saved.replace(/\r?\n/g, text.includes("\r\n") ? "\r\n" : "\n");
}

function itemsFor(
  document: Document,
  items: readonly unknown[],
  was: readonly unknown[],
  values: readonly unknown[],
): unknown[] {
  const isIn = (list: readonly unknown[], value: unknown): boolean => list.some((it) => isSameData(it, value));
  const inFile = items.map((item) => (isNode(item) ? item.toJS(document) : item));
  const added = values.filter((value) => !isIn(was, value) && !isIn(inFile, value));
  return [
    ...items.filter((_, index) => !isIn(was, inFile[index]) || isIn(values, inFile[index])),
    ...added.map((value) => document.createNode(value, { flow: true })),
  ];
}

/** Where a key goes and a new one beside it gets its value, it is renamed in place, and keeps its comments. */
function renames(document: Document, path: KeyPath, changes: readonly Change[]): boolean {
  const parent = document.getIn(path.slice(0, -1), true);
  const [heir] =
    changes.find(
      ([other, value]) =>
        `${other.slice(0, -1)}` === `${path.slice(0, -1)}` && !document.hasIn(other) && value === document.getIn(path),
    ) ?? [];
  const key = isMap(parent) && parent.items.find((pair) => String(pair.key) === path.at(-1))?.key;
  if (!heir || !isScalar(key)) return false;
  key.value = heir.at(-1);
  return true;
}

/** A key without a value is as good as left out. */
function isSameData(a: unknown, b: unknown): boolean {
  if (!isCompound(a) || !isCompound(b)) return (a ?? undefined) === (b ?? undefined);
  return [...Object.keys(a), ...Object.keys(b)].every((key) => isSameData(a[key], b[key]));
}

const isCompound = (value: unknown): value is Readonly<Record<string, unknown>> =>
  typeof value === "object" && value !== null;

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

/** The changes that replace the first robot's calibration. */
export function calibrationChanges({ leftEye, rightEye, speed }: Required<Calibration>): Change[] {
  const base = ["robots", 0, "calibration"];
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
