// Each program of a world has its own breakpoints, which wait here while another robot is looked at.
import { type Build, listingOf } from "../build.js";
import { carriedOver } from "./breakpoints.js";

export class BreakpointShelf {
  /** By the program's path. */
  private readonly kept = new Map<string | undefined, readonly string[]>();
  private path: string | undefined;

  /** `inUse` are those of the program that is open. */
  constructor(private readonly inUse: Set<string>) {}

  open(path: string | undefined): void {
    this.kept.set(this.path, [...this.inUse]);
    this.takeOut(path);
  }

  carryOver(before: Build, after: Build): void {
    this.kept.set(this.path, [...this.inUse]);
    for (const [path, breakpoints] of this.kept)
      this.kept.set(path, carriedOver(breakpoints, listingOf(before, path).view, listingOf(after, path).view));
    this.takeOut(this.path);
  }

  private takeOut(path: string | undefined): void {
    this.path = path;
    this.inUse.clear();
    for (const at of this.kept.get(path) ?? []) this.inUse.add(at);
  }
}
