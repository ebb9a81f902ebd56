import * as z from "zod/mini";
import { LEAST_CONTRAST } from "../../../robot/calibrate-protocol.js";
import { offset } from "../../geometry/plane.js";
import { rayOf } from "../../geometry/shapes.js";
import { REFERENCE_EYE } from "../measures.js";
import { between, part, refusing } from "../schema/parts.js";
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

type Settings = {
  readonly levels?: EyeLevels;
  /** The radius of the spot that it sees, in millimetres. */
  readonly view?: number;
  /** At the floor, which is the default, or level, the way that it faces. */
  readonly looks?: "down" | "ahead";
};

export const LIGHT: SensorKind<MountKeys & Settings & { readonly kind: "light" }, Mounted & Settings, number> = {
  name: "light",
  subject: "A light sensor",
  keys: {
    ...MOUNT_KEYS,
    levels: z.optional(EYE_LEVELS),
    view: z.optional(between("A view", 1, MAX_VIEW_MM, " mm")),
    looks: z.optional(z.enum(["down", "ahead"], refusing("looks", "Use down or ahead."))),
  },
  needsPower: true,
  settingsOf: ({ levels, view, looks, ...keys }) => ({
    mount: mountOf(keys, () => REFERENCE_EYE.ahead),
    levels,
    view,
    looks,
  }),
  measure({ mount, levels = REFERENCE_LEVELS, view, looks }, scene, pose) {
    const spot = offset(pose, mount.x, mount.y);
    // Looking ahead, it gets none of its own light back, just as over black.
    const level =
      looks === "ahead"
        ? levels.tape - scene.lighting.lamplightAt(rayOf(mount, pose), scene.solids, scene.self)
        : levels.floor + (levels.tape - levels.floor) * scene.floor.tapeUnder(spot, view ?? scene.viewMm);
    return asRaw(level + scene.lighting.darkeningAt(spot) + (2 * scene.random() - 1) * NOISE_RAW);
  },
  rawOf: (level) => level,
  partOf: ({ mount: { x, y } }) => ({ style: "eye", shape: { x, y, radius: DRAWN_RADIUS_MM } }),
};
