import type { VNode } from "preact";
import { useState } from "preact/hooks";
import { MAX_FLEET } from "../../../../../robot/agv-protocol.js";
import { NUMBERING } from "../../../studio/tower-view.js";
import { Button, Card, Select } from "../../widgets.js";
import type { CardProps } from "./connection-card.js";

const NUMBERS = Array.from({ length: MAX_FLEET }, (_, index): [number, string] => [index + 1, `#${index + 1}`]);

export function FleetCard({ brick, tower, isBusy }: CardProps): VNode {
  const [robot, setRobot] = useState(1);
  return (
    <Card title="A fleet">
      <p>
        To guide several robots, first open their lot's file under <a href="#write">Write</a>. Each brick needs the AGV with its number, once. For that it must be the only one that is switched on.
      </p>
      <div class="row">
        <Select label="Robot" value={robot} options={NUMBERS} onChange={setRobot} />
        <Button label={`Make this brick #${robot}`} disabled={isBusy} onClick={() => brick.number(robot)} />
        {tower.activity === NUMBERING && <progress value={tower.progress ?? 0} aria-label={NUMBERING} />}
      </div>
      <p>Then switch them all on, and put them on their starts, in view of the tower.</p>
      <div class="row">
        <Button label="Connect the fleet" disabled={isBusy} onClick={() => brick.connectFleet()} />
      </div>
    </Card>
  );
}
