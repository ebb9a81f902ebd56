// The page's changes to a lot: each is made, passed on to what depends on it, and kept for Undo.

import { unreachable } from "../../common/unreachable.js";
import { changesBetween } from "../world/editing/changes.js";
import { placeName } from "../world/grid.js";
import type { Calibration } from "../world/schema/world.js";
import type { LotCommand } from "./commands.js";
import type { Jobs } from "./jobs.js";
import type { LotDraft } from "./lot-draft.js";
import { LotHistory, type Version } from "./lot-history.js";
import type { TripController } from "./trip-controller.js";

/** A change of only these keys needs no restart. */
const TRIP_KEYS: readonly PropertyKey[] = ["places", "rides", "robots", "crooked", "cameras"];

export class LotEditor {
  readonly history: LotHistory = new LotHistory(
    () => ({ world: this.draft.world, rides: this.trips.rides.asked }),
    (version) => this.restore(version),
  );

  constructor(
    readonly draft: LotDraft,
    readonly trips: TripController,
    private readonly jobs: Jobs,
    private readonly restart: () => void,
  ) {}

  handle(edit: LotCommand): void {
    const { draft, trips } = this;
    switch (edit.kind) {
      case "setGoal":
        this.jobs.checkIdle();
        trips.setGoal(edit.goal);
        break;
      case "setPlanner":
        trips.setPlanner(edit.planner);
        break;
      case "mark":
        trips.mark(edit.road, edit.state);
        break;
      case "saveLot":
        draft.save();
        break;
      case "confirmStarts":
        this.jobs.checkIdle();
        trips.standings.placeStrays();
        trips.standings.setOnStarts(true);
        break;
      case "setStart":
        this.whileIdle("the move of the start", () => trips.standings.setStart(trips.focus, edit.start));
        trips.noteNewStart();
        break;
      case "setFacing":
        this.whileIdle("the turn of the start", () => trips.standings.setFacing(trips.focus, edit.heading));
        trips.noteNewStart();
        break;
      case "addRide":
        this.history.record("the new ride", () => trips.addRide({ from: edit.from.trim(), to: edit.to.trim() }));
        break;
      case "clearRides":
        this.whileIdle("the clearing of the rides", () => {
          draft.removeRides(trips.rides.asked);
          trips.setRides([]);
        });
        break;
      case "editLot":
        this.whileIdle("the edit of the lot", () => draft.edit(edit.keys));
        this.restart();
        break;
      case "namePlace":
        this.whileIdle("the naming of a place", () =>
          trips.rides.rename(draft.namePlace(edit.crossing, edit.old, edit.name)),
        );
        break;
      case "editCamera":
        this.editCamera(edit.camera, edit.keys, edit.gesture);
        break;
      case "pickThresholds":
        this.editCamera(edit.camera, trips.cameras.pickThresholds(edit.camera));
        break;
      case "undo":
      case "redo": {
        const description = this.history.take(edit.kind);
        this.jobs.notify(`${edit.kind === "undo" ? "Undid" : "Redid"} ${description}.`);
        break;
      }
      default:
        unreachable(edit);
    }
  }

  setCalibration(calibration: Calibration, robot: number): void {
    this.history.record("the calibration", () => this.draft.editRobot({ calibration }, robot));
  }

  private whileIdle(description: string, edit: () => void): void {
    this.jobs.checkIdle();
    this.history.record(description, edit);
  }

  private editCamera(camera: number, keys: object, gesture?: number): void {
    const description = "corners" in keys ? "the move of a corner" : "the change of the thresholds";
    this.history.record(description, () => this.draft.editCamera(camera, keys), gesture);
    this.trips.cameras.adjust(this.draft.lot);
  }

  private restore({ world, rides }: Version): void {
    const { draft, trips } = this;
    const keys = changesBetween(draft.world, world).map(([[key]]) => key);
    // Only a camera may be adjusted under a robot that drives.
    if (keys.length === 0 || keys.some((key) => key !== "cameras")) this.jobs.checkIdle();
    const { robots } = draft.lot;
    draft.replace(world);
    trips.setRides(rides);
    trips.cameras.adjust(draft.lot);
    if (keys.some((key) => !TRIP_KEYS.includes(key))) this.restart();
    else
      for (const robot of trips.standings.all.keys()) {
        if (placeName(robots[robot].start) === placeName(draft.lot.robots[robot].start)) continue;
        // Undo cannot carry a real robot back.
        trips.standings.takeLotStart(robot, draft.isSimulated);
        trips.noteNewStart();
      }
  }
}
