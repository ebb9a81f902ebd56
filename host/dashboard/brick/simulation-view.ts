// The state of a simulation, in few digits, since it is sent many times a second.
import type { LiveSimulation } from "../../setup/live-simulation.js";
import { MOST_DETAILED, momentOf } from "../../sim/physics/picture.js";
import { type RobotView, rounded, type SimulationView } from "../protocol.js";

export function simulationView(simulation: LiveSimulation): SimulationView {
  const { simulator, focus, pacer, debugger: debug } = simulation;
  const { engine, run, lot } = simulator;
  const { robots, obstacles, cans, hearing } = momentOf(engine);
  // In a crowd, only the robot in focus shows its rays and whom it hears.
  const isDetailed = (robot: number): boolean => robots.length <= MOST_DETAILED || robot === focus;
  const agreed = lot?.layout.finish?.agree;
  return {
    nowMs: engine.nowMs,
    finishedAtMs: lot?.layout.finish && run.finishedAtMs,
    loss: run.loss,
    isPaused: pacer.isPaused,
    speed: pacer.speed,
    breakpoints: [...debug.breakpoints],
    heldTask: debug.held?.chunk && debug.machine.tasks.indexOf(debug.held),
    tasks: debug.tasks(),
    levels: lot ? undefined : simulation.levels,
    focus,
    robots: robots.map(
      (robot, number): RobotView => ({
        ...robot,
        ...rounded(robot),
        angle: Number(robot.angle.toFixed(3)),
        rays: isDetailed(number)
          ? robot.rays.map((ray) => ({ ...ray, from: rounded(ray.from), to: rounded(ray.to) }))
          : [],
        value: agreed === undefined ? undefined : run.runnerOf(number)?.shared[agreed],
      }),
    ),
    cars: engine.traffic.cars.filter(({ isPresent }) => isPresent).map(rounded),
    obstacles,
    cans: cans.map((can) => ({ ...can, ...rounded(can) })),
    hearing: hearing.filter((pair) => pair.some(isDetailed)),
  };
}
