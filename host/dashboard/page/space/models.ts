// A world's things as 3D models, in millimetres with z up.
import { BoxGeometry, CylinderGeometry, Group, Mesh, MeshLambertMaterial, type Object3D } from "three";
import type { Point } from "../../../geometry/plane.js";
import type { Figure, Scenery } from "../../../sim/physics/picture.js";
import { crossingOf } from "../../../world/grid.js";
import type { Polyline } from "../../../world/layout.js";
import { TAPE_WIDTH_MM } from "../../../world/measures.js";
import type { LotView } from "../../protocol.js";
import { pointOf } from "../lot/geometry.js";

const paint = (color: number): MeshLambertMaterial => new MeshLambertMaterial({ color });
const thinned = ({ color }: MeshLambertMaterial, opacity: number): MeshLambertMaterial =>
  new MeshLambertMaterial({ color, opacity, transparent: true });
export const PAINTS = {
  floor: paint(0xf1eee6),
  tape: paint(0x1d2027),
  wall: paint(0xaab2c0),
  obstacle: paint(0xb98d5f),
  mover: paint(0xd9603b),
  car: paint(0x5876ad),
  brick: paint(0xf5c400),
  chassis: paint(0x6b7382),
  finish: paint(0x63c78c),
  route: paint(0x79abff),
  blocked: paint(0xd42424),
} as const;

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

export function fixedModels(lot: LotView): Object3D[] {
  const { bounds, tape, walls, obstacles, finish } = lot.scenery;
  const { west, south, east, north } = bounds;
  const { crookedTape = [], worn = [], marks = [] } = lot.floor ?? {};
  const gridTape = crookedTape.length > 0 ? crookedTape : lot.tape;
  const strips = [...tape, ...gridTape.map((points) => ({ points, width: TAPE_WIDTH_MM }))];
  const blocks = lot.walls.map((number) => box(pointOf(lot, crossingOf(lot, number)), lot.spacing, lot.spacing));
  const floor = box({ x: (west + east) / 2, y: (south + north) / 2 }, east - west + 300, north - south + 300);
  return [
    solid(floor, 20, PAINTS.floor, -20),
    ...strips.flatMap((line) => along(line, 3, PAINTS.tape)),
    ...worn.map((patch) => solid(patch, 3.5, thinned(PAINTS.floor, patch.strength))),
    ...marks.map((patch) => solid(patch, 4, thinned(PAINTS.tape, patch.strength))),
    ...walls.flatMap((line) => along(line, 120, PAINTS.wall)),
    ...blocks.map((figure) => solid(figure, 120, PAINTS.wall)),
    ...obstacles.map((figure) => solid(figure, 140, PAINTS.obstacle)),
    ...(finish ? [solid({ ...finish, kind: "disc" }, 1, PAINTS.finish)] : []),
  ];
}

export function robotModel({ outline, track, eyes, bumpers }: Scenery["robots"][number]): Object3D {
  const wheels = [-1, 1].map((side) => {
    const wheel = solid({ kind: "disc", x: 0, y: (side * track) / 2 + 8, radius: 28 }, 16, PAINTS.tape, 28);
    return wheel.rotateX(Math.PI / 2);
  });
  return new Group().add(
    solid(outline, 26, PAINTS.chassis, 12),
    solid(box(outline, 92, 62), 40, PAINTS.brick, 38),
    solid(box({ x: outline.x + 36, y: 0 }, 24, 54), 26, PAINTS.tape, 54),
    ...wheels,
    ...eyes.map((eye) => solid(eye, 40, PAINTS.route, 4)),
    ...bumpers.map((bumper) => solid(bumper, 14, PAINTS.wall, 18)),
  );
}
