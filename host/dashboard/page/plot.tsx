import type { VNode } from "preact";

export type Series = readonly (readonly [x: number, y: number])[];

interface PlotProps {
  readonly label: string;
  /** Each has a dash pattern of its own, as well as a colour. */
  readonly series: readonly Series[];
  readonly across: readonly [number, number];
  readonly up: readonly [number, number];
  /** Under its left and its right end. */
  readonly ends?: readonly [string, string];
  /** Upright lines, each with its text below. */
  readonly ticks?: readonly (readonly [x: number, text: string])[];
}

const SIDE = 1000;
const LINE_STYLES = 6;

const styleOf = (index: number): string => `series series-${index % LINE_STYLES}`;

/** A piece of one series' line, for a legend. */
export function LineSample({ index }: { readonly index: number }): VNode {
  return (
    <svg width="28" height="8" aria-hidden="true">
      <path class={styleOf(index)} d="M2 4H26" />
    </svg>
  );
}

export function Plot({ label, series, across, up, ends, ticks = [] }: PlotProps): VNode {
  const share = (value: number, [from, to]: readonly number[]): number =>
    to > from ? (value - from) / (to - from) : 0.5;
  const pointsOf = (points: Series): string =>
    // A single point is drawn as a dot.
    [...points.slice(0, 1), ...points]
      .map(([x, y]) => `${Math.round(SIDE * share(x, across))},${Math.round(SIDE * (1 - share(y, up)))}`)
      .join(" ");
  return (
    <figure class="plot">
      <span class="top">{up[1].toLocaleString("en")}</span>
      <span class="bottom">{up[0].toLocaleString("en")}</span>
      <svg viewBox={`0 0 ${SIDE} ${SIDE}`} preserveAspectRatio="none" role="img" aria-label={label}>
        {ticks.map(([x]) => (
          <path key={x} class="tick" d={`M${SIDE * share(x, across)} 0V${SIDE}`} />
        ))}
        {series.map((points, index) => (
          <polyline key={index} class={styleOf(index)} points={pointsOf(points)} />
        ))}
      </svg>
      {ends && <span class="first">{ends[0]}</span>}
      {ends && <span class="last">{ends[1]}</span>}
      {ticks.length > 0 && (
        <div class="ticks">
          {ticks.map(([x, text]) => (
            <span key={x} style={{ left: `${100 * share(x, across)}%` }}>
              {text}
            </span>
          ))}
        </div>
      )}
    </figure>
  );
}
