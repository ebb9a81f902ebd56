import { expect, test } from "vitest";
import { UserError } from "../../../common/user-error.js";
import { readImage, writeImage } from "../../../compiler/index.js";
import { build } from "../../support/programs.js";

const program = build(`export const größe = shared(1); export const b = shared(2); const hidden = shared(3);
  const blinker = task(() => sleep(hidden.get())); blinker.start();`);
const image = writeImage(program);

test("an image keeps the code, the names and which variables are shared", () => {
  expect(readImage(image)).toEqual({ ...program, sourceMap: [] });
  expect(readImage(image).shared).toEqual(["größe", "b"]);
  expect(program.symbols).toContainEqual({ kind: "task", number: 1, name: "blinker" });
});

test("an image that is cut short anywhere is refused", () => {
  for (let length = 0; length < image.length; length++) {
    expect(() => readImage(image.slice(0, length))).toThrow(UserError);
  }
});

test.each([
  [0, 0x41, /not an \.rcx image/],
  [5, 9, /newer format/],
  [10, 2, /another brick/],
  [12, 3, /other than tasks and subs/],
  [13, 10, /no task 10/],
  [13, 1, /task 1 twice/],
])("an image with byte %i set to %i is refused", (index, byte, message) => {
  expect(() => readImage(image.with(index, byte))).toThrow(message);
});
