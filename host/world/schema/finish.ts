// The keys that say when a run has finished.
import * as z from "zod/mini";
import {
  AREA_KEYS,
  isBoxOrDisc,
  MAX_COORDINATE_MM,
  MAX_RUN_SECONDS,
  spot,
  type WorldArea,
  type WorldPoint,
} from "./layout.js";
import { between, howMany, listOf, part, partial, refusing } from "./parts.js";

/** A run has finished once all that is given here holds. */
export interface WorldFinish {
  /** Every robot's axle has been within `radius` of this spot, after its laps and checkpoints. */
  readonly at?: WorldPoint;
  /** How near is near enough, to `at`, to a checkpoint, and to the tape of a lap. By default 100. */
  readonly radius?: number;
  /** Every robot has followed the first closed line of tape this many times round, either way. */
  readonly laps?: number;
  /** Every robot has been to these, in order. */
  readonly checkpoints?: readonly WorldPoint[];
  /** Every robot has driven this many millimetres. */
  readonly travel?: number;
  /** No robot's axle ever leaves this area. */
  readonly inside?: WorldArea;
  /** All the cans are out of `inside`, or the first robot has pushed all the others out of it. */
  readonly pushOut?: "cans" | "robots";
  /** Every robot is within this many millimetres of the middle of them all. */
  readonly together?: number;
  /** The robots' shared variables of this name differ by at most `within`, by default 0. */
  readonly agree?: string;
  readonly within?: number;
  /** The seconds for which it must hold without a break. */
  readonly hold?: number;
}

const MAX_CHECKPOINTS = 1000;
const MAX_LAPS = 1000;

export const asksOnlyToStay = (finish: WorldFinish): boolean =>
  [finish.at, finish.laps, finish.checkpoints, finish.travel, finish.pushOut, finish.together, finish.agree].every(
    (it) => it === undefined,
  );

export const FINISH: z.ZodMiniType<WorldFinish> = partial("A finish", {
  at: spot,
  radius: between("A finish's radius", 1, MAX_COORDINATE_MM, " mm"),
  laps: howMany("A number of laps", MAX_LAPS),
  checkpoints: listOf("The checkpoints", spot).check(
    z.minLength(1, "The checkpoints are empty. Add a point, such as [500, 0]."),
    z.maxLength(MAX_CHECKPOINTS, `The checkpoints may be ${MAX_CHECKPOINTS} at most. Use fewer.`),
  ),
  travel: between("travel", 1, MAX_COORDINATE_MM, " mm"),
  inside: part("inside", AREA_KEYS).check(
    z.refine(isBoxOrDisc, "inside is a box or a disc. Give it either a size or a radius."),
  ),
  pushOut: z.enum(["cans", "robots"], refusing("pushOut", "Use cans or robots.")),
  together: between("together", 1, MAX_COORDINATE_MM, " mm"),
  agree: z.string(refusing("agree", "Give the name of a shared variable.")),
  within: between("within", 0, 65_535, ""),
  hold: between("hold", 0, MAX_RUN_SECONDS, " seconds"),
}).check(
  z.refine(
    (finish) => finish.inside ?? !asksOnlyToStay(finish),
    "This finish asks for nothing. Give it at, laps, checkpoints, travel, inside, together or agree.",
  ),
  z.refine(
    (finish) => !finish.inside || finish.hold || !asksOnlyToStay(finish),
    "inside alone is met at the start. Add hold for a time, travel for a distance, or pushOut.",
  ),
  z.refine(
    ({ pushOut, inside }) => !pushOut || inside,
    "pushOut needs a ring. Add one, such as inside: { at: [0, 0], radius: 400 }.",
  ),
  z.refine(
    ({ at, laps, checkpoints, radius }) => (at ?? laps ?? checkpoints) !== undefined || radius === undefined,
    "A finish's radius needs a middle. Add at.",
  ),
  z.refine(
    ({ agree, within }) => agree !== undefined || within === undefined,
    "within is for the variable that agree names. Add agree, or use radius or together.",
  ),
);
