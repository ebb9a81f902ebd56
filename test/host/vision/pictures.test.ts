import { readFileSync } from "node:fs";
import { fileURLToPath } from "node:url";
import { expect, test } from "vitest";
import { openCameras, readWorld } from "../../../host/index.js";
import { decodePicture, encodePng } from "../../../host/node/pictures.js";
import { flatFrame, imageOf, jpegOf, judged } from "../../support/frames.js";

const sample = (name) => fileURLToPath(new URL(`pictures/${name}`, import.meta.url));
const FRAME = flatFrame({ boxes: [[100, 250, 12, 255]] });
/** The top left, the car and a line of tape. */
const landmarksOf = ({ width, height, pixels }) => [width, height, ...[0, 100_100, 20_200].map((at) => pixels[at])];

test.each(["nudged.jpg", "shadow.jpg", "upside-down-by-exif.jpg", "no-huffman-tables.jpg"])(
  "%s shows its one car, by either rule",
  async (name) => {
    for (const lot of ["lot.yaml", "lot-with-reference.yaml"]) {
      const world = { cameras: [{ ...readWorld(sample(lot)).cameras[0], source: sample(name) }] };
      const [source] = (await openCameras(world)).sources;
      expect(judged(world, source.latestFrame(), source.reference)).toEqual({ blocked: ["1,0:2,0"] });
    }
  },
);

test.each([
  [1, 3, "1 2 3 4 5 6"],
  [2, 3, "3 2 1 6 5 4"],
  [3, 3, "6 5 4 3 2 1"],
  [4, 3, "4 5 6 1 2 3"],
  [5, 2, "1 4 2 5 3 6"],
  [6, 2, "4 1 5 2 6 3"],
  [7, 2, "6 3 5 2 4 1"],
  [8, 2, "3 6 2 5 1 4"],
])("EXIF orientation %i is obeyed", async (orientation, width, expected) => {
  const stored = { width: 3, height: 2, pixels: Uint8Array.of(40, 80, 120, 160, 200, 240) };
  const frame = await decodePicture(
    await imageOf(stored).withMetadata({ orientation }).jpeg({ quality: 100 }).toBuffer(),
  );
  expect([frame.width, [...frame.pixels].map((level) => Math.round(level / 40)).join(" ")]).toEqual([width, expected]);
});

test.each([
  ["CMYK", (image) => image.toColourspace("cmyk").jpeg()],
  ["progressive", (image) => image.jpeg({ progressive: true })],
  ["16-bit colour", (image) => image.toColourspace("rgb16").png()],
  ["16-bit grey", (image) => image.toColourspace("grey16").png()],
  ["translucent", (image) => image.ensureAlpha(0.5).png()],
  ["translucent grey", (image) => image.ensureAlpha(0.5).toColourspace("b-w").png()],
  ["palette", (image) => image.png({ palette: true, effort: 1 })],
])("a %s picture gives a byte for each pixel", async (_, encode) => {
  const frame = await decodePicture(await encode(imageOf(FRAME)).toBuffer());
  expect(frame.pixels).toHaveLength(400 * 300);
  expect(landmarksOf(frame)).toEqual([400, 300, ...[200, 255, 30].map((level) => expect.closeTo(level, -1.8))]);
});

test("stray bytes in a JPEG and after a PNG are passed over", async () => {
  const jpeg = await jpegOf(FRAME);
  const padded = Buffer.concat([jpeg.subarray(0, -2), Buffer.alloc(40, 1), jpeg.subarray(-2)]);
  expect(landmarksOf(await decodePicture(padded))).toEqual(landmarksOf(await decodePicture(jpeg)));
  const trailed = Buffer.concat([await encodePng(FRAME), Buffer.from("\r\n")]);
  expect(Buffer.compare((await decodePicture(trailed)).pixels, FRAME.pixels)).toBe(0);
});

test.each(["shadow.jpg", "empty.png"])("%s is refused when it is cut short", async (name) => {
  const bytes = readFileSync(sample(name));
  for (const share of [0.01, 0.5, 0.9])
    await expect(decodePicture(bytes.subarray(0, share * bytes.length))).rejects.toThrow("damaged or cut short");
});
