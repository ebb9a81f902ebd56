// Draws a world with three.js, whenever it or the viewpoint changes.
import {
  BufferGeometry,
  DirectionalLight,
  Group,
  HemisphereLight,
  LineBasicMaterial,
  LineSegments,
  type Object3D,
  PerspectiveCamera,
  Raycaster,
  Scene,
  Vector2,
  Vector3,
  WebGLRenderer,
} from "three";
import { OrbitControls } from "three/addons/controls/OrbitControls.js";
import { leastBy } from "../../../../common/least-by.js";
import type { Point } from "../../../geometry/plane.js";
import type { LotView, State } from "../../protocol.js";
import { DRAG_PIXELS, middleOfRoad, pointOf } from "../lot/geometry.js";
import { along, box, fixedModels, fleetPaint, PAINTS, robotModel, solid } from "./models.js";

const UP = new Vector3(0, 0, 1);
const KEY_ANGLE = 0.12;
const INKS = {
  ray: new LineBasicMaterial({ color: 0xaab2c0 }),
  hit: new LineBasicMaterial({ color: 0xd42424 }),
  hearing: new LineBasicMaterial({ color: 0x7440c9 }),
  trail: new LineBasicMaterial({ color: 0xe07b00 }),
} as const;

/** Where the last stage was seen from, so that the next one of the same bounds opens there. */
let lastView: { readonly bounds: string; readonly position: Vector3; readonly target: Vector3 } | undefined;

export class Stage {
  /** It is called for a click on a robot. */
  private onRobot: ((robot: number) => void) | undefined;
  private press: MouseEvent | undefined;
  private readonly renderer = new WebGLRenderer({ antialias: true, alpha: true });
  private readonly scene = new Scene();
  private readonly camera = new PerspectiveCamera(40);
  private readonly controls: OrbitControls;
  private readonly robots: readonly Object3D[];
  private readonly dynamic = new Group();
  private readonly resizes: ResizeObserver;
  private frame: number | undefined;

  constructor(
    holder: HTMLElement,
    private readonly lot: LotView,
    isFleet: boolean,
  ) {
    const { camera, renderer, scene } = this;
    const { west, south, east, north } = lot.scenery.bounds;
    const side = Math.max(east - west, north - south, 600);
    const canvas = Object.assign(renderer.domElement, { tabIndex: 0, role: "application", ariaLabel: "3D view" });
    canvas.addEventListener("keydown", (event) => this.onKey(event));
    canvas.addEventListener("pointerdown", (event) => {
      this.press = event;
    });
    canvas.addEventListener("click", (event) => this.onClick(event));
    holder.append(canvas);

    this.robots = lot.scenery.robots.map((body, robot) => robotModel(body, isFleet ? fleetPaint(robot) : undefined));
    const sky = new HemisphereLight(0xffffff, 0x666666, 1.9);
    const sun = new DirectionalLight(0xffffff, 1.4);
    sky.position.copy(UP);
    sun.position.set(-1, -2, 3);
    for (const part of [sky, sun, this.dynamic, ...this.robots, ...fixedModels(lot)]) scene.add(part);

    Object.assign(camera, { near: side / 20, far: 20 * side }).up.copy(UP);
    this.controls = Object.assign(new OrbitControls(camera, canvas), {
      maxPolarAngle: 1.5,
      minDistance: side / 6,
      maxDistance: 6 * side,
    });
    this.controls.target.set((west + east) / 2, (south + north) / 2 - side / 20, 0);
    camera.position.copy(this.controls.target).add(new Vector3(-0.2, -1, 1).multiplyScalar(side));
    const bounds = JSON.stringify(lot.scenery.bounds);
    if (lastView?.bounds === bounds) {
      camera.position.copy(lastView.position);
      this.controls.target.copy(lastView.target);
    }
    lastView = { bounds, position: camera.position, target: this.controls.target };
    this.controls.addEventListener("change", () => this.draw());
    this.controls.update();
    this.resizes = new ResizeObserver(() => {
      renderer.setPixelRatio(devicePixelRatio);
      renderer.setSize(holder.clientWidth, holder.clientHeight, false);
      Object.assign(camera, { aspect: holder.clientWidth / holder.clientHeight }).updateProjectionMatrix();
      this.draw();
    });
    this.resizes.observe(holder);
  }

  show({ simulation, trip, roads, trail }: State, onRobot?: (robot: number) => void): void {
    this.onRobot = onRobot;
    const { lot, dynamic } = this;
    const { robots = [], cars = [], obstacles = [], cans = lot.scenery.cans, hearing = [] } = simulation ?? {};
    const guided = trip?.fleet?.robots ?? (trip ? [trip] : []);
    const poses = simulation ? robots : guided.map(({ believed }) => believed);
    for (const [index, model] of this.robots.entries()) {
      const pose = poses.at(index);
      model.visible = pose !== undefined;
      model.position.set(pose?.x ?? 0, pose?.y ?? 0, 0);
      model.rotation.z = pose?.angle ?? 0;
    }
    const routes = guided.map(({ route, believed }) =>
      route.length > 0 ? [believed, ...route.map((crossing) => pointOf(lot, crossing))] : [],
    );
    const raysThat = (hit: boolean): Point[] =>
      robots.flatMap(({ rays }) => rays.flatMap(({ from, to, hits }) => (hits === hit ? [from, to] : [])));
    const links = hearing.flatMap((pair) => pair.map((robot) => robots[robot]));
    const steps = trail.slice(1).flatMap((point, index) => [trail[index], point]);
    this.clearDynamic();
    dynamic.add(
      segments(raysThat(true), 30, INKS.hit),
      segments(raysThat(false), 30, INKS.ray),
      segments(links, 70, INKS.hearing),
      segments(steps, 5, INKS.trail),
      ...cars.map((at) => solid(box(at, 60, 60), 60, PAINTS.car)),
      ...obstacles.map((figure) => solid(figure, 140, PAINTS.mover)),
      ...cans.map((figure) => solid(figure, 115, PAINTS.can)),
      ...routes.flatMap((points, robot) =>
        along({ points, width: 56 }, 1.5 + robot / 4, trip?.fleet ? fleetPaint(robot) : PAINTS.route),
      ),
      ...(trip?.goal ? [solid({ kind: "disc", ...pointOf(lot, trip.goal), radius: 90 }, 2, PAINTS.finish)] : []),
      ...(roads?.blocked ?? []).flatMap((road) =>
        [1, 3].map((eighths) =>
          solid(box(middleOfRoad(lot, road), 170, 22, (eighths * Math.PI) / 4), 6, PAINTS.blocked),
        ),
      ),
    );
    this.draw();
  }

  close(): void {
    cancelAnimationFrame(this.frame ?? 0);
    this.frame = -1;
    this.clearDynamic();
    this.resizes.disconnect();
    this.controls.dispose();
    this.renderer.dispose();
    this.renderer.forceContextLoss();
    this.renderer.domElement.remove();
  }

  private clearDynamic(): void {
    for (const part of this.dynamic.children) if (part instanceof LineSegments) part.geometry.dispose();
    this.dynamic.clear();
  }

  private draw(): void {
    this.frame ??= requestAnimationFrame(() => {
      this.frame = undefined;
      this.renderer.render(this.scene, this.camera);
    });
  }

  private onClick(event: MouseEvent): void {
    const { clientX, clientY } = this.press ?? event;
    if (Math.hypot(event.clientX - clientX, event.clientY - clientY) > DRAG_PIXELS) return;
    const { clientWidth, clientHeight } = this.renderer.domElement;
    const pointer = new Vector2((2 * event.offsetX) / clientWidth - 1, 1 - (2 * event.offsetY) / clientHeight);
    const ray = new Raycaster();
    ray.setFromCamera(pointer, this.camera);
    const hits = this.robots.flatMap((model, robot) => ray.intersectObject(model).map((hit) => ({ ...hit, robot })));
    const nearest = leastBy(hits, ({ distance }) => distance);
    if (nearest) this.onRobot?.(nearest.robot);
  }

  private onKey(event: KeyboardEvent): void {
    const { camera, controls } = this;
    const away = camera.position.clone().sub(controls.target);
    const sideways = UP.clone().cross(away).normalize();
    const mayRise = away.angleTo(UP) > 2 * KEY_ANGLE;
    const moves: Readonly<Record<string, () => Vector3>> = {
      ArrowLeft: () => away.applyAxisAngle(UP, -KEY_ANGLE),
      ArrowRight: () => away.applyAxisAngle(UP, KEY_ANGLE),
      ArrowUp: () => away.applyAxisAngle(sideways, mayRise ? -KEY_ANGLE : 0),
      ArrowDown: () => away.applyAxisAngle(sideways, KEY_ANGLE),
      "+": () => away.multiplyScalar(0.9),
      "-": () => away.divideScalar(0.9),
    };
    if (!(event.key in moves) || event.ctrlKey || event.metaKey) return;
    event.preventDefault();
    camera.position.copy(controls.target).add(moves[event.key]());
    controls.update();
  }
}

/** From each point at an even index to the next. */
function segments(points: readonly Point[], height: number, ink: LineBasicMaterial): LineSegments {
  return new LineSegments(new BufferGeometry().setFromPoints(points.map(({ x, y }) => new Vector3(x, y, height))), ink);
}
