// What the core needs of byte arrays, beyond the methods of Uint8Array.

/** For reading and writing words. It shares a Uint8Array's memory, and copies an ordinary array. */
export function viewOf(bytes: Uint8Array | readonly number[]): DataView {
  const array = bytes instanceof Uint8Array ? bytes : Uint8Array.from(bytes);
  return new DataView(array.buffer, array.byteOffset, array.length);
}

export function littleEndian(word: number): number[] {
  return [word & 0xff, (word >> 8) & 0xff];
}

export function concatBytes(parts: readonly Uint8Array[]): Uint8Array {
  const whole = new Uint8Array(parts.reduce((length, part) => length + part.length, 0));
  let offset = 0;
  for (const part of parts) {
    whole.set(part, offset);
    offset += part.length;
  }
  return whole;
}

/** Where `sequence` first occurs in `bytes` at or after `from`, or -1. */
export function indexOfBytes(bytes: Uint8Array, sequence: Uint8Array, from: number = 0): number {
  for (let at = from; at + sequence.length <= bytes.length; at++) {
    if (bytes[at] === sequence[0] && sequence.every((byte, index) => bytes[at + index] === byte)) return at;
  }
  return -1;
}

export function equalBytes(a: Uint8Array | readonly number[], b: Uint8Array | readonly number[]): boolean {
  return a.length === b.length && a.every((byte, index) => byte === b[index]);
}

/** The 32-bit FNV-1a hash, unsigned. */
export function fnv1a(values: Iterable<number>): number {
  let hash = 0x811c9dc5;
  for (const value of values) hash = Math.imul(hash ^ value, 0x01000193);
  return hash >>> 0;
}
