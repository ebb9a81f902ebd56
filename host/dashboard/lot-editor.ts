// The page's changes to a lot: each is made, passed on to what depends on it, and kept for Undo.
import { isDeepStrictEqual } from "node:util";
import { unreachable } from "../../common/unreachable.js";
import { changesBetween } from "../world/editing/changes.js";
import type { Calibration } from "../world/schema/world.js";
import type { LotEdit } from "./commands.js";
import type { Jobs } from "./jobs.js";
import type { LotDraft } from "./lot-draft.js";
import { LotHistory, type Version } from "./lot-history.js";
import type { TripController } from "./trip-controller.js";

/** A change of only these keys needs no restart. */
const OF_THE_ERRAND: readonly PropertyKey[] = ["places", "rides", "robots", "crooked", "cameras"];

export class LotEditor {
  readonly history: LotHistory = new LotHistory(
    () => ({ world: this.draft.world, rides: this.desk.rides.asked }),
    (version) => this.restore(version),
  );

  constructor(
    private readonly draft: LotDraft,
    private readonly desk: TripController,
    private readonly jobs: Jobs,
    private readonly restart: () => void,
  ) {}

  obey(edit: LotEdit): void {
    const { draft, desk } = this;
    switch (edit.kind) {
      case "setStart":
        this.whileIdle("the move of the start", () => desk.setStart(edit.start));
        break;
      case "setFacing":
        this.whileIdle("the turn of the start", () => desk.setFacing(edit.heading));
        break;
      case "addRide":
        this.history.record("the new ride", () => desk.addRide({ from: edit.from.trim(), to: edit.to.trim() }));
        break;
      case "clearRides":
        this.whileIdle("the clearing of the rides", () => desk.clearRides());
        break;
      case "editLot":
        this.whileIdle("the edit of the lot", () => draft.edit(edit.keys));
        this.restart();
        break;
      case "namePlace":
        this.whileIdle("the naming of a place", () => desk.namePlace(edit.crossing, edit.old, edit.name));
        break;
      case "editCamera":
        this.editCamera(edit.camera, edit.keys, edit.gesture);
        break;
      case "pickThresholds":
        this.editCamera(edit.camera, desk.cameras.pickThresholds(edit.camera));
        break;
      case "undo":
      case "redo": {
        const words = this.history.take(edit.kind);
        this.jobs.tell(`${edit.kind === "undo" ? "Undid" : "Redid"} ${words}.`);
        break;
      }
      default:
        unreachable(edit);
    }
  }

  setCalibration(calibration: Calibration): void {
    this.history.record("the calibration", () => this.draft.editRobot({ calibration }));
  }

  private whileIdle(words: string, edit: () => void): void {
    this.jobs.checkIdle();
    this.history.record(words, edit);
  }

  private editCamera(camera: number, keys: object, gesture?: number): void {
    const words = "corners" in keys ? "the move of a corner" : "the change of the thresholds";
    this.history.record(words, () => this.draft.editCamera(camera, keys), gesture);
    this.desk.cameras.adjust(this.draft.lot);
  }

  private restore({ world, rides }: Version): void {
    const { draft, desk } = this;
    const keys = changesBetween(draft.world, world).map(([[key]]) => key);
    // Only a camera may be adjusted under a robot that drives.
    if (keys.length === 0 || keys.some((key) => key !== "cameras")) this.jobs.checkIdle();
    const { start } = draft.lot.robots[0];
    draft.replace(world);
    desk.setRides(rides);
    desk.cameras.adjust(draft.lot);
    if (keys.some((key) => !OF_THE_ERRAND.includes(key))) this.restart();
    // Undo cannot carry a real robot back.
    else if (!isDeepStrictEqual(start, draft.lot.robots[0].start)) desk.takeLotStart(draft.isSimulated);
  }
}
