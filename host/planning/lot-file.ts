// A world as a YAML or JSON file.
import { readFileSync } from "node:fs";
import { dirname, isAbsolute, join } from "node:path";
import { type Document, isCollection, isMap, isNode, isScalar, LineCounter, parseDocument, Scalar, visit } from "yaml";
import { sizeOfFile } from "../../compiler/paths.js";
import { causeOf, UserError } from "../../compiler/user-error.js";
import { parseWorld } from "./lot.js";
import { type Calibration, checkWorld, type KeyPath, type World, WorldError } from "./world-schema.js";

const MAX_FILE_BYTES = 1_000_000;
const BYTE_ORDER_MARK = "\ufeff";
export const EMPTY_LOT = "version: 1\n";

export function readLotText(file: string): string {
  try {
    if (sizeOfFile(file) > MAX_FILE_BYTES) throw new Error("it is over 1 MB");
    const text = new TextDecoder("utf-8", { fatal: true, ignoreBOM: true }).decode(readFileSync(file));
    // Text that was copied from a page may have no-break spaces.
    return text.replaceAll("\u00a0", " ").replace(/\r(?!\n)/g, "\n");
  } catch (error) {
    if (error instanceof TypeError) throw new UserError(`Cannot read ${file}: it is not UTF-8 text. Save it as UTF-8.`);
    throw new UserError(
      `Cannot read ${file}: ${causeOf(error)}. Give the path of a lot file, such as "rcxc init" makes.`,
    );
  }
}

/** Reads a lot file. A mistake is named with its line. */
export function readWorld(file: string): World {
  const world = parseLotText(readLotText(file), file);
  const robots = world.robots?.map(({ program, ...robot }) =>
    program === undefined ? robot : { ...robot, program: isAbsolute(program) ? program : join(dirname(file), program) },
  );
  return robots ? { ...world, robots } : world;
}

export function parseLotText(text: string, file: string): World {
  const lineCounter = new LineCounter();
  const document = parseDocument(text, { lineCounter, prettyErrors: false, logLevel: "error" });
  const refuse = (offset: number, message: string): UserError =>
    new UserError(`${file}:${Math.max(1, lineCounter.linePos(offset).line)}: ${message}`);
  const [flaw] = document.errors;
  if (flaw) throw refuse(flaw.pos[0], `${flaw.message}. Check the indentation, the quotes and the brackets there.`);
  try {
    // A key with nothing after it is as good as left out. It stays a key, so that an unknown one is still refused.
    visit(document, {
      Pair(_, pair): void {
        if (pair.value === null || (isScalar(pair.value) && pair.value.value === null))
          pair.value = new Scalar(undefined);
      },
    });
    const data: unknown = document.toJS();
    const world = checkWorld(data ?? {});
    if (world.version === undefined) throw new WorldError([], 'The lot has no version. Begin it with "version: 1".');
    parseWorld(world);
    return world;
  } catch (error) {
    if (error instanceof WorldError) throw refuse(offsetOf(document, error.path), error.message);
    throw refuse(0, `${causeOf(error)}. Write the lot without aliases.`);
  }
}

/** Where the last key of the path stands, or the nearest one before it that the file has. */
function offsetOf(document: Document, path: KeyPath): number {
  if (path.length === 0) return document.contents?.range?.[0] ?? 0;
  const parent = document.getIn(path.slice(0, -1), true);
  const node = isMap(parent)
    ? parent.items.find(({ key }) => String(key) === path.at(-1))?.key
    : document.getIn(path, true);
  return (isNode(node) ? node.range?.[0] : undefined) ?? offsetOf(document, path.slice(0, -1));
}

/** The text of a valid lot with its first robot's calibration replaced. Comments and line ends stay, and JSON stays JSON. */
export function withCalibration(
  text: string,
  file: string,
  { leftEye, rightEye, speed }: Required<Calibration>,
): string {
  const document: Document = parseDocument(text);
  const ensure = (path: KeyPath, empty: object, flow: boolean): void => {
    const old = document.getIn(path, true);
    if (isCollection(old)) return;
    if (old !== undefined && !isScalar(old))
      throw new UserError(
        `${file} has an alias for its robot or the calibration, so rcxc cannot save there. Write it out.`,
      );
    const { comment, commentBefore } = old ?? {};
    const created = Object.assign(document.createNode(empty), { flow });
    document.setIn(
      path,
      Object.assign(created, { commentBefore: [commentBefore, comment].filter(Boolean).join("\n") || undefined }),
    );
  };
  const base = ["robots", 0, "calibration"];
  ensure(["robots"], [], false);
  ensure(["robots", 0], {}, false);
  ensure(base, {}, false);
  for (const [name, levels] of Object.entries({ leftEye, rightEye })) {
    ensure([...base, name], {}, true);
    for (const [key, level] of Object.entries(levels)) document.setIn([...base, name, key], level);
  }
  document.setIn([...base, "speed"], speed);

  const mark = text.startsWith(BYTE_ORDER_MARK) ? BYTE_ORDER_MARK : "";
  const saved = isJson(text.slice(mark.length))
    ? `${JSON.stringify(document.toJS(), undefined, 2)}\n`
    : document.toString({ lineWidth: 0 });
  return mark + saved.replace(/\r?\n/g, text.includes("\r\n") ? "\r\n" : "\n");
}

function isJson(text: string): boolean {
  try {
    JSON.parse(text);
    return true;
  } catch {
    return false;
  }
}
