// The views of a session.
import type { VNode } from "preact";
import type { State } from "../protocol.js";
import { BrickTab } from "./brick/brick-tab.js";
import { CameraTab } from "./camera-tab.js";
import { CodeTab } from "./code/code-tab.js";
import type { TabProps } from "./connection.js";
import { LotTab } from "./lot/lot-tab.js";
import { MazeTab } from "./mazes/maze-tab.js";
import { PlanTab } from "./plan-tab.js";

export interface Tab {
  readonly id: string;
  readonly title: string;
  readonly view: VNode;
}

export function tabsOf(props: TabProps): Tab[] {
  const { lot: anyLot, cameras, status, program, simulation }: State = props.state;
  // Nothing is known of where a real robot is, unless it is guided.
  const lot = simulation || status.canNavigate ? anyLot : null;
  const hasTape = lot?.scenery.hasGridTape || !!lot?.scenery.tape.length;
  return [
    lot && { id: "lot", title: status.canNavigate ? "Lot" : "World", view: <LotTab {...props} /> },
    !program.isOnHost && { id: "brick", title: "Brick", view: <BrickTab {...props} /> },
    (simulation || !status.isFleet) && { id: "code", title: "Code", view: <CodeTab {...props} /> },
    cameras.length > 0 && { id: "camera", title: "Camera", view: <CameraTab {...props} /> },
    hasTape && { id: "plan", title: "Tape plan", view: <PlanTab {...props} /> },
    simulation && { id: "mazes", title: "Mazes", view: <MazeTab /> },
  ].filter((tab) => !!tab);
}
