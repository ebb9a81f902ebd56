// The text of the status line. The page shows a refused command's error beside it.
import { HEADING_NAMES } from "../world/grid.js";
import { STOPPING, type State, type Status } from "./protocol.js";

const HOLDS = {
  blocked: "Waiting: the next road is blocked.",
  forecast: "Waiting: the next road is about to be blocked.",
  traffic: "Waiting: another robot goes first.",
  noWay: "Waiting: no way is open. Free a road, or press Stop.",
} as const;

const SILENT = "The brick does not answer. Switch it on, and let it face the tower.";

export interface StatusText {
  readonly text?: string;
  readonly problem?: string;
}

export function statusTextOf(state: State): StatusText {
  const problem = problemOf(state.status);
  // Next to a problem, "Ready" would be untrue.
  const text = activityTextOf(state) ?? (problem === undefined ? idleTextOf(state) : undefined);
  return { text, problem };
}

function problemOf({ activity, link, notice, towerProblem }: Status): string | undefined {
  if (towerProblem !== undefined) return towerProblem;
  if (activity === STOPPING && link.isLost) return "Stop does not reach the brick. If it still moves, switch it off.";
  return notice?.isError ? notice.text : undefined;
}

function activityTextOf({ status, trip, brick, program, simulation }: State): string | undefined {
  if (simulation?.isPaused && simulation.heldTask !== undefined) return "Held in the code. Step on, or resume.";
  if (trip?.fleet?.isCallingRoll && status.activity !== STOPPING && !simulation?.isPaused) return "Calling the roll…";
  if (trip?.hold) return HOLDS[trip.hold];
  if (status.activity) return simulation?.isPaused ? `${status.activity}, paused.` : `${status.activity}…`;
  if (!simulation || (status.canNavigate && trip)) return undefined;
  const notice = status.notice?.isError === false ? `${status.notice.text} ` : "";
  const { finishedAtMs, robots, focus } = simulation;
  if (finishedAtMs !== undefined) return `${notice}Finished after ${(finishedAtMs / 1000).toFixed(1)} s.`;
  if (simulation.loss) return `${notice}Not finished. ${simulation.loss}`;
  const where = robots.length > 1 ? ` on #${focus + 1}` : "";
  return `${notice}${program.name} ${brick.isRunning ? "is running" : "is not running"}${where}.`;
}

function idleTextOf({ status, trip, brick, program, simulation }: State): string {
  const notice = status.notice?.text;
  if (status.link.isLost && !simulation) return notice ? `${notice} ${SILENT}` : SILENT;
  if (notice) return notice;
  if (status.isFleet && !trip) return "Open a lot with several robots.";
  if (!status.canNavigate || !trip) return `Watching ${program.name}.`;
  if (!simulation && brick.warnings.length > 0)
    return "The selected slot does not hold the AGV. Download is under Brick.";
  if (!trip.goal && trip.rides.every(({ stage }) => stage === "done"))
    return trip.fleet ? "Add a ride, or choose a goal for #1 on the map." : "Choose a goal on the map.";
  if (!simulation && trip.fleet?.robots.some(({ isOnStart }) => !isOnStart)) return "Put the robots in place.";
  if (simulation || trip.isOnStart) return "Ready. Press Go.";
  return `Put the robot on ${trip.start.crossing}, facing ${HEADING_NAMES[trip.start.heading]}. Then press Go.`;
}
