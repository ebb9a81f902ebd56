import { join } from "node:path";
import { expect, test } from "vitest";
import { readWorld } from "../../../host/index.js";
import { disk } from "../../../host/node/disk.js";
import { PLANNERS } from "../../../host/planning/planners.js";
import { lengthsOf, readScenario } from "../../../host/planning/scenarios.js";
import { closuresOf } from "../../../host/world/cars.js";
import { checkEditable } from "../../../host/world/editing/changes.js";
import { parseLot } from "../../../host/world/lot.js";
import { isWall } from "../../../host/world/road-network.js";
import { folderWith } from "../../support/files.js";

const ROWS = ["..@.", ".T..", "G.S."];
const MAP = `type octile\nheight 3\nwidth 4\nmap\n${ROWS.join("\n")}\n`;
const SCENARIO = "version 1\n0\ta.map\t4\t3\t0\t0\t3\t0\t6.41\n1\ta.map\t4\t3\t1\t0\t0\t2\t3\n";
const fileWith = (name, text) => join(folderWith({ [name]: text }), name);
const lotOf = (text, name = "a.map") => parseLot(readWorld(fileWith(name, text)));
const rowsOf = (text) => readScenario(disk, fileWith("a.scen", text), parseLot({ map: ROWS }));

const SPELLINGS = {
  "CRLF and a byte-order mark": (text) => `\ufeff${text.replaceAll("\n", "\r\n")}`,
  "upper case": (text) => text.toUpperCase(),
  "lower case": (text) => text.toLowerCase(),
  "spaces and empty lines": (text) => `\n${text.replace(/[ \t]/g, "   ").replaceAll("\n", " \n\n")}`,
  "no last line end": (text) => text.trimEnd(),
};

test("a map's first row is the lot's northmost, whatever the file is called", () => {
  const lot = lotOf(MAP, "lot.txt");
  expect(lot).toMatchObject({ grid: { columns: 4, rows: 3 }, roadCount: 10 });
  expect([isWall(lot, [2, 2]), isWall(lot, [1, 1]), isWall(lot, [2, 0])]).toEqual([true, true, false]);
});

test.each([
  ["depot.map", { columns: 4, rows: 2 }, 3],
  ["wide.map", { columns: 1491, rows: 1 }, 1490],
])("%s loads, and every planner crosses its top row", (name, grid, roads) => {
  const lot = parseLot(readWorld(join(import.meta.dirname, "../../fixtures/maps", name)));
  expect(lot.grid).toEqual(grid);
  const row = { from: [0, grid.rows - 1], to: [grid.columns - 1, grid.rows - 1] };
  const standing = { network: lot, closures: closuresOf(lot.grid, []), atMs: 0 };
  for (const planner of Object.values(PLANNERS)) expect(lengthsOf([row], planner, standing)).toEqual([roads]);
});

test("a scenario counts from the top left, and its map's name may have spaces", () => {
  const rows = rowsOf(SCENARIO.replaceAll("a.map", "my lot 2.map"));
  expect(rows.map(({ from, to, listedLength }) => `${from} ${to} ${listedLength}`)).toEqual([
    "0,2 3,2 6.41",
    "1,2 0,0 3",
  ]);
});

test.each(Object.entries(SPELLINGS))("a map and a scenario are the same with %s", (_, respell) => {
  expect(lotOf(respell(MAP))).toEqual(lotOf(MAP));
  expect(rowsOf(respell(SCENARIO))).toEqual(rowsOf(SCENARIO));
});

test("a row's length is its roads, or null while a car walls its goal off", () => {
  const lot = parseLot({ map: ROWS, cars: [{ road: "3,1:3,2", from: 5 }] });
  const standing = { network: lot, closures: closuresOf(lot.grid, lot.cars) };
  expect(lengthsOf(rowsOf(SCENARIO), PLANNERS.timed, { ...standing, atMs: 0 })).toEqual([7, 3]);
  expect(lengthsOf(rowsOf(SCENARIO), PLANNERS.timed, { ...standing, atMs: 5000 })).toEqual([null, 3]);
});

test.each([
  ["", /a\.map:1: The file ends before its map/],
  [MAP.replace("height 3", "height three"), /:2: The header cannot have "height three"/],
  [MAP.replace("width 4\n", ""), /:3: The map has no size/],
  [MAP.replace("height 3", "height 500001"), /:2: A lot cannot be 4x500001. Use at most 2 million/],
  [MAP.replace("width 4", "width 4000000"), /:3: A lot cannot be 4000000x3/],
  [MAP.replace("height 3", "height 4"), /:7: The map has 3 rows, and its header says 4/],
  [MAP.replace("width 4", "width 5"), /:5: This row is 4 wide, and the header says 5/],
  [MAP.replace(".T..", ".T."), /:6: This row is 3 wide/],
  [MAP.replace(".T..", ".?.."), /:6: A map cannot hold "\?"/],
  [MAP + ".".repeat(5_000_000), /over 5 MB, and a lot has at most 2 million crossings/],
  [SCENARIO, /is a scenario, not a lot.*--scen/],
])("a mistake in a map is named: %#", (text, message) => {
  expect(() => lotOf(text)).toThrow(message);
});

test.each([
  ["", /a\.scen has no rows/],
  ["0 a.map 4 3 0 0 3 0", /a\.scen:2: This row has 8 of 9 fields/],
  ["0 a.map 4 3 0.5 0 3 0 7", /:2: "0.5" stands where a whole number belongs/],
  ["0 b.map 8 8 0 0 3 0 7", /:2: This row is for a 8x8 map, and the lot is 4x3/],
  ["0 a.map 4 3 2 0 3 0 7", /:2: The start, x 2 and y 0, is a wall/],
  ["0 a.map 4 3 0 0 3 3 7", /:2: The goal, x 3 and y 3, is outside the map/],
])("a mistake in a scenario is named: %j", (row, message) => {
  expect(() => rowsOf(`version 1\n${row}\n`)).toThrow(message);
});

test("nothing is saved into a map", () => {
  expect(() => checkEditable(MAP, "a.map")).toThrow(/Name a YAML lot file/);
});
