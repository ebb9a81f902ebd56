import type { RangeMapping } from "../../robot/range-mapping.js";
import type { LotRobot } from "../world/robots.js";
import { kindOf } from "../world/sensors/kinds.js";

/** For each input, the mapping from its raw level to a distance, if its sensor measures one. */
export function rangesOf(robot: LotRobot | undefined): (RangeMapping | null)[] {
  const mappings = robot?.sensors.map((sensor) => ({ ...sensor, mapping: kindOf(sensor).mappingOf?.(sensor) })) ?? [];
  return [0, 1, 2].map((input) => mappings.find((it) => it.input === input && it.mapping)?.mapping ?? null);
}
