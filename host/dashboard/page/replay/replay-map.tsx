// The live map, showing one moment of a log.
import type { VNode } from "preact";
import { type Point, type Pose, radians } from "../../../geometry/plane.js";
import type { Figure } from "../../../sim/physics/picture.js";
import { type Crossing, isSameCrossing } from "../../../world/grid.js";
import type { FleetView, LotView, MapState, RideView } from "../../protocol.js";
import { countUntil, type Frame, type Place, type ReplayedRun, type ReplayLine } from "../../replay/replay.js";
import { shiftAt } from "../../replay/shift-at.js";
import { LotMap } from "../lot/map.js";

/** A robot is ringed for this long after a collision. */
const COLLISION_MS = 500;
const TRAIL_FRAMES = 1200;

interface Moment {
  readonly run: ReplayedRun;
  readonly lot: LotView;
  readonly frame: Frame | undefined;
  readonly nowMs: number;
  readonly focus: number;
  readonly shift: FleetMoment | undefined;
}

export interface FleetMoment {
  readonly fleet: FleetView;
  readonly rides: readonly RideView[];
}

const pointOf = ([x, y]: Place): Point => ({ x, y });
const poseOf = ([x, y, degrees]: Place): Pose => ({ x, y, angle: radians(degrees) });

export function fleetAt(
  { shift }: ReplayedRun,
  frame: Frame | undefined,
  nowMs: number,
  focus: number,
): FleetMoment | undefined {
  const beliefs = frame?.beliefs;
  if (!shift || !beliefs) return undefined;
  const { robots, rides } = shiftAt(shift, beliefs.length, nowMs);
  return { rides, fleet: { focus, robots: robots.map((it, robot) => ({ ...it, believed: poseOf(beliefs[robot]) })) } };
}

export function ReplayMap({ onRobot, ...moment }: Moment & { readonly onRobot?: (robot: number) => void }): VNode {
  const { run, lot, frame, nowMs, focus, shift } = moment;
  const past = countUntil(run.frames, nowMs);
  const trail = [...run.frames.slice(Math.max(0, past - TRAIL_FRAMES), past), ...(frame ? [frame] : [])]
    .map(({ robots, believed }) => robots?.at(focus) ?? believed)
    .filter((place) => place !== undefined);
  const trip = frame?.believed && {
    believed: poseOf(frame.believed),
    goal: run.goal,
    route: shift ? [] : routeAhead(run.lines.slice(0, countUntil(run.lines, nowMs))),
    rides: [],
    ...shift,
  };
  const state: MapState = {
    status: { canNavigate: trip !== undefined },
    trip: trip ?? null,
    roads: null,
    search: null,
    trail: trail.map(pointOf),
    simulation: frame?.robots ? simulationAt(moment, frame) : null,
  };
  return <LotMap state={state} lot={lot} onRobot={onRobot} />;
}

function simulationAt({ run: { lines, movers }, lot, nowMs, focus }: Moment, frame: Frame): MapState["simulation"] {
  const recent = lines.slice(countUntil(lines, nowMs - COLLISION_MS), countUntil(lines, nowMs));
  const colliding = new Set(recent.filter(({ kind }) => kind === "collision").map(({ robot }) => robot));
  const moved = (figures: readonly Figure[], places: readonly Place[] = []): Figure[] =>
    figures.slice(0, places.length).map((figure, index) => ({ ...figure, ...pointOf(places[index]) }));
  return {
    focus,
    robots: (frame.robots ?? []).map((place, index) => ({
      ...poseOf(place),
      collisions: 0,
      isColliding: colliding.has(index + 1),
      isSending: false,
      rays: [],
    })),
    cars: (frame.cars ?? []).map(pointOf),
    obstacles: moved(movers, frame.obstacles),
    cans: moved(lot.scenery.cans, frame.cans),
    hearing: [],
  };
}

/** What is left of the last plan. */
function routeAhead(past: readonly ReplayLine[]): readonly Crossing[] {
  let ahead: readonly Crossing[] = [];
  for (const { kind, route, to } of past) {
    ahead = route ?? (kind === "arrived" || kind === "result" ? [] : ahead);
    if (to)
      ahead = ahead.slice(
        Math.max(
          0,
          ahead.findIndex((crossing) => isSameCrossing(crossing, to)),
        ),
      );
  }
  return ahead;
}
