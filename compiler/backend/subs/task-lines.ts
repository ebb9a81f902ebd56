// A task's lines, with what is needed to move some of them into a sub.
import { OVERWRITING } from "../../bytecode/opcodes.js";
import { type Line, placeOf } from "../code.js";

/** A call also needs the variables that its sub reads. */
export interface CallingLine extends Line {
  readonly needs?: readonly number[];
}

export function placesRead(line: CallingLine): number[] {
  const own = line.target === undefined || OVERWRITING.has(line.op) ? [] : [line.target];
  return [...own, ...line.values.flatMap((value) => placeOf(value) ?? []), ...(line.needs ?? [])];
}

export class TaskLines {
  private live: readonly bigint[] | undefined;

  constructor(
    public lines: readonly CallingLine[],
    /** The places that are accessed other than by name in this task's lines, and so cannot become parameters. */
    readonly pinned: ReadonlySet<number>,
    /** The places that it may use for a sub's parameters. */
    readonly spare: Set<number>,
    /** Converts an instruction's weight into the cost of one round of a call. */
    private readonly weigh: (weight: number) => number,
  ) {}

  /** The cost of each round of a call. A sequence that begins with a loop is entered as seldom as it is left. */
  callWeight(start: number, length: number): number {
    const { weight } = this.lines[start];
    return this.weigh(Math.min(weight, this.lines.at(start + length)?.weight ?? weight));
  }

  isLiveAt(index: number, place: number): boolean {
    this.live ??= this.findLiveness();
    return (this.live[index] & (1n << BigInt(place))) !== 0n;
  }

  /** Puts other lines in the place of each sequence of this length, by where it starts. */
  replace(length: number, replacements: ReadonlyMap<number, readonly CallingLine[]>): void {
    const lines: CallingLine[] = [];
    const moved = new Map<number, number>();
    for (let index = 0; index < this.lines.length; index += replacements.has(index) ? length : 1) {
      moved.set(index, lines.length);
      lines.push(...(replacements.get(index) ?? [this.lines[index]]));
    }
    this.lines = lines.map((line) =>
      line.to === undefined ? line : { ...line, to: moved.get(line.to) ?? lines.length },
    );
    this.live = undefined;
  }

  private findLiveness(): bigint[] {
    const bits = (places: readonly number[]): bigint =>
      places.reduce((mask, place) => mask | (1n << BigInt(place)), 0n);
    const reads = this.lines.map((line) => bits(placesRead(line)));
    const writes = this.lines.map(({ target }) => bits(target === undefined ? [] : [target]));
    const live = new Array<bigint>(this.lines.length + 1).fill(0n);
    for (let changed = true; changed; ) {
      changed = false;
      for (let index = this.lines.length - 1; index >= 0; index--) {
        const { op, to } = this.lines[index];
        const goesOn = op !== "jump" && op !== "stopAllTasks";
        const after = (goesOn ? live[index + 1] : 0n) | (to === undefined ? 0n : live[to]);
        const before = (after & ~writes[index]) | reads[index];
        changed ||= before !== live[index];
        live[index] = before;
      }
    }
    return live;
  }
}
