// Changes values in the text of a lot file. Comments and line ends stay, and JSON stays JSON.
import { type Document, isCollection, isNode, isScalar, isSeq, parseDocument } from "yaml";
import { UserError } from "../../compiler/user-error.js";
import { isMapText } from "./map-file.js";
import type { KeyPath } from "./schema-parts.js";
import type { Calibration } from "./world-schema.js";

const BYTE_ORDER_MARK = "\ufeff";
/** What is made this deep or deeper is written on one line. */
const FLOW_DEPTH = 4;

/** A value that is left out removes the key. A list keeps those of its items that stay, with their comments. */
export type Change = readonly [path: KeyPath, value: unknown];

export function checkEditable(text: string, file: string): void {
  if (isMapText(text, file)) throw new UserError(`${file} is a map, where rcxc cannot save. Name a YAML lot file.`);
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
  for (const [path, value] of changes) {
    if (value === undefined) {
      if (document.hasIn(path)) document.deleteIn(path);
      continue;
    }
    for (let depth = 1; depth < path.length; depth++)
      ensure(path.slice(0, depth), typeof path[depth] === "number" ? [] : {});
    const old = document.getIn(path, true);
    if (isSeq(old) && Array.isArray(value)) old.items = itemsFor(document, old.items, value);
    else document.setIn(path, typeof value === "object" ? document.createNode(value, { flow: true }) : value);
  }

  const mark = text.startsWith(BYTE_ORDER_MARK) ? BYTE_ORDER_MARK : "";
  const saved = isJson(text.slice(mark.length))
    ? `${JSON.stringify(document.toJS(), undefined, 2)}\n`
    : document.toString({ lineWidth: 0 });
  return mark + saved.replace(/\r?\n/g, text.includes("\r\n") ? "\r\n" : "\n");
}

function itemsFor(document: Document, old: readonly unknown[], values: readonly unknown[]): unknown[] {
  const unused = [...old];
  return values.map((value) => {
    const index = unused.findIndex((item) => isNode(item) && isSameData(item.toJS(document), value));
    return index >= 0 ? unused.splice(index, 1)[0] : document.createNode(value, { flow: true });
  });
}

/** A key without a value is as good as left out. */
export function isSameData(a: unknown, b: unknown): boolean {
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
  if (!isCompound(after) || !isInPlace) return [[path, isEmpty ? undefined : after]];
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
