// The 3D view. three.js is fetched only once it is opened.
import type { VNode } from "preact";
import { useEffect, useMemo, useRef, useState } from "preact/hooks";
import type { LotView, State } from "../../protocol.js";
import { Warning } from "../widgets.js";
import type { Stage } from "./stage.js";

interface SpaceProps {
  readonly state: State;
  readonly lot: LotView;
  readonly onRobot?: (robot: number) => void;
}

export function SpaceView({ state, lot, onRobot }: SpaceProps): VNode {
  const holder = useRef<HTMLDivElement>(null);
  const [stage, setStage] = useState<Stage | "failed">();
  // A new lot comes as a new object after every reconnection too, and that must not reset the camera.
  const layout = useMemo(() => JSON.stringify([lot.scenery, lot.tape, lot.floor]), [lot]);
  useEffect(() => {
    const opening = import("./stage.js").then(
      ({ Stage }) => holder.current && new Stage(holder.current, lot, state.status.isFleet),
    );
    opening.then(
      (opened) => setStage(opened ?? undefined),
      () => setStage("failed"),
    );
    return () => void opening.then((opened) => opened?.close()).catch(() => undefined);
  }, [layout]);
  useEffect(() => void (stage !== "failed" && stage?.show(state, onRobot)), [stage, state, onRobot]);
  return (
    <div class="picture" ref={holder}>
      {stage === "failed" && <Warning>This browser cannot draw in 3D here. Turn on WebGL, or use the map.</Warning>}
    </div>
  );
}
