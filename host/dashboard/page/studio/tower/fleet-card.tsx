import type { VNode } from "preact";
import { useEffect, useState } from "preact/hooks";
import { MAX_FLEET } from "../../../../../robot/agv-protocol.js";
import { NUMBERING } from "../../../studio/tower-view.js";
import { Button, Card, Select, Warning } from "../../widgets.js";
import type { CardProps } from "./connection-card.js";

const NUMBERS = Array.from({ length: MAX_FLEET }, (_, index): [number, string] => [index + 1, `#${index + 1}`]);

export function FleetCard({ brick, tower, isBusy }: CardProps): VNode {
  const [robot, setRobot] = useState(1);
  // The card of the connection says how it went too, but may be out of view.
  const [isUsed, setUsed] = useState(false);
  const use = (task: Promise<void>): Promise<void> => task.then(() => setUsed(true));
  useEffect(() => void (tower.activity && setUsed(false)), [tower.activity]);
  const { notice, checks } = tower;
  const problem = notice?.isError ? notice.text : checks.find(({ ok }) => !ok)?.text;
  return (
    <Card title="A fleet">
      <p>
        To guide several robots, first open their lot's file under Write. Each brick needs the AGV with its number,
        once. For that it must be the only one that is switched on.
      </p>
      <div class="row">
        <Select label="Robot" value={robot} options={NUMBERS} onChange={setRobot} />
        <Button label={`Make this brick #${robot}`} disabled={isBusy} onClick={() => use(brick.number(robot))} />
        {tower.activity === NUMBERING && <progress value={tower.progress ?? 0} aria-label={NUMBERING} />}
      </div>
      <p>Then switch them all on, and put them on their starts, in view of the tower.</p>
      <div class="row">
        <Button label="Connect the fleet" disabled={isBusy} onClick={() => use(brick.connectFleet())} />
      </div>
      {isUsed && (problem ? <Warning>{problem}</Warning> : <p class="went-well">{notice?.text}</p>)}
    </Card>
  );
}
