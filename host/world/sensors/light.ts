import * as z from "zod/mini";
import { LEAST_CONTRAST } from "../../../robot/calibrate-protocol.js";
import { offset } from "../../geometry/plane.js";
import { REFERENCE_EYE } from "../measures.js";
import { between, part } from "../schema/parts.js";
import { asRaw, MAX_RAW, MOUNT_KEYS, type Mounted, type MountKeys, mountOf, type SensorKind } from "./sensor-kind.js";

export const MAX_VIEW_MM = 20;
const NOISE_RAW = 4;
/** A little larger than life, so that it shows. */
const DRAWN_RADIUS_MM = 8;

/** A light sensor's raw readings. Darker is higher. */
export interface EyeLevels {
  readonly floor: number;
  readonly tape: number;
}

export const REFERENCE_LEVELS: EyeLevels = { floor: 720, tape: 820 };

export const EYE_LEVELS = part("An eye", {
  floor: between("A floor's level", 0, MAX_RAW, ""),
  tape: between("A tape's level", 0, MAX_RAW, ""),
}).check(
  z.refine(
    ({ floor, tape }) => tape - floor >= LEAST_CONTRAST,
    `The tape must read at least ${LEAST_CONTRAST} higher than the floor. Run "rcxc calibrate" with darker tape.`,
  ),
);

/** Its `view` is the radius of the spot that it sees, in millimetres. */
type Keys = MountKeys & { readonly kind: "light"; readonly levels?: EyeLevels; readonly view?: number };

export const LIGHT: SensorKind<Keys, Mounted & Pick<Keys, "levels" | "view">, number> = {
  name: "light",
  subject: "A light sensor",
  keys: { ...MOUNT_KEYS, levels: z.optional(EYE_LEVELS), view: z.optional(between("A view", 1, MAX_VIEW_MM, " mm")) },
  needsPower: true,
  settingsOf: (keys) => ({ mount: mountOf(keys, () => REFERENCE_EYE.ahead), levels: keys.levels, view: keys.view }),
  measure({ mount, levels = REFERENCE_LEVELS, view }, scene, pose) {
    const spot = offset(pose, mount.x, mount.y);
    const level = levels.floor + (levels.tape - levels.floor) * scene.floor.tapeUnder(spot, view ?? scene.viewMm);
    return asRaw(level + scene.lighting.darkeningAt(spot) + (2 * scene.random() - 1) * NOISE_RAW);
  },
  rawOf: (level) => level,
  partOf: ({ mount: { x, y } }) => ({ style: "eye", shape: { x, y, radius: DRAWN_RADIUS_MM } }),
};
