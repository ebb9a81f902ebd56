// What the entry in view means for a real brick: its program, built for that brick, and its lot.
import type { Files } from "../../../common/files.js";
import { UserError } from "../../../common/user-error.js";
import type { Target } from "../../../compiler/bytecode/machine.js";
import { loadProject } from "../../dashboard/load-project.js";
import { LotDraft, type LotStore } from "../../dashboard/lot-draft.js";
import { NO_FLEET_HERE } from "../../dashboard/robot-jobs.js";
import type { SessionOptions } from "../../dashboard/session.js";
import type { Entry } from "../../dashboard/studio/project.js";
import { projectLotStore } from "../../dashboard/studio/project-lot-store.js";
import { type Build, loadBuild, unbuilt } from "../../programs/load-build.js";
import { changesBetween } from "../../world/editing/changes.js";
import type { Lot } from "../../world/lot.js";
import type { World } from "../../world/schema/world.js";
import { readWorld } from "../../world/world-file.js";

const NO_FLEET_LOT = "A fleet needs a lot with several robots, each with a start. Open its file under Write.";
const NO_CAMERAS = "A browser cannot use this lot's cameras, so the robot finds cars by its bumper alone.";

export interface Shown extends Entry {
  /** Tells one project's files from another's of the same names. */
  readonly projectId: string;
}

export interface Loaded extends Pick<SessionOptions, "build" | "draft" | "trips"> {
  readonly remark?: string;
}

interface Kept {
  readonly draft: LotDraft;
  /** What the file held when it was last read. */
  readonly read: World;
}

const isSame = (a: unknown, b: unknown): boolean => changesBetween({ it: a }, { it: b }).length === 0;

export class EntryLoader {
  /** A calibration that is not saved yet outlasts a look at another file, and a new connection. */
  private readonly kept = new Map<string, Kept>();

  constructor(
    private readonly files: Files,
    private readonly write: (path: string, bytes: Uint8Array) => unknown,
  ) {}

  /** The same draft for as long as the world's file says nothing new. Gives the cause if that has an error. */
  lotOf({ projectId, world: file }: Shown): LotDraft | string {
    const key = JSON.stringify([projectId, file]);
    const kept = this.kept.get(key);
    try {
      const read = file === undefined ? { version: 1 as const } : readWorld(this.files, file);
      const isNothingNew = kept && (isSame(read, kept.read) || isSame(read, kept.draft.world));
      const draft = isNothingNew ? kept.draft : draftOf(read, kept, projectLotStore(this.files, file, this.write));
      this.kept.set(key, { draft, read });
      return draft;
    } catch (error) {
      if (error instanceof UserError) return error.message;
      throw error;
    }
  }

  /** Gives the cause if the lot in view is not one for a fleet. */
  fleetLotOf(shown: Shown): LotDraft | string {
    const draft = this.lotOf(shown);
    if (typeof draft === "string") return draft;
    const { robots, robotEntries, layout } = draft.lot;
    const isFleet = robots.length > 1 && robots.length === robotEntries.length && layout.hasGridTape;
    return isFleet ? draft : NO_FLEET_LOT;
  }

  /** A fleet has no `target`, and nothing is built for it. If there is no program to name, the build has no `project.file`, and its `failure` says why. */
  async load(shown: Shown, lot: LotDraft | string, target: Target | undefined): Promise<Loaded> {
    const draft = typeof lot === "string" ? undefined : lot;
    const rides = draft?.seededRides ?? [];
    return {
      build: target ? await this.build(shown, lot, target) : unbuilt({}),
      draft,
      trips: { planner: "timed", rides, usesCameras: false, waitsAtCrossings: true },
      remark: typeof lot === "string" ? lot : remarkOn(lot.lot, target !== undefined && shown.program === undefined),
    };
  }

  private async build({ program }: Shown, lot: LotDraft | string, target: Target): Promise<Build> {
    let file: string | undefined;
    try {
      file = program ?? this.programOf(lot);
      return await loadProject(this.files, { file, target });
    } catch (error) {
      if (!(error instanceof UserError)) throw error;
      return { ...(await loadBuild(this.files, { target })), project: { file, target }, failure: error.message };
    }
  }

  private programOf(lot: LotDraft | string): string {
    if (typeof lot === "string") throw new UserError(lot);
    const { program, controller } = lot.world.robots?.[0] ?? {};
    if (program === undefined && controller !== undefined)
      throw new UserError(`${controller} is a host controller, which only a simulated robot can run. Open a program.`);
    return program ?? this.files.packageFile("robot", "agv.ts");
  }
}

function remarkOn({ robots, cameras, layout }: Lot, isForOneBrick: boolean): string | undefined {
  if (robots.length > 1 && layout.hasGridTape && isForOneBrick) return NO_FLEET_HERE;
  return cameras.length > 0 ? NO_CAMERAS : undefined;
}

/** What was changed on the map and not saved is carried over, unless the same key has been typed in meanwhile. */
function draftOf(read: World, kept: Kept | undefined, store: LotStore): LotDraft {
  const draft = new LotDraft(read, store);
  if (!kept) return draft;
  const keys = changesBetween(kept.read, kept.draft.world).map(([[key]]) => key as keyof World);
  const unsaved = keys.filter((key) => isSame(read[key], kept.read[key]));
  try {
    draft.edit(Object.fromEntries(unsaved.map((key) => [key, kept.draft.world[key]])));
  } catch (error) {
    // They no longer fit the lot, as when their crossing has gone.
    if (!(error instanceof UserError)) throw error;
  }
  return draft;
}
