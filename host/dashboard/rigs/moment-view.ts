// What moves in a simulated world, in few digits, since it is sent many times a second.
import type { Point } from "../../geometry/plane.js";
import { MOST_DETAILED, momentOf } from "../../sim/physics/picture.js";
import type { RobotView, SimulationView } from "../protocol.js";
import type { SimulatedRun } from "./simulated-run.js";

const rounded = ({ x, y }: Point): Point => ({ x: Math.round(x), y: Math.round(y) });

export function momentView(run: SimulatedRun): Pick<SimulationView, "robots" | "cars" | "obstacles" | "hearing"> {
  const { engine, focus, worldRun, lot } = run;
  const { robots, obstacles, hearing } = momentOf(engine);
  // In a crowd, only the robot in focus shows its rays and whom it hears.
  const isDetailed = (robot: number): boolean => robots.length <= MOST_DETAILED || robot === focus.robot;
  const agreed = lot?.layout.finish?.agree;
  return {
    robots: robots.map(
      (robot, number): RobotView => ({
        ...robot,
        ...rounded(robot),
        angle: Number(robot.angle.toFixed(3)),
        rays: isDetailed(number)
          ? robot.rays.map((ray) => ({ ...ray, from: rounded(ray.from), to: rounded(ray.to) }))
          : [],
        value: agreed === undefined ? undefined : worldRun?.players[number]?.shared[agreed],
      }),
    ),
    cars: engine.traffic.cars.filter(({ isPresent }) => isPresent).map(rounded),
    obstacles,
    hearing: hearing.filter((pair) => pair.some(isDetailed)),
  };
}
