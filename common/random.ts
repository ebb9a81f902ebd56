/** Numbers from 0 up to 1, the same for the same seed. */
export type Random = () => number;

/** A Weyl sequence through a 32-bit mixer, so that neighbouring seeds give unrelated runs. */
export function seededRandom(seed: number): Random {
  let state = Math.imul(seed, 0x2545f491);
  return (): number => {
    state = (state + 0x9e3779b9) | 0;
    let mixed = Math.imul(state ^ (state >>> 16), 0x85ebca6b);
    mixed = Math.imul(mixed ^ (mixed >>> 13), 0xc2b2ae35);
    return ((mixed ^ (mixed >>> 16)) >>> 0) / 2 ** 32;
  };
}

/** Dice for one purpose, so that using them leaves the rest of a seed's run as it is. */
export function diceFor(seed: number, purpose: string): Random {
  let mixed = Math.floor(seededRandom(seed)() * 2 ** 32);
  for (const char of purpose) mixed = Math.imul(mixed ^ char.charCodeAt(0), 0x01000193);
  return seededRandom(mixed);
}
