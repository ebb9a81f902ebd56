import type { VNode } from "preact";
import type { RideView } from "../../protocol.js";
import { RobotTag } from "./shuttles.js";

const STAGES: Readonly<Record<RideView["stage"], string>> = {
  waiting: "waiting",
  fetching: "being fetched",
  aboard: "on board",
  done: "done",
};

function stageOf({ stage, dueMs, isGivenUp }: RideView): string {
  if (isGivenUp) return "set down on the way";
  return dueMs === undefined ? STAGES[stage] : `due at ${Math.ceil(dueMs / 1000)} s`;
}

export function RideRows({ rides }: { readonly rides: readonly RideView[] }): VNode {
  return (
    <ol aria-label="Rides">
      {rides.map((ride, index) => (
        <li key={index} class={ride.stage}>
          {ride.from} → {ride.to} <span class="hint">{stageOf(ride)}</span>{" "}
          {ride.robot !== undefined && <RobotTag robot={ride.robot - 1} />}
        </li>
      ))}
    </ol>
  );
}
