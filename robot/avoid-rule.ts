// The wanderer's rule. The brick runs it, and so do a host controller and `rcxc train --rule`.

/** How far the sensors see, in millimetres. */
export const REACH = 300;
/** Speeds are in percent of the top speed. */
const FASTEST = 100;
const FASTEST_BACK = -70;

/**
 * What each centimetre of nearness takes off the speed, and adds to a turn to the right, by the number of sensors and
 * from left to right. The middle one turns right too, or a robot that faced a corner squarely would stay there.
 */
export const WEIGHTS: Readonly<Record<number, { readonly slow: readonly number[]; readonly turn: readonly number[] }>> =
  {
    3: { slow: [1, 5, 1], turn: [5, 3, -5] },
    5: { slow: [0, 1, 4, 1, 0], turn: [2, 3, 3, -3, -2] },
  };

/** From three or five distances, left to right, to the speeds of the left and the right wheel. */
export function wheelSpeeds(distances: readonly number[]): number[] {
  const { slow, turn } = WEIGHTS[distances.length];
  const nearness = distances.map((distance) => Math.max(REACH - distance, 0));
  const weighed = (weights: readonly number[]): number =>
    Math.trunc(nearness.reduce((sum, near, index) => sum + near * weights[index], 0) / 10);
  const ahead = FASTEST - weighed(slow);
  const right = weighed(turn);
  return [ahead + right, ahead - right].map((speed) => Math.max(FASTEST_BACK, Math.min(speed, FASTEST)));
}
