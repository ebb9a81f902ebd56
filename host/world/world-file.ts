// A world as a YAML, JSON or Moving AI file.

import { dirname, isAbsolute, join } from "pathe";
import { type Document, isMap, isNode, isScalar, LineCounter, parseDocument, Scalar, visit } from "yaml";
import { decodeText, UNDECODED } from "../../common/decode-text.js";
import type { Files } from "../../common/files.js";
import { causeOf, UserError } from "../../common/user-error.js";
import { GRID_LIMIT } from "./grid.js";
import { type Lot, parseLot } from "./lot.js";
import { isMapText, parseMapText } from "./map-file.js";
import { withPaths } from "./schema/camera.js";
import { type KeyPath, shown, WorldError } from "./schema/parts.js";
import { checkWorld, type World } from "./schema/world.js";

/** Room for the largest map, even in UTF-16. */
const MAX_FILE_MB = 5;
/** YAML is slow to read. */
const MAX_YAML_LENGTH = 1_000_000;
const SCENARIO_START = /^\s*version +[\d.]+\s+\d+\s/i;
/** A comment as in JavaScript, or a code fence that was pasted along with the lot. */
const FOREIGN_LINE = /^[ \t]*(\/\/|\/\*|```)/m;
export const EMPTY_LOT = "version: 1\n";

/** `wanted` is what the file should be, for the message. */
export function readWorldText(
  files: Files,
  file: string,
  wanted: string = 'a lot file, such as "rcxc init" makes',
): string {
  try {
    if (files.sizeOf(file) > MAX_FILE_MB * 1_000_000)
      throw new Error(`it is over ${MAX_FILE_MB} MB, and a lot has ${GRID_LIMIT}`);
    const text = decodeText(files.read(file));
    if (text.includes("\0")) throw new UserError(`Cannot read ${file}: it is not UTF-8 text. Save it as UTF-8.`);
    // Text that was copied from a page may have no-break spaces.
    return text.replaceAll("\u00a0", " ").replace(/\r(?!\n)/g, "\n");
  } catch (error) {
    if (error instanceof UserError) throw error;
    throw new UserError(`Cannot read ${file}: ${causeOf(error)}. Give the path of ${wanted}.`);
  }
}

/** Reads a lot file. A mistake is named with its line. */
export function readWorld(files: Files, file: string): World {
  const world = worldFromText(readWorldText(files, file), file);
  const beside = (path: string): string => (isAbsolute(path) ? path : join(dirname(file), path));
  const robots = world.robots?.map(({ program, controller, ...robot }) => ({
    ...robot,
    ...(program !== undefined && { program: beside(program) }),
    ...(controller !== undefined && { controller: beside(controller) }),
  }));
  const cameras = world.cameras?.map((camera) => withPaths(camera, beside));
  return { ...world, ...(robots && { robots }), ...(cameras && { cameras }) };
}

export function readLot(files: Files, file: string): Lot {
  return parseLot(readWorld(files, file));
}

export function worldFromText(text: string, file: string): World {
  if (isMapText(text, file)) return parseMapText(text, file);
  if (SCENARIO_START.test(text))
    throw new UserError(`${file} is a scenario, not a lot. Name its map, as in "rcxc plan MAP --scen ${file}".`);
  if (text.length > MAX_YAML_LENGTH)
    throw new UserError(`Cannot read ${file}: it is over 1 MB. Write a lot of that size as a .map file.`);
  const lineCounter = new LineCounter();
  const document = parseDocument(text, { lineCounter, prettyErrors: false, logLevel: "error" });
  const refuse = (offset: number, message: string): UserError =>
    new UserError(`${file}:${Math.max(1, lineCounter.linePos(offset).line)}: ${message}`);
  const [syntaxError] = document.errors;
  if (syntaxError?.code === "MULTIPLE_DOCS")
    throw refuse(syntaxError.pos[0], "A file holds one lot. Leave out this ---.");
  const foreign = syntaxError && FOREIGN_LINE.exec(text);
  if (foreign)
    throw refuse(
      foreign.index,
      `A line of a lot cannot begin with ${foreign[1]}. Remove it, or begin a comment with #.`,
    );
  if (syntaxError)
    throw refuse(
      syntaxError.pos[0],
      `${syntaxError.message}. Check the indentation, the quotes and the brackets there.`,
    );
  visit(document, {
    // A comment may be in any encoding, but a spoilt name or path would match nothing.
    Scalar(_, { value, range }): void {
      if (String(value).includes(UNDECODED))
        throw refuse(range?.[0] ?? 0, `${shown(value)} has a character that is not UTF-8. Save the file as UTF-8.`);
    },
  });
  let lastAlias = 0;
  try {
    // A key with nothing after it is as good as left out. It stays a key, so that an unknown one is still refused.
    visit(document, {
      Pair(_, pair): void {
        if (pair.value === null || (isScalar(pair.value) && pair.value.value === null))
          pair.value = new Scalar(undefined);
      },
      Alias(_, alias): void {
        lastAlias = alias.range?.[0] ?? 0;
      },
    });
    const data: unknown = document.toJS();
    const world = checkWorld(data ?? {});
    if (world.version === undefined) throw new WorldError([], 'The lot has no version. Begin it with "version: 1".');
    parseLot(world);
    return world;
  } catch (error) {
    if (error instanceof WorldError) throw refuse(offsetOf(document, error.path), error.message);
    throw refuse(lastAlias, `${causeOf(error)}. Write the lot without aliases.`);
  }
}

/** Adds the file and the line to a `WorldError` that is found after reading, such as once a program is compiled. */
export async function withLineNumbers<Result>(
  files: Files,
  file: string,
  work: () => Promise<Result>,
): Promise<Result> {
  try {
    return await work();
  } catch (error) {
    if (!(error instanceof WorldError)) throw error;
    const lineCounter = new LineCounter();
    const offset = offsetOf(parseDocument(readWorldText(files, file), { lineCounter, logLevel: "error" }), error.path);
    throw new UserError(`${file}:${Math.max(1, lineCounter.linePos(offset).line)}: ${error.message}`);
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
