import type { VNode } from "preact";
import type { SimulationProps } from "../connection.js";
import { Card, Select } from "../widgets.js";

export function RobotList({ simulation }: Pick<SimulationProps, "simulation">): VNode {
  const { robots, focus } = simulation;
  const { x, y, angle, collisions } = robots[focus];
  const degrees = ((Math.round((angle * 180) / Math.PI) % 360) + 360) % 360;
  const total = robots.reduce((sum, robot) => sum + robot.collisions, 0);
  return (
    <Card title={robots.length > 1 ? `Robot ${focus + 1} of ${robots.length}` : "Robot"}>
      <table>
        <tbody>
          <tr>
            <th scope="row">East, north</th>
            <td>
              {x}, {y} mm
            </td>
          </tr>
          <tr>
            <th scope="row">Heading</th>
            <td>{degrees > 180 ? `${360 - degrees}° right` : `${degrees}° left`} of east</td>
          </tr>
          <tr>
            <th scope="row">Collisions</th>
            <td>{robots.length > 1 ? `${collisions}, of ${total} in all` : collisions}</td>
          </tr>
        </tbody>
      </table>
    </Card>
  );
}

export function LookAt({ simulation, send }: SimulationProps): VNode {
  return (
    <Select
      label="Look at"
      value={simulation.focus}
      options={simulation.robots.map((_, robot) => [robot, `#${robot + 1}`])}
      onChange={(robot) => send({ kind: "lookAt", robot })}
    />
  );
}
