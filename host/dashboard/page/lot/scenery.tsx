// A free-form world's tape, walls, obstacles, lamps and finish.
import type { RenderableProps, SVGAttributes, VNode } from "preact";
import { isClosed } from "../../../geometry/curves.js";
import type { Figure, Scenery } from "../../../sim/physics/picture.js";
import type { Polyline } from "../../../world/layout.js";
import { pathOf, placed } from "./geometry.js";
import { colourOf, hasOwnShades } from "./shades.js";
import { LAMP } from "./symbols.js";

type FigureProps = { readonly figure: Figure } & Pick<SVGAttributes, "class" | "fill" | "fill-opacity" | "rx">;

/** Its other properties are attributes of the SVG element. A box's corners have the radius `rx`. */
export function FigureShape({ figure, rx, ...paint }: FigureProps): VNode {
  const common = { ...paint, transform: placed(figure) };
  if (figure.kind === "disc") return <circle r={figure.radius} {...common} />;
  const { length, width } = figure;
  return <rect x={-length / 2} y={-width / 2} width={length} height={width} rx={rx} {...common} />;
}

export function drawFigures(figures: readonly Figure[], className?: string): VNode[] {
  return figures.map((figure, index) => <FigureShape key={index} figure={figure} rx={6} class={className} />);
}

/** The style that gives a map the true shades of its floor and its tape. */
export function shadesOf(scenery: Scenery): Record<string, string> | undefined {
  if (!hasOwnShades(scenery)) return undefined;
  const { floor, tape } = scenery.shades;
  // What is drawn in ink has to show on this floor, in either theme.
  return { "--floor": colourOf(floor), "--tape": colourOf(tape), "--ink": colourOf(tape), "--mark": colourOf(1) };
}

/** The children lie on the tape, and under what stands on the floor. */
export function FixedScenery({ scenery, children }: RenderableProps<{ readonly scenery: Scenery }>): VNode {
  const { tape, walls, obstacles, finish, checkpoints, inside, lamps } = scenery;
  const lines = (all: readonly Polyline[], kind: string): VNode[] =>
    all.map(({ points, width, shade, isCurved }, index) => (
      <path
        key={index}
        class={kind}
        d={pathOf([points])}
        stroke-width={width}
        stroke-linecap={isCurved && isClosed(points) ? "round" : "square"}
        style={shade === undefined ? undefined : { stroke: colourOf(shade) }}
      />
    ));
  return (
    <g>
      {lines(tape, "tape")}
      {children}
      {lines(walls, "free-wall")}
      {drawFigures(obstacles, "obstacle")}
      {finish && <circle class="finish" r={finish.radius} transform={placed(finish)} />}
      {inside && <FigureShape class="inside" figure={inside} />}
      {checkpoints.map((checkpoint, index) => (
        <g key={index} class="checkpoint" transform={placed(checkpoint)}>
          <circle r={checkpoint.radius} />
          <text dy="0.35em">{index + 1}</text>
        </g>
      ))}
      {lamps.map((lamp, index) => (
        <g key={index} transform={placed(lamp)}>
          {LAMP}
        </g>
      ))}
    </g>
  );
}
