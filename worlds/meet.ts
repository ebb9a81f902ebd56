// Robots meet at one place that none of them knows. Each goes down its local Laplacian, by the nearest clear heading.
import type { Neighbour, Position, Readings, WheelSpeeds } from "rcxc/host";

/** Of the round body, on whose rim the ring of sensors sits. */
const RADIUS = 60;
/** Half the width of the lane that must be clear. */
const LANE = RADIUS + 25;
const LOOK_AHEAD = 120;
const TOP_SPEED = 120;
/** A neighbour beyond this may soon be out of hearing. */
const FAR = 650;
const NEAR_ENOUGH = 100;

export default function meet({ ms, pose, ranges, neighbours, laplacian }: Readings): WheelSpeeds {
  // The first reports are awaited, so that nobody drives away from a neighbour that it has not yet heard.
  if (ms < 3000 || neighbours.length === 0) return { left: 0, right: 0 };
  let east = -laplacian.x / neighbours.length;
  let north = -laplacian.y / neighbours.length;
  for (const neighbour of neighbours) {
    const { x, y } = forecast(neighbour, ms);
    const away = Math.hypot(x - pose.x, y - pose.y);
    // A crowd outweighs one robot, and the group would split if the far ones did not pull harder.
    const pull = (4 * Math.max(0, away - FAR)) / Math.max(away, 1);
    east += pull * (x - pose.x);
    north += pull * (y - pose.y);
  }
  const distance = Math.hypot(east, north);
  if (distance < NEAR_ENOUGH) return { left: 0, right: 0 };

  const wanted = Math.atan2(north, east) - (pose.degrees * Math.PI) / 180;
  const headings = ranges.map((_, index) => turn((2 * Math.PI * index) / ranges.length));
  // Turning costs a little too, so that it keeps to the side on which it has begun to pass.
  const cost = (heading: number): number => Math.abs(turn(heading - wanted)) + 0.6 * Math.abs(heading);
  const [best] = headings
    .filter((heading) => roomToward(heading, ranges) > LOOK_AHEAD)
    .sort((a, b) => cost(a) - cost(b));
  if (best === undefined) return { left: 0, right: 0 };
  const speed =
    Math.max(0, Math.min(TOP_SPEED, roomToward(0, ranges))) * Math.max(0, Math.cos(2 * Math.min(1, Math.abs(best))));
  return { left: speed - 100 * best, right: speed + 100 * best };
}

/** Where it is now, if it has kept to the line through its last positions. */
function forecast({ positions }: Neighbour, ms: number): Position {
  const latest = positions[0];
  const oldest = positions[positions.length - 1];
  const onward = latest === oldest ? 0 : Math.min(1, (ms - latest.atMs) / (latest.atMs - oldest.atMs));
  return { x: latest.x + onward * (latest.x - oldest.x), y: latest.y + onward * (latest.y - oldest.y) };
}

/** How far it could drive that way before something that it sees is in its lane. */
function roomToward(heading: number, ranges: readonly number[]): number {
  let room = Number.POSITIVE_INFINITY;
  for (const [index, range] of ranges.entries()) {
    const aside = (2 * Math.PI * index) / ranges.length - heading;
    const ahead = (RADIUS + range) * Math.cos(aside);
    const across = (RADIUS + range) * Math.sin(aside);
    if (ahead > RADIUS / 4 && Math.abs(across) < LANE)
      room = Math.min(room, ahead - Math.sqrt(LANE ** 2 - across ** 2));
  }
  return room;
}

/** The same angle, between -pi and pi. */
function turn(angle: number): number {
  return Math.atan2(Math.sin(angle), Math.cos(angle));
}
