import type { VNode } from "preact";
import type { SimulationView } from "../../protocol.js";
import { Card } from "../widgets.js";

export function RobotList({ simulation }: { readonly simulation: SimulationView }): VNode {
  const { robots, focus } = simulation;
  const { x, y, angle, collisions } = robots[focus];
  const degrees = ((Math.round((angle * 180) / Math.PI) % 360) + 360) % 360;
  const total = robots.reduce((sum, robot) => sum + robot.collisions, 0);
  const row = (name: string, value: string | number): VNode => (
    <tr>
      <th scope="row">{name}</th>
      <td>{value}</td>
    </tr>
  );
  return (
    <Card title={robots.length > 1 ? `Robot ${focus + 1} of ${robots.length}` : "Robot"}>
      <table>
        <tbody>
          {row("East, north", `${x}, ${y} mm`)}
          {row("Heading", degrees > 180 ? `${360 - degrees}° right of east` : `${degrees}° left of east`)}
          {row("Collisions", robots.length > 1 ? `${collisions}, of ${total} in all` : collisions)}
        </tbody>
      </table>
    </Card>
  );
}
