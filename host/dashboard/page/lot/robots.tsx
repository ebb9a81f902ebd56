// The robots on the map, with their trail, their rays and who hears whom.
import type { VNode } from "preact";
import { useMemo } from "preact/hooks";
import type { Point } from "../../../geometry/plane.js";
import type { Scenery } from "../../../sim/physics/picture.js";
import type { MapState } from "../../protocol.js";
import { pathOf, placed, pointsOf } from "./geometry.js";
import { boldScaleOf, type ZoomedLot } from "./layers.js";
import { styleOf } from "./robot-colours.js";
import { drawFigures } from "./scenery.js";
import { ShuttleLabels } from "./shuttles.js";
import { BELIEVED } from "./symbols.js";

const MOST_LABELLED = 30;
const LEAST_REACH = 40;

function reachOf({ outline }: Scenery["robots"][number]): number {
  return outline.kind === "disc" ? outline.radius : Math.hypot(outline.x + outline.length / 2, outline.width / 2);
}

function Body({ body }: { readonly body: Scenery["robots"][number] }): VNode {
  const { outline, track, eyes, bumpers } = body;
  const nose = outline.kind === "disc" ? outline.radius / 2 : outline.width / 4;
  return (
    <g class="robot">
      <path class="wheel" d={[-1, 1].map((side) => `M-26 ${(side * track) / 2 - 8}h52v16h-52z`).join("")} />
      {drawFigures([outline])}
      <path class="wheel" d={`M${outline.x - nose / 3} ${-nose}l${1.7 * nose} ${nose}l${-1.7 * nose} ${nose}z`} />
      {drawFigures(bumpers, "bumper")}
      {drawFigures(eyes, "eye")}
    </g>
  );
}

/** For what should look the same on the screen in a world of any size. */
function fineScaleOf({ scenery, zoom = 1 }: ZoomedLot): number {
  const { west, south, east, north } = scenery.bounds;
  return Math.max(east - west, north - south, 1000) / 1700 / zoom;
}

/** The nearest of those under a point. One that looks tiny may be missed by a few pixels. */
export function robotAt(lot: ZoomedLot, robots: readonly Point[], point: Point): number | undefined {
  const near = robots.slice(0, lot.scenery.robots.length).flatMap(({ x, y }, robot) => {
    const distance = Math.hypot(x - point.x, y - point.y);
    const reach = Math.max(reachOf(lot.scenery.robots[robot]), LEAST_REACH * fineScaleOf(lot));
    return distance <= reach ? { robot, distance } : [];
  });
  return near.sort((a, b) => a.distance - b.distance).at(0)?.robot;
}

export function Trail({ lot, trail }: { readonly lot: ZoomedLot; readonly trail: MapState["trail"] }): VNode {
  const fine = fineScaleOf(lot);
  return (
    <polyline class="trail" points={pointsOf(trail)} stroke-width={10 * fine} stroke-dasharray={`0 ${20 * fine}`} />
  );
}

/** A real robot is drawn where it is believed to be. */
export function Robots({ lot, state }: { readonly lot: ZoomedLot; readonly state: MapState }): VNode {
  const { simulation, trip, status } = state;
  const { scenery } = lot;
  const bodies = useMemo(() => scenery.robots.map((body, index) => <Body key={index} body={body} />), [scenery]);
  const scale = status.canNavigate ? Math.max(1, boldScaleOf(lot)) : 1;
  const fine = fineScaleOf(lot);
  const { robots = [], hearing = [], focus = 0 } = simulation ?? {};
  const drawn = robots.slice(0, bodies.length);
  const fleet = trip?.fleet;
  const beliefs = (fleet?.robots ?? (trip ? [trip] : [])).map(({ believed }) => believed);
  const labelled = !fleet && robots.length > 1 && robots.length <= MOST_LABELLED ? drawn : [];
  const reaches = scenery.robots.map(reachOf);
  const rays = robots.flatMap((robot) => robot.rays);
  const raysThat = (hits: boolean): string =>
    pathOf(rays.filter((ray) => ray.hits === hits).map(({ from, to }) => [from, to]));
  return (
    <g>
      <path class="hearing" d={pathOf(hearing.map((pair) => pair.map((robot) => robots[robot])))} />
      <path class="ray" d={raysThat(false)} />
      <path class="ray hits" d={raysThat(true)} />
      {drawn.map((robot, index) => (
        <g key={index} style={fleet && styleOf(index)} transform={placed(robot, scale)}>
          {!fleet && robots.length > 1 && index === focus && <circle class="in-focus" r={1.5 * reaches[index]} />}
          {robot.isSending && scenery.infraredRange !== undefined && (
            <circle class="sending" r={1.3 * reaches[index]} />
          )}
          {robot.isColliding && <circle class="colliding" r={1.15 * reaches[index]} />}
          {bodies[index]}
        </g>
      ))}
      {labelled.map(({ x, y, value }, index) => (
        <text key={index} class="robot-label" transform={placed({ x, y: y + 1.4 * reaches[index] }, 0.9 * fine)}>
          {value === undefined ? `#${index + 1}` : `#${index + 1}: ${value}`}
        </text>
      ))}
      {(!simulation || status.canNavigate) &&
        beliefs.map((pose, index) => (
          <g key={index} style={fleet && styleOf(index)} transform={placed(pose, scale)}>
            {simulation ? BELIEVED : bodies[index]}
          </g>
        ))}
      {fleet && <ShuttleLabels lot={lot} {...fleet} at={simulation ? drawn : beliefs} />}
    </g>
  );
}
