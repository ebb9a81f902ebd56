import type { VNode } from "preact";
import { useEffect, useState } from "preact/hooks";
import type { Crossing } from "../../../world/grid.js";
import type { TripView } from "../../protocol.js";
import { Outputs } from "../brick/brick-face.js";
import { Variables } from "../brick/variables.js";
import type { TabProps } from "../connection.js";
import { moduleState, useStoredFlag } from "../hooks.js";
import { SpaceView } from "../space/space-view.js";
import { Button, Card, Segments } from "../widgets.js";
import { Dialogue } from "./dialogue.js";
import { FleetPanel } from "./fleet-panel.js";
import type { GridSpot } from "./geometry.js";
import { Legend } from "./legend.js";
import { LotEditor, SaveButton } from "./lot-editor.js";
import { LotMap } from "./map.js";
import { RobotList } from "./robot-list.js";
import { actionAt, FLEET_HINTS, HINTS, type Tool } from "./tools.js";
import { TripPanel } from "./trip-panel.js";
import { UndoButtons } from "./undo-buttons.js";

type Tools = readonly (readonly [Tool, string])[];
const tripToolsOf = ({ fleet }: TripView): Tools => [
  ["goal", "Goal and blocks"],
  ["start", fleet ? `Start of #${fleet.focus + 1}` : "Start"],
  ["ride", "Ride"],
];
const EDIT_TOOLS: Tools = [
  ["road", "Roads"],
  ["car", "Cars"],
  ["place", "Places"],
];
const VIEWS = [
  ["map", "Map"],
  ["space", "3D"],
] as const;

const useChosenView = moduleState<"map" | "space">("map");

export function LotTab({ state, send }: TabProps): VNode | null {
  const [isEditing, setEditing] = useState(false);
  const [wanted, setTool] = useState<Tool>();
  const [cursor, setCursor] = useState<GridSpot>();
  const [chosen, setChosen] = useState<Crossing>();
  const [showsSearch, setShowsSearch] = useStoredFlag("search");
  const [view, setView] = useChosenView();
  const { lot, trip, status } = state;
  useEffect(() => void (trip?.isUnderWay && setEditing(false)), [trip?.isUnderWay]);
  if (!lot || !trip) return null;

  const { hasGridTape } = lot.scenery;
  const isFlat = view === "map" || isEditing;
  const isCrowd = (state.simulation?.robots.length ?? 1) > 1;
  const worldTools: Tools = [["start", isCrowd ? "Start of #1" : "Start"]];
  const tripTools = status.canNavigate ? tripToolsOf(trip) : worldTools;
  const tools = isEditing ? EDIT_TOOLS : tripTools;
  // A fleet's robots stand on crossings, which the tools need, so the map leaves the choice to their list.
  const onRobot =
    isCrowd && !isEditing && !(trip.fleet && isFlat)
      ? (robot: number): void => void send({ kind: "lookAt", robot })
      : undefined;
  const [tool] = tools.find(([it]) => it === wanted) ?? tools[0];
  const hovered = cursor && actionAt(tool, cursor, state, lot, chosen);
  const toolHint =
    trip.isUnderWay && tool !== "ride"
      ? "Click a road to block or free it."
      : (trip.fleet && FLEET_HINTS[tool]) || HINTS[tool];
  const onAct = (spot: GridSpot): void => {
    const action = actionAt(tool, spot, state, lot, chosen);
    setChosen(action?.chosen);
    if (action?.command) void send(action.command);
  };
  const pointing = hasGridTape ? { cursor, chosen, onMove: setCursor, onAct } : undefined;
  const choose = (next: Tool | undefined): void => {
    setTool(next);
    setChosen(undefined);
  };
  const toggleEditing = (): void => {
    setEditing(!isEditing);
    choose(undefined);
  };

  return (
    <>
      <section class="card stage" aria-label="The lot">
        <header>
          {!isEditing && <Segments label="View" value={view} options={VIEWS} onChange={setView} />}
          {hasGridTape && isFlat && (
            <Segments label="What a click does" value={tool} options={tools} onChange={choose} />
          )}
          <span class="spacer" />
          {(isEditing || state.history.undo || state.history.redo) && <UndoButtons state={state} send={send} />}
          {(isEditing || !lot.isSaved) && <SaveButton lot={lot} send={send} />}
          {hasGridTape && (
            <Button
              label={isEditing ? "Done editing" : "Edit the lot"}
              disabled={trip.isUnderWay}
              onClick={toggleEditing}
            />
          )}
        </header>
        <p id="map-hint" class="hint" aria-live="polite">
          {onRobot && "Click a robot to look at it. "}
          {!isFlat && "Drag or use the arrow keys to look round. The wheel, + and − zoom."}
          {isFlat && hasGridTape && (hovered ? `Click or Enter: ${hovered.text}` : toolHint)}
        </p>
        {isFlat ? (
          <LotMap {...{ state, lot, isEditing, onRobot, showsSearch, pointing }} />
        ) : (
          <SpaceView {...{ state, lot, onRobot }} />
        )}
        {isFlat && <Legend state={state} showsSearch={showsSearch && !trip.fleet} />}
      </section>
      <aside>
        {isEditing && <LotEditor lot={lot} send={send} chosen={chosen} />}
        {!isEditing && status.canNavigate && (
          <>
            <FleetPanel {...{ state, send, lot, trip }} />
            <TripPanel {...{ state, send, lot, trip, showsSearch }} onSearch={setShowsSearch} />
            <Dialogue lines={state.dialogue} />
          </>
        )}
        {!isEditing && !status.canNavigate && (
          <>
            {state.simulation && <RobotList simulation={state.simulation} />}
            {!state.program.isOnHost && (
              <Card title="Outputs">
                <Outputs outputs={state.brick.outputs} />
              </Card>
            )}
            <Variables state={state} send={send} />
          </>
        )}
      </aside>
    </>
  );
}
