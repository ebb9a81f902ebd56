import { byteSum, Status } from "../../protocol/frame.js";

/** Where the blocks of one task, sub or firmware image go. They are numbered from 1, and the last is 0. */
export class Download {
  private length: number = 0;
  private expected: number = 1;

  /** `strict` is firmware 1.0, which counts blocks in a byte and is silent on one out of sequence. */
  constructor(
    private readonly destination: Uint8Array,
    private readonly strict: boolean,
    private readonly onFinished: () => void,
  ) {}

  /** `tail` is the block's data and then their sum. Gives the reply's status, or nothing for silence. */
  accept(sequence: number, tail: readonly number[]): number | undefined {
    const data = tail.slice(0, -1);
    // The last block's sum is never checked.
    if (sequence !== 0) {
      if (sequence !== (this.strict ? this.expected & 0xff : this.expected)) return this.strict ? undefined : Status.ok;
      if (byteSum(data) !== tail.at(-1)) return Status.badBlockSum;
    }
    const fitting = data.slice(0, this.destination.length - this.length);
    this.destination.set(fitting, this.length);
    this.length += fitting.length;
    this.expected++;
    if (sequence === 0) this.onFinished();
    return Status.ok;
  }
}
