// The wanderer's rule. The brick runs it, and so do a host controller and `rcxc train --rule`.

/** How far the sensors see, in millimetres. */
export const REACH = 300;
/** Speeds are in percent of the top speed. */
const FASTEST = 100;

/** For each sensor from left to right, what a centimetre of nearness takes off the speed, and adds to a right turn. */
interface Weights {
  readonly slow: readonly number[];
  readonly turn: readonly number[];
}

/** By the number of sensors. */
export const WEIGHTS: Readonly<Record<number, Weights>> = {
  3: { slow: [1, 9, 1], turn: [10, 0, -10] },
  5: { slow: [1, 2, 9, 2, 1], turn: [1, 7, 0, -7, -1] },
};

/** From three or five distances, left to right, to the speeds of the left and the right wheel. */
export function wheelSpeeds(distances: readonly number[]): number[] {
  const { slow, turn } = WEIGHTS[distances.length];
  const nearness = distances.map((distance) => Math.max(REACH - distance, 0));
  const weighed = (weights: readonly number[]): number =>
    Math.trunc(nearness.reduce((sum, near, index) => sum + near * weights[index], 0) / 10);
  const ahead = FASTEST - weighed(slow);
  const right = weighed(turn);
  return [ahead + right, ahead - right].map((speed) => Math.max(-FASTEST, Math.min(speed, FASTEST)));
}
