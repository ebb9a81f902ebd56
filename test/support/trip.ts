// A whole trip on the real code path, with a robot that may differ from the reference one.

import { distance, offset } from "../../host/geometry/plane.js";
import { navigate } from "../../host/index.js";
import { connectThrough } from "../../host/link/connect.js";
import { simulatedCameras } from "../../host/sim/camera/index.js";
import { Engine } from "../../host/sim/engine.js";
import { parseFaults } from "../../host/sim/faults.js";
import { bodyOf } from "../../host/sim/physics/body.js";
import { sceneOf } from "../../host/sim/physics/scene.js";
import { SimulatedTransport } from "../../host/sim/simulated-transport.js";
import { parsePlace } from "../../host/world/grid.js";
import { findCrossing, parseLot } from "../../host/world/lot.js";
import { REFERENCE_SPEED } from "../../robot/agv-protocol.js";

export const ARRIVAL_MM = 80;

/** `speed` scales both wheels, and `rightShare` the right one further. */
function referenceBody(speed = 1, rightShare = undefined, calibration = {}) {
  const [robot] = parseLot({ robots: [{ calibration }] }).robots;
  const wheels = { ...robot.wheels, rightShare: rightShare ?? robot.wheels.rightShare };
  return bodyOf({ ...robot, wheels, speed: speed * REFERENCE_SPEED });
}

/** `wrap` may put something between the host and the tower. Unless it `downloads`, the program is on the brick already. */
export async function setUpTrip(program, options = {}) {
  const { world = {}, firmware = "0328", seed = 1, speed, rightWheel, wrap = (transport) => transport } = options;
  const { ahead = 0, left = 0, degrees = 0, eyes, rewire = (body) => body, faults = [] } = options;
  const lot = parseLot(world);
  const scene = sceneOf(lot, seed);
  const start = offset(scene.robots[0].pose, ahead, left);
  const pose = { ...start, angle: start.angle + (degrees * Math.PI) / 180 };
  const reference = referenceBody(speed, rightWheel, eyes);
  const { sensors, mounted } = world.robots?.[0].sensors ? scene.robots[0].body : reference;
  const body = rewire({ ...reference, sensors, mounted });
  const engine = new Engine(
    { ...scene, robots: [{ ...scene.robots[0], body, pose }] },
    firmware,
    seed,
    parseFaults(faults),
  );
  const brick = await connectThrough(wrap(new SimulatedTransport(engine), engine));
  if (options.downloads) await brick.download(program);
  else {
    engine.bricks[0].store(program.chunks);
    brick.slots.assume(1, program);
  }
  const cameras = simulatedCameras(lot, engine, seed);

  /** The navigator's word is not taken for arrival: `reallyArrived` is from the robot's own place and wheels. */
  async function drive(to, more = {}) {
    const trip = await navigate(brick, { world, to, program, cameras, ...more });
    engine.advanceTo(engine.nowMs + 500);
    const goal = to ? findCrossing(to, lot) : parsePlace(trip.end ?? "0,0,E", lot.grid).crossing;
    const missMm = distance(engine.robots[0].pose, scene.ground.pointAt(goal));
    const braked = [1, 2].every((output) => engine.bricks[0].drive(output).kind === "brake");
    return { ...trip, missMm, braked, reallyArrived: trip.arrived && braked && missMm <= ARRIVAL_MM };
  }
  return { engine, brick, cameras, drive, ground: scene.ground };
}
