// A free-form world's tape, walls and obstacles.
import type { ComponentChildren, VNode } from "preact";
import type { Figure, Scenery } from "../../../sim/physics/picture.js";
import type { Line } from "../../../world/layout.js";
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

/** The children lie on the tape, and under what stands on the floor. */
export function FixedScenery({
  scenery: { tape, walls, obstacles, finish },
  children,
}: {
  readonly scenery: Scenery;
  readonly children?: ComponentChildren;
}): VNode {
  const lines = (all: readonly Line[], kind: string): VNode[] =>
    all.map(({ points, width }, index) => <path key={index} class={kind} d={pathOf([points])} stroke-width={width} />);
  return (
    <g>
      {lines(tape, "free-tape")}
      {children}
      {lines(walls, "free-wall")}
      <Figures figures={obstacles} class="obstacle" />
      {finish && <circle class="finish" r={finish.radius} transform={placed(finish)} />}
    </g>
  );
}
