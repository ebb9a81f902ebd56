// A world as plain JSON to draw. Millimetres, with x east and y north, and angles in radians left of east.

import type { Point, Pose } from "../../geometry/plane.js";
import { type Bounds, boundsOf, outlineOf, type Shape } from "../../geometry/shapes.js";
import type { Finish } from "../../world/finish.js";
import { boxesAlong, type Layout, type Polyline } from "../../world/layout.js";
import type { Lot } from "../../world/lot.js";
import { LAMP_RADIUS_MM, OVERHANG_MM } from "../../world/measures.js";
import { kindOf } from "../../world/sensors/kinds.js";
import type { Beam } from "../../world/sensors/sensor-kind.js";
import type { Engine } from "../engine.js";

/** More robots than this are a crowd, which is drawn in less detail. */
export const MOST_DETAILED = 50;

/** A shape as plain JSON. Its x and y are those of its middle. */
export type Figure =
  | (Pose & { readonly kind: "box"; readonly length: number; readonly width: number })
  | (Point & { readonly kind: "disc"; readonly radius: number });

/** What never moves. */
export interface Scenery {
  readonly hasGridTape: boolean;
  readonly shades: Layout["shades"];
  /** Lines have square ends, which run on by half their width. */
  readonly tape: readonly Polyline[];
  readonly walls: readonly Polyline[];
  readonly obstacles: readonly Figure[];
  readonly finish?: Finish["circle"];
  readonly checkpoints: Finish["checkpoints"];
  /** The area that the robots have to stay in. */
  readonly inside?: Figure;
  readonly lamps: readonly Point[];
  /** Where they stand at the start. */
  readonly cans: readonly Figure[];
  readonly infraredRange?: number;
  /** Around all of it, the robots' starts and the obstacles' paths. */
  readonly bounds: Bounds;
  /** Each in its own frame: x is ahead of the axle, and y to its left. */
  readonly robots: readonly {
    readonly outline: Figure;
    readonly track: number;
    /** The spots that its light sensors see, and the bars of its touch sensors. None in a crowd. */
    readonly eyes: readonly Figure[];
    readonly bumpers: readonly Figure[];
  }[];
}

export interface Moment {
  readonly robots: readonly (Pose & {
    readonly collisions: number;
    /** It has touched something in the last half second. */
    readonly isColliding: boolean;
    readonly isSending: boolean;
    readonly rays: readonly Beam[];
  })[];
  /** Those that move. Cars are in the engine's `traffic`. */
  readonly obstacles: readonly Figure[];
  readonly cans: readonly Figure[];
  /** Each pair of robots within hearing, by their indexes. None if the world gives no infrared range. */
  readonly hearing: readonly (readonly [number, number])[];
}

export function figureOf(shape: Shape): Figure {
  const { x, y } = shape;
  if ("radius" in shape) return { kind: "disc", x, y, radius: shape.radius };
  const angle = Math.atan2(shape.sin, shape.cos);
  return { kind: "box", x, y, angle, length: 2 * shape.halfLength, width: 2 * shape.halfWidth };
}

export function sceneryOf(lot: Lot): Scenery {
  const { hasGridTape, shades, tape, walls, stillObstacles, cans, finish, infrared } = lot.layout;
  return {
    hasGridTape,
    shades,
    tape,
    walls,
    obstacles: stillObstacles.map(figureOf),
    finish: finish?.circle,
    checkpoints: finish?.checkpoints ?? [],
    inside: finish?.inside && figureOf(finish.inside),
    lamps: lot.flaws.lamps.map(({ x, y }) => ({ x, y })),
    cans: cans.map(({ shape }) => figureOf(shape)),
    infraredRange: infrared?.range,
    bounds: boundsOf(shapesIn(lot)),
    robots: lot.robots.map(({ chassis, track, sensors }) => {
      const shown = lot.robots.length <= MOST_DETAILED ? sensors : [];
      const parts = shown.flatMap((sensor) => kindOf(sensor).partOf?.(sensor) ?? []);
      const drawnAs = (style: "eye" | "bumper"): Figure[] =>
        parts.filter((part) => part.style === style).map(({ shape }) => figureOf(shape));
      const outline = figureOf(outlineOf(chassis, { x: 0, y: 0, angle: 0 }));
      return { outline, track, eyes: drawnAs("eye"), bumpers: drawnAs("bumper") };
    }),
  };
}

function shapesIn({ layout, flaws, robots, grid, spacing }: Lot): Shape[] {
  const corners = [0, 1].map((far) => ({ x: far * (grid.columns - 1) * spacing, y: far * (grid.rows - 1) * spacing }));
  return [
    ...(layout.hasGridTape ? corners.map((corner) => ({ ...corner, radius: OVERHANG_MM })) : []),
    ...[...layout.tape, ...layout.walls].flatMap(boxesAlong),
    ...layout.stillObstacles,
    ...layout.movingObstacles.flatMap(({ shape, route }) => route.map((point) => ({ ...shape, ...point }))),
    ...layout.cans.map(({ shape }) => shape),
    ...flaws.lamps.map(({ x, y }) => ({ x, y, radius: LAMP_RADIUS_MM })),
    ...[layout.finish?.circle, layout.finish?.inside].filter((shape) => shape !== undefined),
    ...(layout.finish?.checkpoints ?? []),
    ...robots.map(({ chassis, pose }) => outlineOf(chassis, pose)),
    // Where there are walls, they keep the scatter in.
    ...robots.map(({ pose, scatter }) => ({ ...pose, radius: layout.walls.length > 0 ? 0 : (scatter?.mm ?? 0) })),
  ];
}

/** It does not change the run. */
export function momentOf(engine: Engine): Moment {
  return {
    robots: engine.robots.map(({ pose, collisions, isColliding, body, senses }, index) => ({
      ...pose,
      collisions,
      isColliding,
      isSending: engine.transceiverOf(index).transmitter.busyUntilMs > engine.nowMs,
      rays: body.mounted.flatMap((sensor) => kindOf(sensor).beamOf?.(sensor, senses, pose) ?? []),
    })),
    obstacles: engine.patrols.map(({ shape }) => figureOf(shape)),
    cans: engine.things.map(({ shape }) => figureOf(shape)),
    hearing: engine.infraredRange?.pairs() ?? [],
  };
}
