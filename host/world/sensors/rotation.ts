import * as z from "zod/mini";
import { between, refusing } from "../schema/parts.js";
import type { Mounted, SensorKind } from "./sensor-kind.js";

const TICK_MM = 10;
const TICKS_A_TURN = 16;
/** The raw level goes through these as the wheel turns forward. */
const QUADRATURE_LEVELS: readonly number[] = [300, 570, 1010, 830];

/** Its `resolution` is the millimetres that the wheel rolls for one tick. */
type Keys = { readonly kind: "rotation"; readonly wheel: "left" | "right"; readonly resolution?: number };

export const ROTATION: SensorKind<Keys, Mounted & Required<Omit<Keys, "kind">>, number> = {
  name: "rotation",
  subject: "A rotation sensor",
  keys: {
    wheel: z.enum(["left", "right"], refusing("A rotation sensor's wheel", "Use left or right.")),
    // With finer ticks, a fast wheel would skip levels between two of the brick's samples.
    resolution: z.optional(between("A tick", 3, 1000, " mm")),
  },
  needsPower: true,
  settingsOf: ({ wheel, resolution }, _, diameter) => ({
    mount: { x: 0, y: 0, angle: 0 },
    wheel,
    resolution: resolution ?? (diameter ? (Math.PI * diameter) / TICKS_A_TURN : TICK_MM),
  }),
  measure: ({ wheel, resolution }, { rolled }) => Math.floor(rolled[wheel] / resolution + 0.5),
  rawOf: (ticks) => QUADRATURE_LEVELS[ticks & 3],
};
