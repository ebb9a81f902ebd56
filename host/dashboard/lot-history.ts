// Undo and Redo, for all that the page changes in a lot.
import { UserError } from "../../common/user-error.js";
import { changesBetween } from "../world/editing/changes.js";
import type { Ride, World } from "../world/schema/world.js";
import type { State } from "./protocol.js";

const KEPT_STEPS = 100;

/** The listed rides are kept beside the world, since flags may have given others than it has. */
export interface Version {
  readonly world: World;
  readonly rides: readonly Ride[];
}

interface Step {
  readonly description: string;
  readonly gesture?: number;
  /** What taking the step back leads to. */
  readonly version: Version;
}

export class LotHistory {
  private readonly steps: Record<"undo" | "redo", Step[]> = { undo: [], redo: [] };

  /** `restore` may refuse by throwing, and the step is then kept. */
  constructor(
    private readonly present: () => Version,
    private readonly restore: (version: Version) => void,
  ) {}

  get view(): State["history"] {
    return { undo: this.steps.undo.at(-1)?.description, redo: this.steps.redo.at(-1)?.description };
  }

  /** Edits in a row that have the same `gesture`, such as those of one drag, are one step. */
  record(description: string, edit: () => void, gesture?: number): void {
    const version = this.present();
    edit();
    if (isSame(version, this.present())) return;
    const { undo } = this.steps;
    this.steps.redo = [];
    if (gesture !== undefined && undo.at(-1)?.gesture === gesture) return;
    this.steps.undo = [...undo.slice(1 - KEPT_STEPS), { description, gesture, version }];
  }

  /** Gives the step's description. */
  take(direction: "undo" | "redo"): string {
    const step = this.steps[direction].at(-1);
    if (!step) throw new UserError(`There is nothing to ${direction}.`);
    const version = this.present();
    this.restore(step.version);
    this.steps[direction].pop();
    this.steps[direction === "undo" ? "redo" : "undo"].push({ description: step.description, version });
    return step.description;
  }
}

function isSame(a: Version, b: Version): boolean {
  return (
    changesBetween(a.world, b.world).length === 0 && changesBetween({ rides: a.rides }, { rides: b.rides }).length === 0
  );
}
