// A simulated floor's light, marks and worn tape.
import type { VNode } from "preact";
import type { FloorPicture, LightFigure, PatchFigure } from "../../../sim/physics/floor-picture.js";
import type { Figure } from "../../../sim/physics/picture.js";
import { FigureShape } from "./scenery.js";

/** Light is only a tint, so that the map stays legible under the strongest. */
const TINT = { perRaw: 0.003, most: 0.5 } as const;
/** It is wider than the view of any world. */
const WHOLE_FLOOR: Figure = { kind: "box", x: 0, y: 0, angle: 0, length: 6e6, width: 6e6 };

export function Flaws({ floor: { worn, marks, lights } }: { readonly floor: FloorPicture }): VNode {
  const painted = (patches: readonly PatchFigure[], fill: string): VNode[] =>
    patches.map((patch, index) => <FigureShape key={index} figure={patch} fill={fill} fill-opacity={patch.strength} />);
  return (
    <>
      <g class="worn">{painted(worn, "var(--floor)")}</g>
      <g class="marks">{painted(marks, "var(--mark, var(--tape))")}</g>
      <g class="lights">
        {lights.map((light, index) => (
          <Tint key={index} id={`light-${index}`} light={light} />
        ))}
      </g>
    </>
  );
}

/** A disc's edge and a slope fade. A box is drawn sharp, since a filter would be worked out again for every frame. */
function Tint({ id, light: { raw, area, slope } }: { readonly id: string; readonly light: LightFigure }): VNode {
  const colour = raw > 0 ? "var(--shade)" : "var(--yellow)";
  const opacity = Math.min(TINT.most, TINT.perRaw * Math.abs(raw));
  const stop = (offset: number, share: number): VNode => (
    <stop offset={offset} stop-color={colour} stop-opacity={share} />
  );
  if (area?.kind === "disc") {
    const radius = area.radius + area.blur / 2;
    return (
      <>
        <radialGradient id={id}>
          {stop(Math.max(0, 1 - area.blur / radius), 1)}
          {stop(1, 0)}
        </radialGradient>
        <FigureShape figure={{ ...area, radius }} fill={`url(#${id})`} fill-opacity={opacity} />
      </>
    );
  }
  if (!slope) return <FigureShape figure={area ?? WHOLE_FLOOR} fill={colour} fill-opacity={opacity} />;
  const { from, to } = slope;
  return (
    <>
      <linearGradient id={id} gradientUnits="userSpaceOnUse" x1={from.x} y1={-from.y} x2={to.x} y2={-to.y}>
        {stop(0, 0)}
        {stop(1, 1)}
      </linearGradient>
      <FigureShape figure={WHOLE_FLOOR} fill={`url(#${id})`} fill-opacity={opacity} />
    </>
  );
}
