import { seededRandom } from "../../../common/random.js";

/** Each program favours some forms and all but lacks others, so that a small one still repeats itself and collides. */
const BIASES = [0.02, 0.02, 1, 1, 1, 4];

export class Dice {
  #random;
  #biases = new Map();

  constructor(seed) {
    this.#random = seededRandom(seed);
  }

  chance(probability) {
    return this.#random() < probability;
  }

  between(low, high) {
    return low + Math.floor(this.#random() * (high - low + 1));
  }

  /** Nothing, if there are no items. */
  pick(items) {
    return items[this.between(0, items.length - 1)];
  }

  /** Favours the last items, which are the latest declarations. */
  pickRecent(items) {
    return this.pick(this.chance(0.5) ? items.slice(-3) : items);
  }

  some(least, most, make) {
    return Array.from({ length: this.between(least, most) }, (_, index) => make(index));
  }

  /** Calls one of the `[weight, make]` pairs. A `make` that gives nothing does not fit here, and another is tried. */
  form(forms, ...args) {
    const entries = Object.values(forms);
    for (const entry of entries) if (!this.#biases.has(entry)) this.#biases.set(entry, entry[0] * this.pick(BIASES));
    while (entries.length > 0) {
      let place = this.#random() * entries.reduce((sum, entry) => sum + this.#biases.get(entry), 0);
      const index = entries.findIndex((entry) => {
        place -= this.#biases.get(entry);
        return place <= 0;
      });
      const made = entries.splice(index, 1)[0][1](...args);
      if (made !== undefined) return made;
    }
    return undefined;
  }
}
