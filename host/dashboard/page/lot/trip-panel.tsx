import type { VNode } from "preact";
import { useState } from "preact/hooks";
import { HEADING_NAMES, HEADINGS, type Heading } from "../../../world/grid.js";
import type { LotView, RideView, TripView } from "../../protocol.js";
import type { Send, TabProps } from "../connection.js";
import { Button, Card, Check, cancelOnEscape, counted, Field, Select, Warning } from "../widgets.js";
import { nameOf } from "./tools.js";

interface TripProps extends TabProps {
  readonly lot: LotView;
  readonly trip: TripView;
  readonly showsSearch: boolean;
  onSearch(isShown: boolean): void;
}

const STAGES: Readonly<Record<RideView["stage"], string>> = {
  waiting: "waiting",
  fetching: "being fetched",
  aboard: "on board",
  done: "done",
};

export function TripPanel({ state, send, lot, trip, showsSearch, onSearch }: TripProps): VNode {
  const { start, lotStart, goal, isUnderWay, route } = trip;
  const facing = HEADING_NAMES[start.heading];
  const way = route.length > 0 ? counted(route.length - 1, "road") : "No way is open";
  return (
    <Card title="Trip" class="trip">
      <fieldset class="fields" disabled={isUnderWay}>
        <Field
          label="Start"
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
          label="Goal"
          value={goal ? nameOf(lot, goal) : ""}
          placeholder="none"
          onCommit={(text) => send({ kind: "setGoal", goal: text || undefined })}
        />
      </fieldset>
      {lotStart && !isUnderWay && (
        <p class="hint">
          The next trip starts where the robot has got to. The lot keeps its own start, {nameOf(lot, lotStart.crossing)}
          .
        </p>
      )}
      {!trip.isOnStart && !isUnderWay && (
        <Warning>
          {state.simulation ? "Go first puts the robot on" : "Before Go, put the robot on"} {`${start.crossing}`},
          facing {facing}.
        </Warning>
      )}
      <div class="fields two">
        <Select
          label="Planner"
          value={trip.planner}
          options={trip.planners.map((name) => [name, name] as const)}
          onChange={(planner) => send({ kind: "setPlanner", planner })}
        />
        <Check label="Show its search" isOn={showsSearch} onChange={onSearch} />
      </div>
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

function Rides({ trip: { rides, isUnderWay }, send }: { readonly trip: TripView; readonly send: Send }): VNode {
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
          <ol aria-label="Rides">
            {rides.map(({ from, to, stage }, index) => (
              <li key={index} class={stage}>
                {from} → {to} <span class="hint">{STAGES[stage]}</span>
              </li>
            ))}
          </ol>
          <Button label="Clear" disabled={isUnderWay} onClick={() => send({ kind: "clearRides" })} />
        </div>
      )}
    </>
  );
}
