// What is changed on the map is only in its run until it is saved, so the user is asked before that run ends.
import type { VNode } from "preact";
import { useEffect, useState } from "preact/hooks";
import type { State } from "../../protocol.js";
import { useWindowEvent } from "../hooks.js";
import { Button } from "../widgets.js";

export interface MapEdits {
  /** Where they would be saved, if there are any. */
  readonly file: string | undefined;
  readonly isAsked: boolean;
  /** Calls `next` once they have been saved or discarded, and at once if there are none. */
  guard(next: () => void): void;
  save(): void;
  discard(): void;
}

/** `isLeft` says that the run would end now, but for them. */
export function useMapEdits(
  state: State | undefined,
  isLeft: boolean,
  saveMap: () => Promise<boolean>,
  endRun: () => void,
): MapEdits {
  // A lot that comes from a map has no file from the start, which is no edit.
  const file = state?.lot && !state.lot.isSaved && state.history.undo ? state.lot.file : undefined;
  const [waiting, setWaiting] = useState<{ next(): void }>();
  useEffect(() => setWaiting(undefined), [file]);
  useWindowEvent("beforeunload", (event) => void (file && event.preventDefault()));
  return {
    file,
    isAsked: file !== undefined && (isLeft || waiting !== undefined),
    guard: (next) => (file ? setWaiting({ next }) : next()),
    save: () => void saveMap().then((isSaved) => isSaved && waiting?.next()),
    discard(): void {
      endRun();
      waiting?.next();
    },
  };
}

export function MapEditsQuestion({ file, save, discard }: MapEdits): VNode {
  return (
    <div class="studio-notice row" role="alert">
      <p>You have made changes on the map that are not in {file} yet. Keep them?</p>
      <Button label="Save the changes" onClick={save} />
      <Button label="Discard them" onClick={discard} />
    </div>
  );
}
