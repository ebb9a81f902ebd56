import type { VNode } from "preact";
import type { State } from "../../protocol.js";
import {
  BELIEVED,
  BLOCKED,
  CAR,
  DROP_OFF,
  EXPANDED,
  FREE,
  GOAL,
  LAMP,
  ONE_WAY,
  PICK_UP,
  ROBOT,
  UNKNOWN,
} from "./symbols.js";

type LegendEntry = readonly [text: string, sign: VNode, radius: number];

const ROUTE = <path class="route" d="M-40 0h80" stroke-width="50" />;
const LANE = <path class="lane" d="M-50 0h100" stroke-width="22" />;
const RESERVED = (
  <g class="reserved">
    <rect x="-40" y="-40" width="80" height="80" rx="12" />
  </g>
);
const WAITS = <path class="waits" d="M-44 0h12m16 0h12m16 0h32m-24-18l24 18-24 18" />;
const TRAIL = <path class="trail" d="M-50 0h101" stroke-width="20" stroke-dasharray="0 33" />;
const RAY = <path class="ray" d="M-60 0h120" />;
const HIT = <path class="ray hits" d="M-60 0h120" />;
const IN_FOCUS = <circle class="in-focus" r="60" />;
const COLLIDING = <circle class="colliding" r="50" />;
const EYE = <circle class="eye" r="8" />;
const BUMPER = <rect class="bumper" x="-5" y="-24" width="10" height="48" />;
const HEARING = <path class="hearing" d="M-60 0h120" />;
const SENDING = <circle class="sending" r="50" />;
const MOVER = <circle class="obstacle moving" r="50" />;
const MARK = <circle r="40" fill="var(--tape)" fill-opacity="0.7" />;
const WORN = <path class="tape" d="M-60 0h40m40 0h40" stroke-width="24" />;
const DARKER = <circle r="55" fill="var(--shade)" fill-opacity="0.3" />;
const BRIGHTER = <circle r="55" fill="var(--yellow)" fill-opacity="0.3" />;
const FINISH = <circle class="finish" r="50" />;
const INSIDE = <circle class="inside" r="50" />;
const CHECKPOINT = (
  <g class="checkpoint">
    <circle r="50" />
    <text dy="0.35em">1</text>
  </g>
);
const CAN = <circle class="can" r="40" />;

export function Legend({ state, showsSearch }: { readonly state: State; readonly showsSearch: boolean }): VNode {
  const { simulation, lot, status } = state;
  const robots = simulation?.robots ?? [];
  const hasRides = !!state.trip?.rides.some(({ stage }) => stage !== "done");
  const hasRays = robots.some(({ rays }) => rays.length > 0);
  const bodies = lot?.scenery.robots ?? [];
  const isFleet = !!state.trip?.fleet;
  const guided: (LegendEntry | false)[] = [
    !!simulation && ["Believed to be", BELIEVED, 120],
    ["Route", isFleet ? LANE : ROUTE, 70],
    isFleet && ["Reserved", RESERVED, 50],
    isFleet && ["Waits for", WAITS, 52],
    [isFleet ? "Goal of #1" : "Goal", GOAL, 62],
    hasRides && ["Pick-up", PICK_UP, 36],
    hasRides && ["Drop-off", DROP_OFF, 36],
    ["Free", FREE, 30],
    ["Blocked", BLOCKED, 36],
    ["Unknown", UNKNOWN, 27],
    showsSearch && ["Expanded", EXPANDED, 76],
  ];
  const entries: (LegendEntry | false)[] = [
    [simulation ? "Robot" : "Robot, as far as is known", ROBOT, 92],
    ...(status.canNavigate ? guided : []),
    !isFleet && ["Trail", TRAIL, 64],
    !!simulation && (!!lot?.carRoads.length || simulation.cars.length > 0) && ["Car", CAR, 64],
    !status.canNavigate && bodies.some(({ eyes }) => eyes.length > 0) && ["Light sensor", EYE, 20],
    !status.canNavigate && bodies.some(({ bumpers }) => bumpers.length > 0) && ["Touch sensor", BUMPER, 30],
    hasRays && ["Range sensor", RAY, 64],
    hasRays && ["Sees something", HIT, 64],
    !isFleet && robots.length > 1 && ["Looked at", IN_FOCUS, 64],
    !status.canNavigate && robots.some(({ collisions }) => collisions > 0) && ["Collision", COLLIDING, 64],
    lot?.scenery.infraredRange !== undefined && ["Hear each other", HEARING, 64],
    lot?.scenery.infraredRange !== undefined && ["Sending", SENDING, 64],
    !!simulation?.obstacles.length && ["Moves", MOVER, 64],
    !!lot?.scenery.finish && ["Finish", FINISH, 64],
    !!lot?.scenery.checkpoints.length && ["Checkpoint", CHECKPOINT, 56],
    !!lot?.scenery.inside && ["Stay inside", INSIDE, 64],
    !!lot?.scenery.cans.length && ["Can", CAN, 64],
    !!lot?.scenery.lamps.length && ["Lamp", LAMP, 50],
    !!lot?.floor?.marks.length && ["Mark", MARK, 64],
    !!lot?.floor?.worn.length && ["Worn tape", WORN, 64],
    !!lot?.floor?.lights.some(({ raw }) => raw > 0) && ["Darker", DARKER, 64],
    !!lot?.floor?.lights.some(({ raw }) => raw < 0) && ["Brighter", BRIGHTER, 64],
    !!lot?.oneWay.length && ["One-way", ONE_WAY, 44],
  ];
  return (
    <ul class="legend" aria-label="Legend">
      {entries
        .filter((entry) => !!entry)
        .map(([text, sign, radius]) => (
          <li key={text}>
            <svg viewBox={`${-radius} ${-radius} ${2 * radius} ${2 * radius}`} aria-hidden="true">
              {sign}
            </svg>
            {text}
          </li>
        ))}
    </ul>
  );
}
