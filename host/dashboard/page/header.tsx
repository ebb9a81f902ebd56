// What stays in view on every tab.
import type { ComponentChildren, VNode } from "preact";
import { HEADING_NAMES } from "../../planning/grid.js";
import { type SimulationView, STOPPING, type State, type Status } from "../protocol.js";
import type { Props, Send } from "./connection.js";
import { LookAt } from "./lot/robot-list.js";
import { Icon, Select, seconds, Warning } from "./widgets.js";

const SPEEDS = [0.1, 0.25, 0.5, 1, 2, 5, 10, 25, 100] as const;
/** Of the attempts. */
const POOR_BELOW = 0.9;
const HOLDS = {
  blocked: "Waiting: the next road is blocked.",
  forecast: "Waiting: the next road is about to be blocked.",
  noWay: "Waiting: no way is open. Free a road, or press Stop.",
} as const;

function linkText({ link: { answered, attempts, isLost } }: Status): [text: string, isBad: boolean] {
  if (isLost) return ["lost", true];
  if (attempts === 0) return ["idle", false];
  return answered < POOR_BELOW * attempts ? [`poor, ${answered} of ${attempts}`, true] : ["good", false];
}

function Reading({
  name,
  text,
  isBad,
}: {
  readonly name: string;
  readonly text: string;
  readonly isBad?: boolean;
}): VNode {
  return (
    <div class={isBad ? "bad" : ""}>
      <dt>{name}</dt>
      <dd>
        {isBad && <Icon name="warning" />}
        {text}
      </dd>
    </div>
  );
}

export function Header({ state, send, children }: Props & { readonly children: ComponentChildren }): VNode {
  const { status } = state;
  const [link, isLinkBad] = linkText(status);
  const volts = status.millivolts === undefined ? "unknown" : `${(status.millivolts / 1000).toFixed(1)} V`;
  return (
    <header class="top">
      <h1>
        <img src="icon.svg" alt="" />
        rcxc
      </h1>
      {children}
      <dl class="readings">
        <Reading name={status.port ? "Real brick" : "Brick"} text={status.port ?? "simulated"} />
        <Reading name="Link" text={link} isBad={isLinkBad} />
        <Reading name="Battery" text={status.isBatteryLow ? `${volts}, low` : volts} isBad={status.isBatteryLow} />
      </dl>
      {status.canNavigate && (
        <button
          type="button"
          class="big go"
          aria-disabled={!!status.activity}
          onClick={() => status.activity || send({ kind: "go" })}
        >
          <Icon name="play" />
          Go
        </button>
      )}
      <button type="button" class="big stop" aria-keyshortcuts="Escape" onClick={() => send({ kind: "stop" })}>
        <Icon name="stop" />
        Stop <kbd>Esc</kbd>
      </button>
    </header>
  );
}

function statusText({ status, trip, brick, program, simulation }: State): string {
  if (simulation?.isPaused && simulation.heldTask !== undefined) return "Held in the code. Step on, or resume.";
  if (trip?.hold) return HOLDS[trip.hold];
  if (status.activity) return simulation?.isPaused ? `${status.activity}, paused.` : `${status.activity}…`;
  const notice = status.notice?.text ?? "";
  if (simulation?.finishedAtMs !== undefined) return `${notice} Finished after ${seconds(simulation.finishedAtMs)}.`;
  if (!status.canNavigate || !trip) {
    if (!simulation) return notice || `Watching ${program.name}.`;
    return `${notice} ${program.name} ${brick.isRunning ? "is running" : "is not running"}.`;
  }
  if (notice) return notice;
  if (!simulation && brick.warnings.length > 0)
    return "The selected slot does not hold the AGV. Download is under Brick.";
  if (!trip.goal && trip.rides.every(({ stage }) => stage === "done")) return "Choose a goal on the map.";
  if (simulation || trip.isOnStart) return "Ready. Press Go.";
  return `Put the robot on ${trip.start.crossing}, facing ${HEADING_NAMES[trip.start.heading]}. Then press Go.`;
}

function problemOf({ activity, link, notice }: Status): string | undefined {
  if (activity === STOPPING && link.isLost) return "Stop does not reach the brick. If it still moves, switch it off.";
  return notice?.isError ? notice.text : undefined;
}

export function StatusLine({ state, refusal }: { readonly state: State; readonly refusal: string | undefined }): VNode {
  const { activity, progress } = state.status;
  const problem = refusal ?? problemOf(state.status);
  return (
    <div class="status" role="status">
      {problem ? <Warning>{problem}</Warning> : <p>{statusText(state)}</p>}
      {progress !== undefined && <progress value={progress} aria-label={activity} />}
    </div>
  );
}

export function SimulationControls({
  simulation,
  send,
}: {
  readonly simulation: SimulationView;
  readonly send: Send;
}): VNode {
  const { isPaused, speed, nowMs } = simulation;
  return (
    <fieldset class="row" aria-label="Simulation">
      {simulation.robots.length > 1 && <LookAt simulation={simulation} send={send} />}
      <span class="clock">
        {isPaused && "Paused at "}
        {isPaused ? `${(nowMs / 1000).toFixed(3)} s` : seconds(nowMs)}
      </span>
      <button type="button" class="pause" onClick={() => send({ kind: "pause", isPaused: !isPaused })}>
        <Icon name={isPaused ? "play" : "pause"} />
        {isPaused ? "Resume" : "Pause"}
      </button>
      <button type="button" onClick={() => send({ kind: "restart" })}>
        <Icon name="restart" />
        Restart
      </button>
      <Select
        label="Speed"
        value={speed}
        options={SPEEDS.map((it): [number, string] => [it, `${it}×`])}
        onChange={(chosen) => send({ kind: "setSpeed", speed: chosen })}
      />
    </fieldset>
  );
}
