// The state that the page is sent. It comes in sections, each sent whole whenever it has changed.
import type { RangeMapping } from "../../robot/range-mapping.js";
import type { Point, Pose } from "../geometry/plane.js";
import type { HoldReason } from "../navigator/events.js";
import type { PlannerName } from "../planning/planners.js";
import type { ProgramListing } from "../programs/listed-program.js";
import type { TaskState } from "../setup/debugger/debugger.js";
import type { FloorPicture } from "../sim/physics/floor-picture.js";
import type { Moment, Scenery } from "../sim/physics/picture.js";
import type { CameraState } from "../vision/camera-monitor.js";
import type { RoadState } from "../vision/frame-classifier.js";
import type { Crossing, Place } from "../world/grid.js";
import type { Corners, Pixel, Thresholds } from "../world/schema/camera.js";
import type { World } from "../world/schema/world.js";
import type { ShuttleProgress } from "./shuttle-progress.js";

export const STOPPING = "Stopping";

/** Points are sent in whole millimetres. */
export const rounded = ({ x, y }: Point): Point => ({ x: Math.round(x), y: Math.round(y) });

export interface Status {
  /** The tower, unless the brick is simulated. */
  readonly port?: string;
  /** A real fleet cannot be asked for it. */
  readonly firmware?: string;
  /** What the brick is busy with, such as `Driving`. */
  readonly activity?: string;
  /** From 0 to 1. */
  readonly progress?: number;
  /** How the last job ended. */
  readonly notice?: { readonly text: string; readonly isError: boolean };
  /** Of the last attempts to reach the brick. */
  readonly link: { readonly answered: number; readonly attempts: number; readonly isLost: boolean };
  /** Why the tower is not open, and the next step. */
  readonly towerProblem?: string;
  readonly millivolts?: number;
  readonly isBatteryLow: boolean;
  readonly canNavigate: boolean;
  /** Several numbered AGVs are behind the tower. */
  readonly isFleet: boolean;
}

/** Roads and crossings are known by their numbers. */
export interface LotView {
  readonly columns: number;
  readonly rows: number;
  readonly spacing: number;
  readonly tape: readonly (readonly [Point, Point])[];
  readonly walls: readonly number[];
  readonly roads: readonly number[];
  readonly oneWay: readonly (readonly [Crossing, Crossing])[];
  readonly places: readonly { readonly name: string; readonly crossing: Crossing }[];
  /** The roads on which a simulated car ever stands. */
  readonly carRoads: readonly number[];
  /** What the simulated robot drives on. None with a real robot, whose floor rcxc does not know. */
  readonly floor?: FloorPicture;
  /** The roads on which walls and still obstacles leave the robot no room. */
  readonly obstructed: readonly number[];
  readonly scenery: Scenery;
  readonly keys: Pick<World, "grid" | "missing" | "oneWay" | "cars">;
  readonly isFromMap: boolean;
  readonly file: string;
  readonly isSaved: boolean;
}

export interface RideView {
  readonly from: string;
  readonly to: string;
  readonly stage: "waiting" | "fetching" | "aboard" | "done";
  /** In a fleet, the one that has taken it, from 1. */
  readonly robot?: number;
  /** In a fleet, when it falls due, if it has not yet. */
  readonly dueMs?: number;
  /** The ride has ended without the passenger arriving, whether or not one was picked up. */
  readonly isGivenUp?: boolean;
  /** Nothing if an edit of the lot has taken one away. */
  readonly ends?: Readonly<Record<"from" | "to", Crossing>>;
}

export interface StandingView {
  readonly start: Place;
  /** False once the robot has stopped off a crossing, or has been driven by hand. */
  readonly isOnStart: boolean;
  /** Where the lot has its start, if the robot has driven on since and `start` is where it has got to. */
  readonly lotStart?: Place;
}

export interface ShuttleView extends ShuttleProgress {
  readonly believed: Pose;
}

export interface FleetView<Robot = ShuttleView> {
  /** The robot that is looked at. */
  readonly focus: number;
  readonly robots: readonly Robot[];
  readonly isCallingRoll?: boolean;
}

/** In a fleet, what concerns one robot is of the one that is looked at, but the goal is the first robot's. */
export interface TripView extends StandingView {
  readonly fleet?: FleetView<ShuttleView & StandingView>;
  readonly isUnderWay: boolean;
  /** Why a lone robot is told to wait, if it is. */
  readonly hold?: HoldReason;
  readonly goal?: Crossing;
  readonly planner: PlannerName;
  readonly planners: readonly PlannerName[];
  readonly rides: readonly RideView[];
  /** What is left of it. */
  readonly route: readonly Crossing[];
  readonly believed: Pose;
}

export type RoadsView = Readonly<Record<"free" | "blocked", readonly number[]>>;

export interface SearchView {
  readonly crossings: readonly number[];
  readonly nodes: number;
}

export interface Line {
  readonly id: number;
  readonly atMs: number;
  readonly speaker: "robot" | "navigator" | "camera";
  readonly words: string;
}

export interface CameraView {
  readonly source: string;
  readonly state?: CameraState;
  readonly problem?: string;
  readonly hasReference: boolean;
  readonly thresholds: Thresholds;
  /** All pixels are in the size that the lot file's corners are read in. */
  readonly picture?: {
    readonly number: number;
    readonly size: Pixel;
    readonly corners: Corners;
    readonly zones: readonly {
      readonly road: string;
      readonly outline: readonly Pixel[];
      readonly state: RoadState;
      readonly share: number;
    }[];
  };
}

export interface VariableView {
  readonly name: string;
  /** Absent while it has no place that can be read. */
  readonly value?: number | boolean | string;
  readonly isShared: boolean;
}

/** The lines of `console.log`. A real brick cannot tell their times. */
export interface ConsoleView {
  readonly lines: readonly { readonly id: number; readonly text: string; readonly atMs?: number }[];
  readonly warning?: string;
}

export interface BrickView {
  /** The brick is out of reach, and all that follows is what it last reported. */
  readonly isStale?: boolean;
  /** A real brick cannot report its display or its sounds. */
  readonly display?: string;
  readonly sounds?: readonly { readonly id: number; readonly atMs: number; readonly text: string }[];
  readonly isRunning?: boolean;
  readonly slot?: number;
  readonly inputs: readonly { readonly type: string; readonly raw: number; readonly value: number }[];
  readonly outputs: readonly string[];
  readonly variables: readonly VariableView[];
  readonly warnings: readonly string[];
}

/** The rolling plots show this long. */
export const PLOT_MS = 15_000;

/** A time in milliseconds, and the three raw levels. */
export type Sample = readonly number[];

/** `value` is that of the variable on which the robots are to agree. */
export type RobotView = Moment["robots"][number] & { readonly value?: number };

export interface SimulationView extends Pick<Moment, "obstacles" | "cans" | "hearing"> {
  readonly nowMs: number;
  readonly isPaused: boolean;
  readonly speed: number;
  /** A line as `file:line`, or an instruction as `#index`. */
  readonly breakpoints: readonly string[];
  readonly heldTask?: number;
  readonly tasks: readonly TaskState[];
  /** On a bench, the levels that the sliders hold. */
  readonly levels?: readonly number[];
  readonly finishedAtMs?: number;
  /** Why the run can no longer finish. */
  readonly loss?: string;
  /** The robot whose brick and code are shown. */
  readonly focus: number;
  readonly robots: readonly RobotView[];
  readonly cars: readonly Point[];
}

/** As much of the state as the map needs, and as a replay can give. */
export interface MapState extends Pick<State, "roads" | "search" | "trail"> {
  readonly status: Pick<Status, "canNavigate">;
  readonly trip:
    | (Pick<TripView, "goal" | "route" | "rides" | "believed"> &
        Partial<Pick<TripView, "start">> & { readonly fleet?: FleetView })
    | null;
  readonly simulation: Pick<SimulationView, "focus" | "robots" | "cars" | "obstacles" | "cans" | "hearing"> | null;
}

export interface State {
  readonly status: Status;
  readonly lot: LotView | null;
  /** The edits of the lot that Undo and Redo would act on, in words. */
  readonly history: { readonly undo?: string; readonly redo?: string };
  readonly roads: RoadsView | null;
  readonly trip: TripView | null;
  readonly search: SearchView | null;
  readonly trail: readonly Point[];
  readonly dialogue: readonly Line[];
  readonly cameras: readonly CameraView[];
  readonly brick: BrickView;
  /** By input, how its raw level stands for a distance, where the world has a range sensor on it. */
  readonly ranges: readonly (RangeMapping | null)[];
  readonly samples: readonly Sample[];
  /** Its channels, or else all its values with no name. It is empty if the log is. */
  readonly datalog: readonly { readonly name?: string; readonly values: readonly number[] }[];
  /** Null if the program prints nothing. */
  readonly console: ConsoleView | null;
  readonly program: ProgramListing;
  /** Why the source as it is now does not build, or what a host controller has thrown. */
  readonly buildError: string | null;
  readonly simulation: SimulationView | null;
}
