import * as z from "zod/mini";
import { boxAt } from "../../geometry/plane.js";
import { edgeOf, rayOf, widthOf } from "../../geometry/shapes.js";
import { BUMPER_TRAVEL_MM } from "../measures.js";
import { between } from "../schema/parts.js";
import { MAX_RAW, MOUNT_KEYS, type Mounted, type MountKeys, mountOf, type SensorKind } from "./sensor-kind.js";

const PRESSED_RAW = 50;
const DRAWN_DEPTH_MM = 10;

type Keys = MountKeys & { readonly kind: "touch"; readonly width?: number };

export const TOUCH: SensorKind<Keys, Mounted & { readonly width: number }, boolean> = {
  name: "touch",
  subject: "A touch sensor",
  keys: { ...MOUNT_KEYS, width: z.optional(between("A bumper's width", 1, 1000, " mm")) },
  needsPower: false,
  settingsOf: (keys, chassis) => ({
    mount: mountOf(keys, (angle) => edgeOf(chassis, angle) + BUMPER_TRAVEL_MM),
    width: keys.width ?? widthOf(chassis),
  }),
  measure({ mount, width }, { solids, self }, pose) {
    const { x, y, cos, sin } = rayOf(mount, pose);
    const halfLength = BUMPER_TRAVEL_MM / 2;
    const bar = { x: x - halfLength * cos, y: y - halfLength * sin, cos, sin, halfLength, halfWidth: width / 2 };
    return solids.touching(bar, self) !== undefined;
  },
  rawOf: (isPressed) => (isPressed ? PRESSED_RAW : MAX_RAW),
  partOf: ({ mount, width }) => ({ style: "bumper", shape: boxAt(mount, DRAWN_DEPTH_MM, width) }),
};
