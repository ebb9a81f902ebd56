// From a range sensor's raw level to millimetres, rounded exactly, with no step that leaves 16 bits.
import type { RangePoint } from "../../../robot/index.js";
import { DEFAULT_RANGE_MAPPING } from "../../../robot/range-mapping.js";
import { MAX_INT } from "../../bytecode/machine.js";
import { errors } from "../../diagnostics/catalogue.js";
import { type BinaryOp, constant, type Operand, use, type Variable } from "../../ir/ir.js";
import { itemsOf, member } from "../constructs/structures.js";
import type { Context } from "../context.js";
import type { Argument, Dynamic } from "../values/values.js";
import { constantIn, isGiven } from "./arguments.js";

export const MAX_RAW = 1023;
const MAX_MILLIMETRES = 30_000;
const MAX_POINTS_BETWEEN = 14;
/** A raw level is two digits in this base. */
const BASE = 32;

/** The points of a mapping, nearest first. */
export function pointsOf(context: Context, mapping: Argument): RangePoint[] {
  if (!isGiven(mapping)) return [DEFAULT_RANGE_MAPPING.near, DEFAULT_RANGE_MAPPING.far];
  const { node } = mapping;
  const field = (owner: Argument, key: string): Argument => ({ value: member(context, owner, key, node), node });
  const refuse = (cause: string, hint: string): never => context.fail(errors.badMapping(cause, hint), node);

  const between = field(mapping, "between");
  const inner = isGiven(between) ? itemsOf(context, between) : [];
  if (inner.length > MAX_POINTS_BETWEEN)
    refuse(`it has ${inner.length} points between near and far`, `keep the ${MAX_POINTS_BETWEEN} where it bends most`);
  const names = ["near", ...inner.map((_, index) => `between[${index}]`), "far"];
  const points = [field(mapping, "near"), ...inner.map((value) => ({ value, node })), field(mapping, "far")].map(
    (point, index): RangePoint => ({
      raw: constantIn(context, field(point, "raw"), `${names[index]}.raw`, 0, MAX_RAW),
      millimetres: constantIn(context, field(point, "millimetres"), `${names[index]}.millimetres`, 0, MAX_MILLIMETRES),
    }),
  );

  const direction = Math.sign(points[1].raw - points[0].raw);
  for (const [index, to] of points.slice(1).entries()) {
    const from = points[index];
    const fromName = names[index];
    const toName = names[index + 1];
    if (to.millimetres <= from.millimetres)
      refuse(
        `${toName}, at ${to.millimetres} mm, is no farther than ${fromName}, at ${from.millimetres} mm`,
        "give the points in order of distance; their raw levels may rise or fall",
      );
    if (to.raw === from.raw || Math.sign(to.raw - from.raw) !== direction)
      refuse(
        `the raw level ${to.raw === from.raw ? "stays" : "turns back"} from ${from.raw} at ${fromName} to ${to.raw} at ${toName}`,
        "a level must stand for one distance, so keep to the stretch where it only rises or only falls",
      );
  }
  return points;
}

/** Each stretch between two points adds as much of its length as the level has passed. */
export function distanceOf(context: Context, raw: Variable, points: readonly RangePoint[]): Dynamic {
  const apply: Apply = (op, a, b) => {
    const [left, right] = [a, b].map((it): Operand => (typeof it === "number" ? constant(it) : use(it)));
    return context.compute(op, left, right);
  };
  const stretches = points.slice(1).map((to, index): Variable => {
    const from = points[index];
    const levels = Math.abs(to.raw - from.raw);
    const passed = to.raw > from.raw ? apply("subtract", raw, from.raw) : apply("subtract", from.raw, raw);
    return scaled(apply, apply("min", apply("max", passed, 0), levels), to.millimetres - from.millimetres, levels);
  });
  const total = stretches.reduce((sum, stretch) => apply("add", sum, stretch));
  return { kind: "dynamic", type: "number", variable: apply("add", total, points[0].millimetres) };
}

type Apply = (op: BinaryOp, a: Variable | number, b: Variable | number) => Variable;

const greatestDivisor = (a: number, b: number): number => (b === 0 ? a : greatestDivisor(b, a % b));

/** `Math.round(passed * length / levels)`, where `passed` is from 0 to `levels`. */
function scaled(apply: Apply, passed: Variable, length: number, levels: number): Variable {
  const common = greatestDivisor(length, levels);
  const times = length / common;
  const over = levels / common;
  const half = Math.floor(over / 2);
  if (levels * times + half <= MAX_INT)
    return apply("divide", apply("add", apply("multiply", passed, times), half), over);

  // Long multiplication. Each digit is worth some whole millimetres and a remainder of at most half of `over`, either
  // way, so the remainders of both add up to less than 32 x 1023.
  const high = apply("divide", passed, BASE);
  const low = apply("subtract", passed, apply("multiply", high, BASE));
  const weighed = (worth: (product: number) => number): Variable =>
    apply(
      "add",
      apply("multiply", high, levels < BASE ? 0 : worth(BASE * times)),
      apply("multiply", low, worth(times)),
    );
  const whole = (product: number): number => Math.round(product / over);
  const remainders = weighed((product) => product - whole(product) * over);
  return apply("add", weighed(whole), apply("floorDivide", apply("add", remainders, half), over));
}
