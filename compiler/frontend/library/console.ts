import type { Resources } from "../api/resources.js";
import type { Context } from "../context.js";
import { methods, type Value } from "../values/values.js";

export function createConsole(_context: Context, _resources: Resources): Value {
  return methods("the console", {});
}
