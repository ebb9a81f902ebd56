import type { Random } from "../../../common/random.js";
import { UserError } from "../../../common/user-error.js";
import type { Pose } from "../../geometry/plane.js";
import { outlineOf } from "../../geometry/shapes.js";
import type { Robot } from "./robot.js";
import type { SceneRobot } from "./scene.js";

const ATTEMPTS = 1000;

/** Moves each robot that has a scatter. Those that have not yet been moved are left out of the collision test. */
export function scatter(robots: readonly Robot[], given: readonly SceneRobot[], random: Random): void {
  const waiting = robots.flatMap((robot, index) => {
    const { scatter: limits } = given[index];
    return limits ? [{ robot, limits }] : [];
  });
  for (const { robot } of waiting) robot.senses.solids.lift(robot.senses.self);
  for (const { robot, limits } of waiting) robot.pose = freePlace(robot, limits, random);
}

/** Draws a free pose near a robot's start, and on the same side of every wall. */
function freePlace(
  { body, pose, senses: { solids } }: Robot,
  limits: Required<SceneRobot>["scatter"],
  random: Random,
): Pose {
  for (let attempt = 0; attempt < ATTEMPTS; attempt++) {
    const away = limits.mm * Math.sqrt(random());
    const bearing = 2 * Math.PI * random();
    const ray = { x: pose.x, y: pose.y, cos: Math.cos(bearing), sin: Math.sin(bearing) };
    const angle = pose.angle + limits.angle * (2 * random() - 1);
    const tried = { x: pose.x + away * ray.cos, y: pose.y + away * ray.sin, angle };
    if (!solids.touching(outlineOf(body.chassis, tried)) && !solids.hasWallWithin(ray, away)) return tried;
  }
  throw new UserError(
    `There is no room for a robot within ${limits.mm} mm of ${Math.round(pose.x)}, ${Math.round(pose.y)}. Move it, or let it scatter further.`,
  );
}
