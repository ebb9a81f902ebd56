// What `model: kit` stands for: the Robotics Invention System's Roverbot.
import { type Chassis, edgeOf, widthOf } from "../geometry/shapes.js";
import { BUMPER_TRAVEL_MM, REFERENCE_EYE } from "./measures.js";
import type { WorldSensor } from "./sensors/kinds.js";

export const KIT_WHEELS = { left: "A", right: "C" } as const;

/**
 * The robot's own sensors come first, so that a mistake in one is found by its index. Each takes the place of the kit's on
 * its input, and keeps that one's other keys if it is of the same kind.
 */
export function kitSensors(own: readonly WorldSensor[], chassis: Chassis): WorldSensor[] {
  const ahead = edgeOf(chassis, 0) + BUMPER_TRAVEL_MM;
  const width = widthOf(chassis) / 2;
  const kit: readonly WorldSensor[] = [
    { kind: "touch", input: 1, at: [ahead, width / 2], width },
    { kind: "light", input: 2, at: [REFERENCE_EYE.ahead, 0] },
    { kind: "touch", input: 3, at: [ahead, -width / 2], width },
  ];
  const completed = (sensor: WorldSensor): WorldSensor => {
    // One that is turned another way sits where any such sensor would.
    const isTurned = "degrees" in sensor && Boolean(sensor.degrees);
    const usual = kit.find(({ kind, input }) => !isTurned && kind === sensor.kind && input === sensor.input);
    return { ...usual, ...sensor };
  };
  return [...own.map(completed), ...kit.filter(({ input }) => !own.some((sensor) => sensor.input === input))];
}
