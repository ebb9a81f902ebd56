// The parts of the brick, and what is plugged into it.
import type { Context } from "../context.js";
import type { Builtin } from "../values/values.js";
import { displayFunctions } from "./display.js";
import { motorFunctions } from "./motors.js";
import { powerFunctions } from "./power.js";
import type { Resources } from "./resources.js";
import { sensorFunctions } from "./sensors.js";
import { timerFunctions } from "./timers.js";

export function deviceFunctions(context: Context, resources: Resources): Record<string, Builtin> {
  const parts = [motorFunctions, sensorFunctions, timerFunctions, displayFunctions, powerFunctions];
  return Object.fromEntries(parts.flatMap((functions) => Object.entries(functions(context, resources))));
}
