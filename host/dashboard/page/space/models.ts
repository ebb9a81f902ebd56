// A world's things as 3D models, in millimetres with z up.
import { BoxGeometry, CylinderGeometry, Group, Mesh, MeshLambertMaterial, type Object3D } from "three";
import { memoised } from "../../../../common/memoise.js";
import { arc } from "../../../geometry/curves.js";
import { offset, type Point } from "../../../geometry/plane.js";
import type { Figure, Scenery } from "../../../sim/physics/picture.js";
import { crossingOf } from "../../../world/grid.js";
import type { Polyline } from "../../../world/layout.js";
import { LAMP_RADIUS_MM, TAPE_WIDTH_MM } from "../../../world/measures.js";
import type { LotView } from "../../protocol.js";
import { pointOf } from "../lot/geometry.js";
import { robotColourOf } from "../lot/robot-colours.js";
import { colourOf } from "../lot/shades.js";

const EDGE_MM = 6;

const paint = (color: number): MeshLambertMaterial => new MeshLambertMaterial({ color });
const thinned = ({ color }: MeshLambertMaterial, opacity: number): MeshLambertMaterial =>
  new MeshLambertMaterial({ color, opacity, transparent: true });
export const fleetPaint = memoised((robot: number) => new MeshLambertMaterial({ color: robotColourOf(robot) }));

export const PAINTS = {
  tape: paint(0x1d2027),
  wall: paint(0xaab2c0),
  obstacle: paint(0xb98d5f),
  mover: paint(0xd9603b),
  can: paint(0xd9603b),
  lamp: new MeshLambertMaterial({ color: 0xffe066, emissive: 0xffd21f }),
  car: paint(0x5876ad),
  brick: paint(0xf5c400),
  chassis: paint(0x6b7382),
  finish: paint(0x63c78c),
  route: paint(0x79abff),
  blocked: paint(0xd42424),
} as const;

const paintOf = memoised((shade: number) => new MeshLambertMaterial({ color: colourOf(shade) }));

/** Every model is made of these two, scaled. */
const CUBE = new BoxGeometry().translate(0, 0, 0.5);
const DRUM = new CylinderGeometry(1, 1, 1, 32).rotateX(Math.PI / 2).translate(0, 0, 0.5);

export function solid(figure: Figure, height: number, material: MeshLambertMaterial, bottom: number = 0): Mesh {
  const mesh = new Mesh(figure.kind === "box" ? CUBE : DRUM, material);
  if (figure.kind === "disc") mesh.scale.set(figure.radius, figure.radius, height);
  else mesh.rotateZ(figure.angle).scale.set(figure.length, figure.width, height);
  mesh.position.set(figure.x, figure.y, bottom);
  return mesh;
}

export function box({ x, y }: Point, length: number, width: number, angle: number = 0): Figure {
  return { kind: "box", x, y, angle, length, width };
}

export function along({ points, width }: Polyline, height: number, material: MeshLambertMaterial): Mesh[] {
  return points.slice(1).map((to, index) => {
    const from = points[index];
    const dx = to.x - from.x;
    const dy = to.y - from.y;
    const middle = { x: from.x + dx / 2, y: from.y + dy / 2 };
    return solid(box(middle, Math.hypot(dx, dy) + width, width, Math.atan2(dy, dx)), height, material);
  });
}

function edgeOf(figure: Figure): Polyline {
  if (figure.kind === "disc") return { points: arc(figure, figure.radius, 0, 2 * Math.PI), width: EDGE_MM };
  const corners = [
    [1, 1],
    [-1, 1],
    [-1, -1],
    [1, -1],
    [1, 1],
  ];
  return {
    points: corners.map(([ahead, left]) => offset(figure, (ahead * figure.length) / 2, (left * figure.width) / 2)),
    width: EDGE_MM,
  };
}

export function fixedModels(lot: LotView): Object3D[] {
  const { bounds, shades, tape, walls, obstacles, finish, checkpoints, inside, lamps } = lot.scenery;
  const { west, south, east, north } = bounds;
  const { crookedTape = [], worn = [], marks = [] } = lot.floor ?? {};
  const gridTape = crookedTape.length > 0 ? crookedTape : lot.tape;
  const strips: Polyline[] = [...gridTape.map((points) => ({ points, width: TAPE_WIDTH_MM })), ...tape];
  const blocks = lot.walls.map((number) => box(pointOf(lot, crossingOf(lot, number)), lot.spacing, lot.spacing));
  const floor = box({ x: (west + east) / 2, y: (south + north) / 2 }, east - west + 300, north - south + 300);
  return [
    solid(floor, 20, paintOf(shades.floor), -20),
    // Later tape lies on top of earlier.
    ...strips.flatMap((line, index) =>
      along(line, 2 + (index + 1) / strips.length, paintOf(line.shade ?? shades.tape)),
    ),
    ...worn.map((patch) => solid(patch, 3.5, thinned(paintOf(shades.floor), patch.strength))),
    ...marks.map((patch) => solid(patch, 4, thinned(PAINTS.tape, patch.strength))),
    ...walls.flatMap((line) => along(line, 120, PAINTS.wall)),
    ...blocks.map((figure) => solid(figure, 120, PAINTS.wall)),
    ...obstacles.map((figure) => solid(figure, 140, PAINTS.obstacle)),
    ...(finish ? [solid({ ...finish, kind: "disc" }, 1, PAINTS.finish)] : []),
    ...checkpoints.flatMap((disc) => along(edgeOf({ ...disc, kind: "disc" }), 4.5, PAINTS.finish)),
    ...(inside ? along(edgeOf(inside), 4.5, PAINTS.finish) : []),
    ...lamps.flatMap((lamp) => [
      solid({ ...lamp, kind: "disc", radius: 6 }, 40, PAINTS.chassis),
      solid({ ...lamp, kind: "disc", radius: LAMP_RADIUS_MM }, 60, PAINTS.lamp, 40),
    ]),
  ];
}

export function robotModel(
  { outline, track, eyes, bumpers }: Scenery["robots"][number],
  own: MeshLambertMaterial = PAINTS.brick,
): Object3D {
  const wheels = [-1, 1].map((side) => {
    const wheel = solid({ kind: "disc", x: 0, y: (side * track) / 2 + 8, radius: 28 }, 16, PAINTS.tape, 28);
    return wheel.rotateX(Math.PI / 2);
  });
  return new Group().add(
    solid(outline, 26, PAINTS.chassis, 12),
    solid(box(outline, 92, 62), 40, own, 38),
    solid(box({ x: outline.x + 36, y: 0 }, 24, 54), 26, PAINTS.tape, 54),
    ...wheels,
    ...eyes.map((eye) => solid(eye, 40, PAINTS.route, 4)),
    ...bumpers.map((bumper) => solid(bumper, 14, PAINTS.wall, 18)),
  );
}
