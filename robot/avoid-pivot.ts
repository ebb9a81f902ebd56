// The wanderers' one piece of memory. Without it, a robot in a corner turns from each wall to the other for ever.

/** Sums of the two wheels' speeds, in percent. */
const STALLED = 40;
const CLEAR = 130;
const PIVOT_SPEED = 60;

/** The left wheel's speed while the robot pivots, and otherwise 0. */
let pivot = 0;

/** Passes the speeds on, until they stall. It then keeps turning the way that they last chose, until they pick up. */
export function withPivot([left, right]: readonly number[]): number[] {
  const pace = left + right;
  if (pace >= CLEAR) pivot = 0;
  else if (pivot === 0 && pace < STALLED) pivot = left >= right ? PIVOT_SPEED : -PIVOT_SPEED;
  return [pivot || left, -pivot || right];
}
