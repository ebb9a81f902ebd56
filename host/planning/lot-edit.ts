// Changes values in the text of a lot file. Comments and line ends stay, and JSON stays JSON.
import { type Document, isCollection, isScalar, parseDocument } from "yaml";
import { UserError } from "../../compiler/user-error.js";
import { isMapText } from "./map-file.js";
import type { KeyPath } from "./schema-parts.js";
import type { Calibration } from "./world-schema.js";

const BYTE_ORDER_MARK = "\ufeff";
/** What is made this deep or deeper is written on one line. */
const FLOW_DEPTH = 4;

export type Change = readonly [path: KeyPath, value: string | number | boolean];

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
    for (let depth = 1; depth < path.length; depth++)
      ensure(path.slice(0, depth), typeof path[depth] === "number" ? [] : {});
    document.setIn(path, value);
  }

  const mark = text.startsWith(BYTE_ORDER_MARK) ? BYTE_ORDER_MARK : "";
  const saved = isJson(text.slice(mark.length))
    ? `${JSON.stringify(document.toJS(), undefined, 2)}\n`
    : document.toString({ lineWidth: 0 });
  return mark + saved.replace(/\r?\n/g, text.includes("\r\n") ? "\r\n" : "\n");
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
