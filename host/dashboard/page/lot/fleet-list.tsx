// Each robot of a fleet, with its ride and what it is doing.
import type { ComponentChildren, VNode } from "preact";
import type { FleetView, RideView, ShuttleView } from "../../protocol.js";
import { Card } from "../widgets.js";
import { RobotTag } from "./shuttles.js";

const HOLDS = {
  blocked: "waits: its road is blocked",
  forecast: "waits: its road is about to be blocked",
  traffic: "waits for another robot",
  noWay: "waits: no way is open",
} as const;

interface FleetProps {
  readonly fleet: FleetView;
  readonly rides: readonly RideView[];
  /** By robot, what to say in place of its doings, between shifts. */
  readonly standings?: readonly string[];
  readonly children?: ComponentChildren;
  onLook(robot: number): void;
}

function doingOf({ out, isSilent, waitsFor, hold, isDriving, route }: ShuttleView): string {
  if (out !== undefined) return "is out";
  if (isSilent) return "does not answer";
  if (waitsFor) return `waits for #${waitsFor}`;
  if (hold) return HOLDS[hold];
  return isDriving && route.length > 0 ? `drives to ${route[0]}` : isDriving ? "drives" : "stands";
}

function errandOf(ride: RideView | undefined): string {
  return ride ? `${ride.stage === "aboard" ? "carries" : "fetches"} ${ride.from} → ${ride.to}` : "no ride";
}

export function FleetList({ fleet, rides, standings, children, onLook }: FleetProps): VNode {
  return (
    <Card title="Robots" class="fleet">
      <ul aria-label="Robots">
        {fleet.robots.map((shuttle, robot) => {
          const ride = rides.find((it) => it.robot === robot + 1 && it.stage !== "done");
          return (
            <li key={robot}>
              <button
                type="button"
                aria-current={robot === fleet.focus}
                title="Look at this robot"
                onClick={() => onLook(robot)}
              >
                <RobotTag robot={robot} /> <span>{errandOf(ride)}</span>{" "}
                <span class="hint">{standings?.[robot] ?? doingOf(shuttle)}</span>
              </button>
              {shuttle.out !== undefined && <p class="out">{shuttle.out}</p>}
            </li>
          );
        })}
      </ul>
      {children}
    </Card>
  );
}
