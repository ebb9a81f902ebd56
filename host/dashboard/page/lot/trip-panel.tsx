import type { VNode } from "preact";
import { useState } from "preact/hooks";
import { HEADING_NAMES, HEADINGS, type Heading } from "../../../world/grid.js";
import type { LotView, TripView } from "../../protocol.js";
import type { Send, TabProps } from "../connection.js";
import { Button, Card, Check, cancelOnEscape, counted, Field, Select, Warning } from "../widgets.js";
import { RideRows } from "./ride-rows.js";
import { nameOf } from "./tools.js";

interface TripProps extends TabProps {
  readonly lot: LotView;
  readonly trip: TripView;
  readonly showsSearch: boolean;
  onSearch(isShown: boolean): void;
}

export function TripPanel({ state, send, lot, trip, showsSearch, onSearch }: TripProps): VNode {
  const { start, lotStart, goal, isUnderWay, route, fleet } = trip;
  const facing = HEADING_NAMES[start.heading];
  const way = route.length > 0 ? counted(route.length - 1, "road") : "No way is open";
  return (
    <Card title={fleet ? "Shift" : "Trip"} class="trip">
      {!(fleet && isUnderWay) && (
        <fieldset class="fields" disabled={isUnderWay}>
          <Field
            key={fleet?.focus}
            label={fleet ? `Start of #${fleet.focus + 1}` : "Start"}
            value={nameOf(lot, start.crossing)}
            onCommit={(text) => send({ kind: "setStart", start: `${text},${facing}` })}
          />
          <Select
            label="Facing"
            value={start.heading}
            options={HEADINGS.map((heading): [Heading, string] => [heading, HEADING_NAMES[heading]])}
            onChange={(heading) => send({ kind: "setFacing", heading })}
          />
          <Field
            label={fleet ? "Goal of #1" : "Goal"}
            value={goal ? nameOf(lot, goal) : ""}
            placeholder="none"
            onCommit={(text) => send({ kind: "setGoal", goal: text || undefined })}
          />
        </fieldset>
      )}
      {!fleet && lotStart && !isUnderWay && (
        <p class="hint">
          The next trip starts where the robot has got to. The lot keeps its own start, {nameOf(lot, lotStart.crossing)}
          .
        </p>
      )}
      {!fleet && !trip.isOnStart && !isUnderWay && (
        <Warning>
          {state.simulation ? "Go first puts the robot on" : "Before Go, put the robot on"} {`${start.crossing}`},
          facing {facing}.
        </Warning>
      )}
      {!fleet && (
        <div class="fields two">
          <Select
            label="Planner"
            value={trip.planner}
            options={trip.planners.map((name) => [name, name] as const)}
            onChange={(planner) => send({ kind: "setPlanner", planner })}
          />
          <Check label="Show its search" isOn={showsSearch} onChange={onSearch} />
        </div>
      )}
      {state.search && (
        <p class="hint">
          {way}
          {route.length > 0 && (trip.rides.some(({ stage }) => stage !== "done") ? " to the next stop" : " to go")},{" "}
          {counted(state.search.nodes, "node")} expanded.
        </p>
      )}
      <Rides trip={trip} send={send} />
    </Card>
  );
}

function Rides({ trip: { rides, isUnderWay, fleet }, send }: { readonly trip: TripView; readonly send: Send }): VNode {
  const [ends, setEnds] = useState({ from: "", to: "" });
  const add = async (event: Event): Promise<void> => {
    event.preventDefault();
    if (await send({ kind: "addRide", ...ends })) setEnds({ from: "", to: "" });
  };
  const end = (key: "from" | "to", label: string): VNode => (
    <label class="field">
      <span>{label}</span>
      <input
        required
        value={ends[key]}
        onInput={({ currentTarget }) => setEnds({ ...ends, [key]: currentTarget.value })}
        onKeyDown={(event) => ends[key] !== "" && cancelOnEscape(event, () => setEnds({ ...ends, [key]: "" }))}
      />
    </label>
  );
  return (
    <>
      <form class="fields" onSubmit={add}>
        {end("from", "Pick-up")}
        {end("to", "Drop-off")}
        <button type="submit">Add ride</button>
      </form>
      {rides.length > 0 && (
        <div class="rides">
          <RideRows rides={rides} isFleet={!!fleet} />
          <Button label="Clear" disabled={isUnderWay} onClick={() => send({ kind: "clearRides" })} />
        </div>
      )}
    </>
  );
}
