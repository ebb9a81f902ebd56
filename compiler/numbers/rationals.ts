// Constants as ratios of whole numbers.

export interface Ratio {
  readonly numerator: number;
  /** Above zero. */
  readonly denominator: number;
}

/** The largest denominator that is kept exactly. */
export const MAX_DENOMINATOR = 2 ** 20;
/** Unless it is a decimal, a ratio's two parts multiply to no more than this, or it could match pi by chance. */
const MAX_COMPLEXITY = 2 ** 33;
const DECIMALS = 1_000_000;
const MAX_STEPS = 20_000;
/** What JavaScript's own rounding can leave after a few operations. */
const FLOAT_ERROR = 1e-14;
/** A division by a product of such factors can be done in short steps. */
export const MAX_FACTOR = 256;

export function gcd(a: number, b: number): number {
  return b === 0 ? Math.abs(a) : gcd(b, a % b);
}

/** Infinity if it is too large to be exact. */
export function lcm(a: number, b: number): number {
  if (a === Infinity || b === Infinity) return Infinity;
  const multiple = (a / gcd(a, b)) * b;
  return Number.isSafeInteger(multiple) ? multiple : Infinity;
}

export function largestDivisor(value: number, limit: number): number {
  let divisor = Math.min(limit, value);
  while (value % divisor !== 0) divisor--;
  return divisor;
}

function hasSmallFactors(value: number): boolean {
  const divisor = largestDivisor(value, MAX_FACTOR);
  return value === 1 || (divisor > 1 && hasSmallFactors(value / divisor));
}

/** The ratio that was meant, as 3/5 by 0.6. It is found among the convergents of the continued fraction. */
export function exactRatio(value: number): Ratio | undefined {
  let earlier = 0;
  let denominator = 1;
  let rest = value;
  while (denominator <= MAX_COMPLEXITY) {
    const numerator = Math.round(value * denominator);
    const isPlausible = Math.abs(numerator) * denominator <= MAX_COMPLEXITY || DECIMALS % denominator === 0;
    if (isPlausible && Math.abs(numerator / denominator - value) <= Math.abs(value) * FLOAT_ERROR)
      return { numerator, denominator };
    rest = 1 / (rest - Math.floor(rest));
    const next = Math.floor(rest) * denominator + earlier;
    earlier = denominator;
    denominator = next;
  }
  return undefined;
}

/** The simplest ratio with this many right bits that is quick to divide by. */
export function nearRatio(value: number, bits: number): Ratio {
  const size = Math.abs(value);
  const over = (denominator: number): Ratio => ({ numerator: Math.round(value * denominator), denominator });
  const power = 2 ** Math.min(Math.max(0, bits - Math.floor(Math.log2(size))), 44);
  for (let step = 1; step <= MAX_STEPS; step++) {
    const { numerator, denominator } = over(size < 1 ? Math.round(step / size) : step);
    if (denominator >= power) break;
    const isNear = Math.abs(numerator / denominator - value) <= size / 2 ** bits;
    if (isNear && hasSmallFactors(denominator)) return { numerator, denominator };
  }
  return over(power);
}
