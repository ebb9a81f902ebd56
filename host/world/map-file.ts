// The `.map` files of the Moving AI Lab's benchmarks: a header, and then a sign for each cell, north first.
import { UserError } from "../../common/user-error.js";
import { checkGrid } from "./grid.js";
import { gridOfMap } from "./road-network.js";
import { at, shown, WorldError } from "./schema/parts.js";
import type { World } from "./schema/world.js";

const HEADER_LINE = /^(type|(?:height|width)(?=\s+\d+$))\s+(\S+)$/i;
const HEADER_HINT = 'A map begins with the lines "type octile", "height 32", "width 32" and "map".';

export function isMapText(text: string, file: string): boolean {
  return /^\s*type[ \t]+\w+\s+(height|width)\b/i.test(text) || (/\.map$/i.test(file) && !/\bversion\b/.test(text));
}

export function parseMapText(text: string, file: string): World {
  const lines = text
    .split("\n")
    .map((line, index) => ({ text: line.trim(), number: index + 1 }))
    .filter((line) => line.text !== "");
  const refuse = (index: number, message: string): UserError =>
    new UserError(`${file}:${(lines.at(index) ?? lines.at(-1))?.number ?? 1}: ${message}`);

  const header = new Map<string, { readonly value: number; readonly index: number }>();
  let first = 0;
  for (; lines.at(first)?.text.toLowerCase() !== "map"; first++) {
    if (first === lines.length) throw refuse(first, `The file ends before its map. ${HEADER_HINT}`);
    const [, key, value] = HEADER_LINE.exec(lines[first].text) ?? [];
    if (!key) throw refuse(first, `The header cannot have ${shown(lines[first].text)}. ${HEADER_HINT}`);
    header.set(key.toLowerCase(), { value: Number(value), index: first });
  }
  const width = header.get("width");
  const height = header.get("height");
  if (!width || !height) throw refuse(first, `The map has no size. ${HEADER_HINT}`);
  const map = lines.slice(++first).map((line) => line.text);
  try {
    const { columns, rows } = at([], () => checkGrid({ columns: width.value, rows: height.value }));
    if (map.length !== rows)
      throw new WorldError([rows], `The map has ${map.length} rows, and its header says ${rows}. Correct one of them.`);
    if (map[0].length !== columns)
      throw new WorldError(
        [0],
        `This row is ${map[0].length} wide, and the header says ${columns}. Correct one of them.`,
      );
    gridOfMap(map);
  } catch (error) {
    if (!(error instanceof WorldError)) throw error;
    const isWidthAtFault = width.value < 1 || (height.value >= 1 && width.value > height.value);
    const side = isWidthAtFault ? width : height;
    throw refuse(error.path.length > 0 ? first + Number(error.path[0]) : side.index, error.message);
  }
  return { version: 1, map };
}
