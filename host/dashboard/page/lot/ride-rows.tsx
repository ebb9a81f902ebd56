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
  if (isGivenUp) return "given up";
  return dueMs === undefined ? STAGES[stage] : `due at ${Math.ceil(dueMs / 1000)} s`;
}

const rankOf = ({ stage }: RideView): number => (stage === "done" ? 2 : Number(stage === "waiting"));

/** A fleet has many, so those that are under way come first. */
export function RideRows({
  rides,
  isFleet,
}: {
  readonly rides: readonly RideView[];
  readonly isFleet: boolean;
}): VNode {
  const rows = isFleet ? rides.toSorted((a, b) => rankOf(a) - rankOf(b)) : rides;
  return (
    <ol aria-label="Rides" class={isFleet ? "of-fleet" : undefined}>
      {rows.map((ride, index) => (
        <li key={index} class={ride.stage}>
          {ride.from} → {ride.to} <span class="hint">{stageOf(ride)}</span>{" "}
          {ride.robot !== undefined && <RobotTag robot={ride.robot - 1} />}
        </li>
      ))}
    </ol>
  );
}
