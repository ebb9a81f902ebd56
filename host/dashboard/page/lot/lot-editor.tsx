import type { VNode } from "preact";
import { type Crossing, isSameCrossing } from "../../../planning/grid.js";
import type { LotView } from "../../protocol.js";
import type { Send } from "../connection.js";
import { Card, Field, numberIn } from "../widgets.js";

interface EditorProps {
  readonly lot: LotView;
  readonly send: Send;
}

export function SaveButton({ lot, send }: EditorProps): VNode {
  const name = lot.file.split(/[\\/]/).at(-1);
  return (
    <button type="button" disabled={lot.isSaved} title={lot.file} onClick={() => send({ kind: "saveLot" })}>
      {lot.isSaved ? "No changes to save" : `Save to ${name}`}
    </button>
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
  const rename = (old: string, name: string, crossing: Crossing): Promise<boolean> => {
    const kept = Object.entries(lot.keys.places ?? {}).filter(([it]) => it !== old);
    return send({
      kind: "editLot",
      keys: { places: Object.fromEntries(name ? [...kept, [name, `${crossing}`]] : kept) },
    });
  };
  const isNew = chosen && !lot.places.some(({ crossing }) => isSameCrossing(crossing, chosen));
  const places = [...lot.places, ...(isNew ? [{ name: "", crossing: chosen }] : [])];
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
          {places.map(({ name, crossing }) => (
            <Field
              key={`${crossing} ${name}`}
              label={`Name of ${crossing}`}
              value={name}
              placeholder="Type a name"
              onCommit={(text) => rename(name, text, crossing)}
            />
          ))}
        </div>
        <p class="hint">To add one, choose Places above the map and click a crossing. An empty name removes it.</p>
      </Card>
    </>
  );
}
