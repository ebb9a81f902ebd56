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
