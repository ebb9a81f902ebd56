// Draws what a camera would see of a simulated lot.

import type { Random } from "../../../common/random.js";
import { type Box, boxAt, offset, type Pose } from "../../geometry/plane.js";
import type { Shape } from "../../geometry/shapes.js";
import type { Frame } from "../../vision/frame.js";
import { areaOf, type Size, View } from "../../vision/view.js";
import type { Patch } from "../../world/flaws.js";
import { boxesAlong } from "../../world/layout.js";
import type { Lot } from "../../world/lot.js";
import { DEFAULT_THRESHOLDS, isSimulated, type LotCamera } from "../../world/schema/camera.js";
import { type Ground, groundOf } from "../physics/ground.js";
import type { ScheduledCar } from "../physics/traffic.js";
import { type Footprint, footprintOf, SURROUNDINGS_MM } from "./footprint.js";
import { lightOver } from "./light.js";

const USUAL_SIZE: Size = { width: 352, height: 288 };
/** What a picture of the usual size covers. A larger lot gets a larger one. */
const USUAL_COVER_MM = { width: 1500, height: 1000 } as const;
/** Levels in full light. */
const LEVELS = { floor: 225, tape: 40, light: 240, dark: 50, wheel: 30, brick: 170, side: 5 } as const;
const NOISE = 8;
const NOISE_TABLE = 2 ** 13;
const SHADOW = { mm: 14, depth: 0.3 } as const;
/** Walls and obstacles stand up from the floor, so their black sides show this far round them. */
const SIDES_MM = 18;
/** Their light tops lie within a black rim, but are as wide as a wall at least. */
const TOP = { rimMm: 30, leastHalfMm: 5 } as const;
/** Noise over the whole picture is slow, so the bare lot is drawn in a few versions, and each frame starts from one. */
const VERSIONS = 3;

type Canvas = Float32Array | Uint8ClampedArray;

export class Renderer {
  private readonly view: View;
  private readonly light: Float32Array;
  private readonly noise: Float32Array;
  private readonly bare: Float32Array;
  private readonly versions: Uint8ClampedArray[] = [];
  private readonly shadowAngle: number;
  private readonly exposed: (level: number) => number;
  private readonly carFootprints = new Map<string, readonly [shadow: Footprint, body: Footprint]>();
  private count: number = 0;

  constructor(
    lot: Lot,
    camera: LotCamera,
    private readonly random: Random,
    ground: Ground = groundOf(lot, 1),
  ) {
    this.view = new View(camera, lot.spacing, sizeFor(camera, lot.spacing));
    this.light = lightOver(this.view.size, random);
    this.noise = Float32Array.from({ length: NOISE_TABLE }, () => NOISE * (random() - random()));
    this.shadowAngle = 2 * Math.PI * random();
    this.exposed = exposureFor(camera);
    const floor = this.exposed(LEVELS.floor);
    this.bare = this.light.map((light) => light * floor);
    const [from, to] = areaOf(camera, lot.spacing);
    const strips =
      ground.straightGrid?.(
        { x: from.x - SURROUNDINGS_MM, y: from.y - SURROUNDINGS_MM },
        { x: to.x + SURROUNDINGS_MM, y: to.y + SURROUNDINGS_MM },
      ) ?? ground.crookedGrid.flatMap(boxesAlong);
    for (const strip of strips) this.paint(this.bare, footprintOf(this.view, strip), LEVELS.tape, 0);
    for (const patch of ground.worn) this.paintPatch(patch, LEVELS.floor);
    for (const patch of ground.marks) this.paintPatch(patch, LEVELS.tape);
    this.paintSolids(this.bare, [...lot.layout.walls.flatMap(boxesAlong), ...lot.layout.stillObstacles], 0);
  }

  render(cars: readonly ScheduledCar[], robots: readonly Pose[], movingObstacles: readonly Shape[] = []): Frame {
    const pixels = this.nextVersion().slice();
    for (const car of cars) {
      const place = `${car.x} ${car.y}`;
      const [shadow, body] = this.carFootprints.get(place) ?? [this.shadowOf(car), footprintOf(this.view, car)];
      this.carFootprints.set(place, [shadow, body]);
      darken(pixels, shadow);
      this.paint(pixels, body, LEVELS[car.stay.shade], 1);
    }
    this.paintSolids(pixels, movingObstacles, 1);
    for (const pose of robots) {
      this.paint(pixels, footprintOf(this.view, boxAt(pose, 50, 130)), LEVELS.wheel, 1);
      this.paint(pixels, footprintOf(this.view, boxAt(offset(pose, 30, 0), 120, 80)), LEVELS.brick, 1);
    }
    return { ...this.view.size, pixels: new Uint8Array(pixels.buffer) };
  }

  private paintPatch({ shape, strength }: Patch, level: number): void {
    const { indexes, shares } = footprintOf(this.view, shape);
    this.paint(this.bare, { indexes, shares: shares.map((share) => share * strength) }, level, 0);
  }

  private paintSolids(target: Canvas, shapes: readonly Shape[], noisiness: number): void {
    for (const shape of shapes)
      this.paint(target, footprintOf(this.view, resized(shape, sidesOf)), LEVELS.side, noisiness);
    for (const shape of shapes)
      this.paint(target, footprintOf(this.view, resized(shape, topOf)), LEVELS.light, noisiness);
  }

  private shadowOf(box: Box): Footprint {
    const { x, y } = offset({ ...box, angle: this.shadowAngle }, SHADOW.mm, 0);
    return footprintOf(this.view, { ...box, x, y });
  }

  private nextVersion(): Uint8ClampedArray {
    const number = this.count++ % VERSIONS;
    if (this.versions[number]) return this.versions[number];
    const { bare, noise } = this;
    const version = new Uint8ClampedArray(bare.length);
    const shift = Math.floor(this.random() * NOISE_TABLE);
    for (let index = 0; index < bare.length; index++)
      version[index] = bare[index] + noise[(index + shift) % NOISE_TABLE];
    this.versions[number] = version;
    return version;
  }

  private paint(target: Canvas, footprint: Footprint, level: number, noisiness: number): void {
    const { indexes, shares } = footprint;
    const exposed = this.exposed(level);
    const shift = Math.floor(this.random() * NOISE_TABLE);
    for (let at = 0; at < indexes.length; at++) {
      const index = indexes[at];
      const seen = exposed * this.light[index] + noisiness * this.noise[(index + shift) % NOISE_TABLE];
      target[index] += shares[at] * (seen - target[index]);
    }
  }
}

const sidesOf = (halfMm: number): number => halfMm + SIDES_MM;
const topOf = (halfMm: number): number => Math.max(halfMm - TOP.rimMm, TOP.leastHalfMm);

function resized(shape: Shape, change: (halfMm: number) => number): Shape {
  if ("radius" in shape) return { ...shape, radius: change(shape.radius) };
  return { ...shape, halfLength: change(shape.halfLength), halfWidth: change(shape.halfWidth) };
}

function darken(pixels: Uint8ClampedArray, { indexes, shares }: Footprint): void {
  for (let at = 0; at < indexes.length; at++) pixels[indexes[at]] *= 1 - SHADOW.depth * shares[at];
}

function sizeFor(camera: LotCamera, spacing: number): Size {
  const { size, corners } = camera;
  if (size) return { width: size[0], height: size[1] };
  if (corners) {
    const [right, bottom] = [0, 1].map((axis) => Math.ceil(1.05 * Math.max(...corners.map((corner) => corner[axis]))));
    return { width: Math.max(USUAL_SIZE.width, right), height: Math.max(USUAL_SIZE.height, bottom) };
  }
  const [from, to] = areaOf(camera, spacing);
  const side = (key: keyof Size, mm: number): number =>
    Math.round(USUAL_SIZE[key] * Math.max(1, mm / USUAL_COVER_MM[key]));
  return { width: side("width", to.x - from.x), height: side("height", to.y - from.y) };
}

/** In the place of a real camera, the picture is made as light or as dark as that camera's threshold implies. */
function exposureFor({ source, thresholds }: LotCamera): (level: number) => number {
  const usual = DEFAULT_THRESHOLDS.darkBelow;
  const wanted = isSimulated(source) ? usual : thresholds.darkBelow;
  if (wanted <= usual) return (level) => (level * wanted) / usual;
  // Black stays black, as it does in a long exposure.
  return (level) => (level < LEVELS.wheel ? level : level + wanted - usual);
}
