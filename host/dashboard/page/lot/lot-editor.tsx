import type { VNode } from "preact";
import { type Crossing, crossingNumber, isSameCrossing } from "../../../world/grid.js";
import type { LotView } from "../../protocol.js";
import type { Send } from "../connection.js";
import { Button, Card, Field, numberIn } from "../widgets.js";

interface EditorProps {
  readonly lot: LotView;
  readonly send: Send;
}

export function SaveButton({ lot, send }: EditorProps): VNode {
  const name = lot.file.split(/[\\/]/).at(-1);
  return (
    <Button
      label={lot.isSaved ? "No changes to save" : `Save to ${name}`}
      disabled={lot.isSaved}
      title={lot.file}
      onClick={() => send({ kind: "saveLot" })}
    />
  );
}

export function LotEditor({ lot, send, chosen }: EditorProps & { readonly chosen: Crossing | undefined }): VNode {
  const side = (key: "columns" | "rows" | "spacing", label: string): VNode => (
    <Field
      label={label}
      value={lot[key]}
      disabled={lot.isFromMap && key !== "spacing"}
      onCommit={(text) => send({ kind: "editLot", keys: { grid: { ...lot.keys.grid, [key]: numberIn(text) } } })}
    />
  );
  const isNew = chosen && !lot.places.some(({ crossing }) => isSameCrossing(crossing, chosen));
  const places = [...lot.places, ...(isNew ? [{ name: "", crossing: chosen }] : [])].sort(
    (a, b) => crossingNumber(lot, a.crossing) - crossingNumber(lot, b.crossing),
  );
  return (
    <>
      <Card title="Size">
        <div class="fields">
          {side("columns", "Columns")}
          {side("rows", "Rows")}
          {side("spacing", "Road, mm")}
        </div>
      </Card>
      <Card title="Places" class="grows">
        <div class="fields two">
          {places.map(({ name, crossing }, index) => (
            <Field
              key={`${crossing} ${places.slice(0, index).filter((it) => isSameCrossing(it.crossing, crossing)).length}`}
              takesFocus={chosen && isSameCrossing(chosen, crossing)}
              label={`Name of ${crossing}`}
              value={name}
              placeholder="Type a name"
              onCommit={(text) => send({ kind: "namePlace", crossing: `${crossing}`, old: name, name: text })}
            />
          ))}
        </div>
        <p class="hint">To add one, choose Places above the map and click a crossing. An empty name removes it.</p>
      </Card>
    </>
  );
}
