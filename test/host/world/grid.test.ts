import { expect, test } from "vitest";
import { parseCrossing, parseGrid, parsePlace, parseRoad } from "../../../host/world/grid.js";

const GRID = { columns: 4, rows: 3 };

test("letter case and spaces do not matter", () => {
  for (const text of ["4x3", " 4 X 3 ", "4×3"]) expect(parseGrid(text)).toEqual(GRID);
  for (const text of ["1,2,N", "1, 2, n", "1,2,North"]) {
    expect(parsePlace(text, GRID)).toEqual({ crossing: [1, 2], heading: 1 });
  }
  expect(parseRoad("2,0 : 1,0", GRID).join(":")).toBe("2,0:1,0");
});

test.each([
  [parseGrid, "4", /such as 4x3/],
  [parseGrid, "0x3", /1 or more/],
  [parseGrid, "4x500001", /at most 2 million crossings/],
  [parseCrossing, "4,0", /outside the 4x3 lot. Use 0,0 to 3,2/],
  [parseCrossing, "-1,0", /outside/],
  [parseCrossing, "1.5,0", /not a crossing/],
  [parsePlace, "0,0", /N, E, S or W/],
  [parsePlace, "0,0,Q", /N, E, S or W/],
  [parseRoad, "0,0:1,1", /neighbouring/],
  [parseRoad, "0,0", /neighbouring/],
])("mistake %# is named", (parse, text, message) => {
  expect(() => parse(text, GRID)).toThrow(message);
});
