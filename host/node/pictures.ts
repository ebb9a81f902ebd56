// PNG and JPEG files, to and from grey frames. The work is done off the main thread, and sharp loads on first use.

import type { ColourPicture, Frame } from "../vision/frame.js";
import { MAX_PICTURE_SIDE } from "../world/schema/camera.js";

const MAX_MEGAPIXELS = 25;

export function isPngOrJpeg(bytes: Uint8Array): boolean {
  return (bytes[0] === 0x89 && bytes[1] === 0x50) || (bytes[0] === 0xff && bytes[1] === 0xd8);
}

export function checkPictureSize(width: number, height: number): void {
  if (Math.max(width, height) <= MAX_PICTURE_SIDE && width * height <= MAX_MEGAPIXELS * 1e6) return;
  throw new Error(`it is ${width}x${height}, over ${MAX_MEGAPIXELS} megapixels or ${MAX_PICTURE_SIDE} a side`);
}

function refuseDamaged(): never {
  throw new Error("it is damaged or cut short");
}

/** The frame is turned as the picture's EXIF orientation says. */
export async function decodePicture(bytes: Uint8Array): Promise<Frame> {
  if (!isPngOrJpeg(bytes)) throw new Error("it is not a PNG or JPEG picture");
  const { default: sharp } = await import("sharp");
  // Webcams pad their frames with stray bytes, which draw a warning and do no harm.
  const picture = sharp(bytes, { failOn: "error", limitInputPixels: false });
  const { width, height } = await picture.metadata().catch(refuseDamaged);
  checkPictureSize(width, height);
  const grey = picture.autoOrient().removeAlpha().toColourspace("b-w").raw();
  const { data, info } = await grey.toBuffer({ resolveWithObject: true }).catch(refuseDamaged);
  return { width: info.width, height: info.height, pixels: new Uint8Array(data.buffer, data.byteOffset, data.length) };
}

export async function encodePng(picture: ColourPicture | Frame): Promise<Buffer> {
  const { default: sharp } = await import("sharp");
  const { width, height } = picture;
  const image =
    "pixels" in picture
      ? sharp(picture.pixels, { raw: { width, height, channels: 1 } }).toColourspace("b-w")
      : sharp(picture.data, { raw: { width, height, channels: 4 } });
  return image.png().toBuffer();
}
