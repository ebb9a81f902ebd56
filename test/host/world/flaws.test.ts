import { expect, test } from "vitest";
import { parseLot } from "../../../host/world/lot.js";
import { worldFromText } from "../../../host/world/world-file.js";

const lotOf = (text) => parseLot(worldFromText(`version: 1\n${text}\n`, "lot.yaml"));
const AREA = "A light's area is a box or a disc. Give it at, and either a size or a radius.";
const ONE_CHANGE = "A light is darker or brighter. Give it one of the two, such as darker: 60.";
const ENDS_EARLY = "This ends before it begins. Give it an until that is later than its from.";
const OVERLAPS = "This comes again before it has ended. Give it an earlier until, or a longer every.";

test.each([
  ["light: [{ darker: # }]", "A change of light", 0, 500, " raw"],
  ["light: [{ brighter: # }]", "A change of light", 0, 500, " raw"],
  ["light: [{ darker: 5, at: [0, 0], radius: 9, blur: # }]", "A blur", 1, 5000, " mm"],
  ["light: [{ darker: 5, from: # }]", "A time", 0, 86_400, " seconds"],
  ["marks: [{ at: [0, 0], radius: # }]", "A radius", 1, 2500, " mm"],
  ["marks: [{ at: [0, 0], radius: 5, percent: # }]", "A percentage", 1, 100, ""],
  ["worn: [{ at: [0, 0], size: [#, 20] }]", "A side", 1, 5000, " mm"],
  ["crooked: #", "crooked", 0, 50, " mm"],
  ['crooked: { "1,0": [0, #] }', "A crossing's shift", -50, 50, " mm"],
  ['cars: [{ road: "1,0:2,0", along: # }]', "along", 15, 85, " percent of the road"],
  ["robots: [{ held: [{ until: 0.01, every: # }] }]", "A period", 0.01, 86_400, " seconds"],
  ["robots: [{ battery: { fade: # } }]", "A battery's fade", 0, 100, " percent"],
  ["robots: [{ battery: { fade: 5, over: # } }]", "A battery's over", 1, 86_400, " seconds"],
  ["robots: [{ wheels: { speed: # } }]", "A speed", 30, 500, " mm/s"],
  ["robots: [{ sensors: [{ kind: light, input: 1, view: # }] }]", "A view", 1, 20, " mm"],
])("%s keeps to its limits", (text, what, least, most, unit) => {
  for (const value of [least, most]) expect(() => lotOf(text.replace("#", value))).not.toThrow();
  for (const value of [least - 1, most + 1])
    expect(() => lotOf(text.replace("#", value))).toThrow(
      `lot.yaml:2: ${what} cannot be ${value}. Use ${least} to ${most}${unit}.`,
    );
});

test.each([
  ["floor: rough", 'A floor cannot be "rough". Use perfect or ordinary.'],
  ["light: { darker: 60 }", "The lights are a list. Put it in [ ], or begin each item with a dash."],
  ["light: [{ from: 1 }]", ONE_CHANGE],
  ["light: [{ darker: 5, brighter: 5 }]", ONE_CHANGE],
  ["light: [{ darker: 5, radius: 50 }]", AREA],
  ["light: [{ darker: 5, at: [0, 0] }]", AREA],
  ["light: [{ darker: 5, at: [0, 0], radius: 9, slope: [[0, 0], [1, 1]] }]", "A light has an area or a slope. Leave"],
  ["light: [{ darker: 5, slope: [[1, 1], [1, 1]] }]", "A slope needs two different points. Move one."],
  ["light: [{ darker: 5, from: 2, until: 2 }]", ENDS_EARLY],
  ["light: [{ darker: 5, every: 2 }]", OVERLAPS],
  ["robots: [{ held: [{ from: 3, until: 2 }] }]", ENDS_EARLY],
  ["robots: [{ held: [{ until: 3, every: 2 }] }]", OVERLAPS],
  ["robots: [{ battery: 20 }]", "A battery cannot be 20. Use the keys fade, over."],
  ["marks: [{ at: [0, 0] }]", "A mark is a box or a disc. Give it either a size or a radius."],
  ["worn: [{ at: [0, 0], radius: 5, size: [5, 5] }]", "A worn place is a box or a disc. Give it either"],
  ["crooked: { 1,0: [5, 0] }", 'crooked cannot be {"0":[5,0]}. Use up to 50 mm, or name crossings in quotes, as in'],
  ['crooked: { "9,0": [5, 0] }', "9,0 is outside the 4x3 lot. Use 0,0 to 3,2."],
  ['crooked: { "1,0": [5, 0], gate: [9, 9] }\nplaces: { gate: "1,0" }', "crooked moves 1,0 twice. Leave out one."],
  ["crooked: 5\ntape: [{ points: [[0, 0], [9, 9]] }]", "crooked moves a grid's crossings, and this world has none."],
  ["crooked: 5\ngrid: { columns: 101, rows: 100 }", "This is for lots of up to 10000 crossings. Leave out crooked."],
  ["floor: ordinary\ngrid: { columns: 101, rows: 100 }", "This is for lots of up to 10000 crossings. Leave out floor."],
])("%s is refused with its line", (text, message) => {
  expect(() => lotOf(text)).toThrow(`lot.yaml:2: ${message}`);
});

test.each([
  ["light", { darker: 1 }, 100, "The lights"],
  ["marks", { at: [0, 0], radius: 5 }, 2000, "The marks"],
  ["worn", { at: [0, 0], radius: 5 }, 2000, "The worn places"],
])("%s has only so many items", (key, item, most, what) => {
  expect(() => parseLot({ [key]: Array(most).fill(item) })).not.toThrow();
  expect(() => parseLot({ [key]: Array(most + 1).fill(item) })).toThrow(`${what} may be ${most} at most. Use fewer.`);
});
