/** A grey picture: a byte a pixel, 0 for black, row by row from the top left. */
export interface Frame {
  readonly width: number;
  readonly height: number;
  readonly pixels: Uint8Array;
}

export interface FrameSource {
  /** The newest frame, or nothing if none has come since the last call. It never waits, and throws if the camera fails. */
  latestFrame(): Frame | undefined;
  /** The empty lot. With it, a road is free when it has not changed. */
  readonly reference?: Frame;
}

export type Colour = readonly [red: number, green: number, blue: number];

/** Four bytes a pixel: red, green, blue and opacity. */
export interface ColourPicture {
  readonly width: number;
  readonly height: number;
  readonly data: Uint8Array;
}

export function inColour({ width, height, pixels }: Frame): ColourPicture {
  const data = new Uint8Array(4 * pixels.length).fill(255);
  for (let index = 0; index < pixels.length; index++)
    data[4 * index] = data[4 * index + 1] = data[4 * index + 2] = pixels[index];
  return { width, height, data };
}
