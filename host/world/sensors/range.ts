import * as z from "zod/mini";
import { DEFAULT_RANGE_MAPPING, type RangeMapping } from "../../../robot/range-mapping.js";
import { edgeOf, rayOf } from "../../geometry/shapes.js";
import { between, listOf, part } from "../schema/parts.js";
import { asRaw, MAX_RAW, MOUNT_KEYS, type Mounted, type MountKeys, mountOf, type SensorKind } from "./sensor-kind.js";

type Settings = { readonly reach: number; readonly resolution: number; readonly mapping: RangeMapping };
type Keys = MountKeys & Partial<Settings> & { readonly kind: "range" };

const point = part("A point of a mapping", {
  raw: between("A raw level", 0, MAX_RAW, ""),
  millimetres: between("A distance", 0, 5000, " mm"),
});
const MAPPING = part("A mapping", {
  near: point,
  between: z.optional(listOf("The points between", point)),
  far: point,
}).check(
  z.refine(({ near, between: inner = [], far }) => {
    const points = [near, ...inner, far];
    const isAfter = (next: typeof near, last: typeof near): boolean =>
      next.millimetres > last.millimetres && (next.raw - last.raw) * (far.raw - near.raw) > 0;
    return points.slice(1).every((next, index) => isAfter(next, points[index]));
  }, "Each point of a mapping must be further than the last, with raw levels that only rise or only fall. Change one."),
);

export const RANGE: SensorKind<Keys, Mounted & Settings, number> = {
  name: "range",
  subject: "A range sensor",
  keys: {
    ...MOUNT_KEYS,
    reach: z.optional(between("A reach", 1, 5000, " mm")),
    resolution: z.optional(between("A resolution", 0.1, 1000, " mm")),
    mapping: z.optional(MAPPING),
  },
  needsPower: false,
  settingsOf(keys, chassis) {
    const { mapping = DEFAULT_RANGE_MAPPING, reach = mapping.far.millimetres, resolution = 1 } = keys;
    return { mount: mountOf(keys, (angle) => edgeOf(chassis, angle)), reach, resolution, mapping };
  },
  brickProblem({ reach, mapping: { far } }) {
    if (reach <= far.millimetres) return undefined;
    return `A brick would read at most ${far.millimetres} mm of this reach. Give the sensor a mapping that goes as far, and rangeSensor the same.`;
  },
  measure({ mount, reach, resolution }, { solids, self }, pose) {
    const exact = solids.range(rayOf(mount, pose), reach, self);
    return exact === reach ? reach : Math.min(reach, Math.round(exact / resolution) * resolution);
  },
  rawOf(millimetres, { mapping }) {
    const near = mapping.between?.findLast((it) => it.millimetres <= millimetres) ?? mapping.near;
    const far = mapping.between?.find((it) => it.millimetres > millimetres) ?? mapping.far;
    const share = (millimetres - near.millimetres) / (far.millimetres - near.millimetres);
    return asRaw(near.raw + (far.raw - near.raw) * Math.min(Math.max(share, 0), 1));
  },
  beamOf(sensor, scene, pose) {
    const { x, y, cos, sin } = rayOf(sensor.mount, pose);
    const range = RANGE.measure(sensor, scene, pose);
    return { from: { x, y }, to: { x: x + range * cos, y: y + range * sin }, hits: range < sensor.reach };
  },
  mappingOf: ({ mapping }) => mapping,
};
