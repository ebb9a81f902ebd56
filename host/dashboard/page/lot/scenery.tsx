// A free-form world's tape, walls and obstacles.
import type { VNode } from "preact";
import type { Line } from "../../../planning/layout.js";
import type { Figure, Scenery } from "../../../sim/world/picture.js";
import { pathOf, placed } from "./geometry.js";

export function Figures({ figures, ...more }: { readonly figures: readonly Figure[]; readonly class?: string }): VNode {
  return (
    <>
      {figures.map((figure, index) => {
        const common = { ...more, transform: placed(figure) };
        if (figure.kind === "disc") return <circle key={index} r={figure.radius} {...common} />;
        const { length, width } = figure;
        return <rect key={index} x={-length / 2} y={-width / 2} width={length} height={width} rx="6" {...common} />;
      })}
    </>
  );
}

export function FixedScenery({ scenery: { tape, walls, obstacles, finish } }: { readonly scenery: Scenery }): VNode {
  const lines = (all: readonly Line[], kind: string): VNode[] =>
    all.map(({ points, width }, index) => <path key={index} class={kind} d={pathOf([points])} stroke-width={width} />);
  return (
    <g>
      {lines(tape, "free-tape")}
      {lines(walls, "free-wall")}
      <Figures figures={obstacles} class="obstacle" />
      {finish && <circle class="finish" r={finish.radius} transform={placed(finish)} />}
    </g>
  );
}
