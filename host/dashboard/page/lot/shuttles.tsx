// A fleet on the map: each robot's route and reserved crossings, its number, and whom it waits for.
import type { VNode } from "preact";
import type { Point } from "../../../geometry/plane.js";
import type { ShuttleView } from "../../protocol.js";
import { placed, pointOf, pointsOf } from "./geometry.js";
import { boldScaleOf, textScaleOf, type ZoomedLot } from "./layers.js";
import { styleOf } from "./robot-colours.js";

/** Routes that share a road lie side by side, this far apart, clear of the tape. */
const LANE_MM = 22;
const RESERVED_MM = 108;
/** An arrow keeps this far from the middle of a robot. */
const ARROW_GAP_MM = 115;

interface ShuttleProps {
  readonly lot: ZoomedLot;
  readonly robots: readonly ShuttleView[];
}

export function RobotTag({ robot }: { readonly robot: number }): VNode {
  return (
    <b class="robot-tag" style={styleOf(robot)}>
      #{robot + 1}
    </b>
  );
}

/** They lie under the tape. */
export function ShuttleWays({ lot, robots }: ShuttleProps): VNode {
  const scale = boldScaleOf(lot);
  const side = Math.min(RESERVED_MM * scale, 0.45 * lot.spacing);
  return (
    <g>
      {robots.map(({ route, reserved, believed }, robot) => {
        const lane = (robot % 2 === 0 ? 1 : -1) * (1 + Math.floor(robot / 2)) * LANE_MM * scale;
        const points = [believed, ...route.map((crossing) => pointOf(lot, crossing))];
        return (
          <g key={robot} style={styleOf(robot)}>
            {[...new Map(reserved.map((it) => [`${it}`, pointOf(lot, it)]))].map(([name, at]) => (
              <g key={name} class="reserved" transform={placed(at, side / RESERVED_MM)}>
                <rect x={-RESERVED_MM} y={-RESERVED_MM} width={2 * RESERVED_MM} height={2 * RESERVED_MM} rx="24" />
                {Math.hypot(at.x - believed.x, at.y - believed.y) > 1.5 * side && (
                  // A place has its name on the side that faces the middle of the lot.
                  <text x={at.x > ((lot.columns - 1) * lot.spacing) / 2 ? 78 : -78} y="-64">
                    {robot + 1}
                  </text>
                )}
              </g>
            ))}
            {route.length > 0 && (
              <polyline
                class="lane"
                points={pointsOf(points)}
                stroke-width={16 * scale}
                transform={placed({ x: lane, y: lane })}
              />
            )}
          </g>
        );
      })}
    </g>
  );
}

/** `at` is where each robot is drawn. */
export function ShuttleLabels({
  lot,
  robots,
  focus,
  at,
}: ShuttleProps & { readonly focus: number; readonly at: readonly Point[] }): VNode {
  const scale = textScaleOf(lot);
  const above = 118 * Math.max(1, boldScaleOf(lot)) + 22 * scale;
  return (
    <g>
      {at.slice(0, robots.length).map(({ x, y }, robot) => {
        const { waitsFor, out, isSilent } = robots[robot];
        const other = waitsFor === undefined ? undefined : at.at(waitsFor - 1);
        const remark = out !== undefined ? " is out" : isSilent ? " is silent" : other ? ` waits for #${waitsFor}` : "";
        const text = `#${robot + 1}${remark}`;
        const width = 44 + 22 * text.length;
        return (
          <g key={robot} style={styleOf(robot)}>
            {other && <WaitArrow from={{ x, y }} to={other} scale={boldScaleOf(lot)} />}
            <g
              class={robot === focus ? "shuttle-label looked-at" : "shuttle-label"}
              transform={placed({ x, y: y + above }, scale)}
            >
              <rect x={-width / 2} y="-28" width={width} height="56" rx="28" />
              <text dy="0.35em">{text}</text>
            </g>
          </g>
        );
      })}
    </g>
  );
}

function WaitArrow({ from, to, scale }: { readonly from: Point; readonly to: Point; readonly scale: number }): VNode {
  const end = Math.max(ARROW_GAP_MM + 40, Math.hypot(to.x - from.x, to.y - from.y) / scale - ARROW_GAP_MM);
  return (
    <g class="waits" transform={placed({ ...from, angle: Math.atan2(to.y - from.y, to.x - from.x) }, scale)}>
      <path d={`M${ARROW_GAP_MM} -30Q${(ARROW_GAP_MM + end) / 2} -110 ${end} -30`} stroke-dasharray="16 16" />
      <path
        d="M-34-20L0 0L-34 20"
        transform={`translate(${end} -30) rotate(${(Math.atan2(160, end - ARROW_GAP_MM) * 180) / Math.PI})`}
      />
    </g>
  );
}
