// A camera's keys in a world, and what they mean in its lot.
import * as z from "zod/mini";
import type { Crossing } from "./grid.js";
import type { Network } from "./network.js";
import { part } from "./schema-parts.js";

export interface WorldCamera {
  readonly source: string;
}

export interface LotCamera {
  readonly source: string;
  readonly covers: readonly [southWest: Crossing, northEast: Crossing];
}

export const CAMERA: z.ZodMiniType<WorldCamera> = part("A camera", { source: z.string() });

/** `beside` makes a path in a lot file relative to that file. */
export function withPaths(camera: WorldCamera, beside: (path: string) => string): WorldCamera {
  return { ...camera, source: beside(camera.source) };
}

export function parseCamera({ source }: WorldCamera, { grid }: Network): LotCamera {
  return {
    source,
    covers: [
      [0, 0],
      [grid.columns - 1, grid.rows - 1],
    ],
  };
}
