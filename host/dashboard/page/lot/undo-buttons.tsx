import type { VNode } from "preact";
import type { TabProps } from "../connection.js";
import { useWindowEvent } from "../hooks.js";
import { Button } from "../widgets.js";

/** While they are in view, Ctrl-Z and Ctrl-Shift-Z press them. */
export function UndoButtons({ state: { history }, send }: TabProps): VNode {
  useWindowEvent("keydown", (event: KeyboardEvent) => {
    // A text field has an undo of its own.
    const isTyping = event.target instanceof HTMLInputElement && event.target.type === "text";
    if (isTyping || !(event.ctrlKey || event.metaKey) || event.key.toLowerCase() !== "z") return;
    event.preventDefault();
    void send({ kind: event.shiftKey ? "redo" : "undo" });
  });
  const button = (kind: "undo" | "redo", text: string): VNode => (
    <Button
      label={text}
      disabled={!history[kind]}
      title={history[kind] && `${text} ${history[kind]}`}
      onClick={() => send({ kind })}
    />
  );
  return (
    <div class="segments">
      {button("undo", "Undo")}
      {button("redo", "Redo")}
    </div>
  );
}
