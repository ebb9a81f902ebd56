import { expect, test } from "vitest";
import { parseLot } from "../../../host/world/lot.js";

test("what a world leaves out is as in the reference lot", () => {
  expect(parseLot({ grid: { rows: 2 } })).toMatchObject({
    grid: { columns: 4, rows: 2 },
    spacing: 500,
    robots: [{ start: { crossing: [0, 0], heading: 0 }, track: 110, calibration: {} }],
    cars: [],
  });
});

test.each([
  [{ mising: ["0,0:1,0"] }, /no key "mising".*missing/],
  [{ grid: { colums: 3 } }, /no key "colums".*columns, rows, spacing/],
  [{ grid: "4x3" }, /A grid cannot be "4x3"/],
  [{ grid: { spacing: 100 } }, /Use 200 to 5000/],
  [{ version: 7 }, /version 7/],
  [{ cars: ["1,0:2,0"] }, /A car cannot be "1,0:2,0".*road/],
  [{ cars: [{}] }, /not a road/],
  [{ robots: { start: "0,0,E" } }, /The robots are a list/],
])("the world %j is refused", (world, message) => {
  expect(() => parseLot(world)).toThrow(message);
});
