import type { VNode } from "preact";
import { useState } from "preact/hooks";
import { SLOTS } from "../../../../link/slots.js";
import { Button, Card, Select } from "../../widgets.js";
import type { CardProps } from "./connection-card.js";

const DATALOG = 0;

export function MemoryCard({ brick, isBusy }: CardProps): VNode {
  const [part, setPart] = useState(DATALOG);
  const nameOf = (slot: number): string => (slot === DATALOG ? "the datalog" : `slot ${slot}`);
  return (
    <Card title="Memory">
      <p>The five program slots and the datalog share the brick's memory. If a program does not fit, empty one.</p>
      <div class="row">
        <Select
          label="Part"
          value={part}
          options={[DATALOG, ...SLOTS].map((it) => [it, nameOf(it)])}
          onChange={setPart}
        />
        <Button label={`Empty ${nameOf(part)}`} disabled={isBusy} onClick={() => brick.empty(part || undefined)} />
      </div>
    </Card>
  );
}
