// A fuzzy system with a singleton fuzzifier, Gaussian memberships, product inference and a centre-average defuzzifier.

export interface FuzzySet {
  readonly centre: number;
  /** The standard deviation of its bell. */
  readonly width: number;
}

export interface FuzzyRule {
  /** One for each input. `undefined` fits any value. */
  readonly when: readonly (FuzzySet | undefined)[];
  /** The centre of its output's set, which is all that the defuzzifier uses. */
  readonly output: number;
}

function membership({ centre, width }: FuzzySet, value: number): number {
  return Math.exp(-0.5 * ((value - centre) / width) ** 2);
}

export function infer(rules: readonly FuzzyRule[], inputs: readonly number[]): number {
  let weighted = 0;
  let total = 0;
  for (const { when, output } of rules) {
    const firing = when.reduce((product, set, index) => product * (set ? membership(set, inputs[index]) : 1), 1);
    weighted += firing * output;
    total += firing;
  }
  return weighted / total;
}
