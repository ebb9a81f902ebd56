// PNG and JPEG files, to and from grey frames.
import { decode as decodeJpeg } from "jpeg-js";
import { PNG } from "pngjs";
import { MAX_PICTURE_SIDE } from "../planning/camera-schema.js";
import type { Frame } from "./frame.js";

const MAX_MEGAPIXELS = 25;
const GREY = 0;
const CHECKSUM_BYTES = 4;

/** Four bytes a pixel: red, green, blue and opacity. */
export interface ColourPicture {
  readonly width: number;
  readonly height: number;
  readonly data: Uint8Array;
}

export function formatOf(bytes: Uint8Array): "png" | "jpeg" | undefined {
  if (bytes[0] === 0x89 && bytes[1] === 0x50) return "png";
  return bytes[0] === 0xff && bytes[1] === 0xd8 ? "jpeg" : undefined;
}

export function checkPictureSize(width: number, height: number): void {
  if (Math.max(width, height) <= MAX_PICTURE_SIDE && width * height <= MAX_MEGAPIXELS * 1e6) return;
  throw new Error(`it is ${width}x${height}, over ${MAX_MEGAPIXELS} megapixels or ${MAX_PICTURE_SIDE} a side`);
}

export function decodePicture(bytes: Buffer): Frame {
  const format = formatOf(bytes);
  if (!format) throw new Error("it is not a PNG or JPEG picture");
  if (format === "png" && bytes.length >= 24) checkPictureSize(bytes.readUInt32BE(16), bytes.readUInt32BE(20));
  const { width, height, data } = decodeColours(bytes, format);
  const pixels = new Uint8Array(width * height);
  for (let index = 0; index < pixels.length; index++)
    pixels[index] = (77 * data[4 * index] + 150 * data[4 * index + 1] + 29 * data[4 * index + 2] + 128) >> 8;
  return { width, height, pixels };
}

function decodeColours(bytes: Buffer, format: "png" | "jpeg"): ColourPicture {
  try {
    if (format === "png") return PNG.sync.read(upToEnd(bytes));
    return decodeJpeg(bytes, { useTArray: true, maxResolutionInMP: MAX_MEGAPIXELS, maxMemoryUsageInMB: 1024 });
  } catch (error) {
    const isLarge = /maxResolution/.test(String(error));
    throw new Error(isLarge ? `it is over ${MAX_MEGAPIXELS} megapixels` : "it is damaged or cut short");
  }
}

/** Some programs write more after a PNG's last chunk, which pngjs would refuse. */
function upToEnd(png: Buffer): Buffer {
  const end = png.lastIndexOf("IEND");
  return end < 0 ? png : png.subarray(0, end + "IEND".length + CHECKSUM_BYTES);
}

export function inColour({ width, height, pixels }: Frame): ColourPicture {
  const data = new Uint8Array(4 * pixels.length).fill(255);
  for (let index = 0; index < pixels.length; index++)
    data[4 * index] = data[4 * index + 1] = data[4 * index + 2] = pixels[index];
  return { width, height, data };
}

export function encodePng(picture: ColourPicture | Frame): Buffer {
  const { width, height } = picture;
  const isGrey = "pixels" in picture;
  const png = Object.assign(new PNG(), { width, height, data: Buffer.from(isGrey ? picture.pixels : picture.data) });
  return PNG.sync.write(png, isGrey ? { colorType: GREY, inputColorType: GREY, inputHasAlpha: false } : {});
}
