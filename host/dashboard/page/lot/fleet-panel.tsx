// A live fleet's list, with what has to be done before its next shift.
import type { VNode } from "preact";
import { HEADING_NAMES } from "../../../world/grid.js";
import type { LotView, StandingView, TripView } from "../../protocol.js";
import type { TabProps } from "../connection.js";
import { Button, Warning } from "../widgets.js";
import { FleetList } from "./fleet-list.js";
import { nameOf } from "./tools.js";

export function FleetPanel({
  state,
  send,
  lot,
  trip,
}: TabProps & { readonly lot: LotView; readonly trip: TripView }): VNode | null {
  const { fleet, rides, isUnderWay } = trip;
  if (!fleet) return null;
  const standingOf = ({ start, isOnStart }: StandingView): string =>
    `${isOnStart ? "on" : "belongs on"} ${nameOf(lot, start.crossing)}, facing ${HEADING_NAMES[start.heading]}`;
  const strays = isUnderWay ? [] : fleet.robots.flatMap(({ isOnStart }, robot) => (isOnStart ? [] : `#${robot + 1}`));
  const standings = isUnderWay && !fleet.isCallingRoll ? undefined : fleet.robots.map(standingOf);
  return (
    <FleetList {...{ fleet, rides, standings }} onLook={(robot) => send({ kind: "lookAt", robot })}>
      {strays.length > 0 && (
        <Warning>
          {state.simulation ? "Go first puts" : "Before Go, put"} {new Intl.ListFormat("en-GB").format(strays)} where
          the list says.
        </Warning>
      )}
      {!state.simulation && strays.length > 0 && (
        <Button label="They are in place" onClick={() => send({ kind: "confirmStarts" })} />
      )}
      {!state.simulation && strays.length === 0 && !isUnderWay && (
        <p class="hint">Downloads, calibration and readings need one brick alone in view, so they are not here.</p>
      )}
    </FleetList>
  );
}
