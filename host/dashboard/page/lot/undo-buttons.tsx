import type { VNode } from "preact";
import { useEffect } from "preact/hooks";
import type { TabProps } from "../connection.js";

/** While they are in view, Ctrl-Z and Ctrl-Shift-Z press them. */
export function UndoButtons({ state: { history }, send }: TabProps): VNode {
  useEffect(() => {
    const onKeyDown = (event: KeyboardEvent): void => {
      // A text field has an undo of its own.
      const isTyping = event.target instanceof HTMLInputElement && event.target.type === "text";
      if (isTyping || !(event.ctrlKey || event.metaKey) || event.key.toLowerCase() !== "z") return;
      event.preventDefault();
      void send({ kind: event.shiftKey ? "redo" : "undo" });
    };
    addEventListener("keydown", onKeyDown);
    return () => removeEventListener("keydown", onKeyDown);
  }, [send]);
  const button = (kind: "undo" | "redo", text: string): VNode => (
    <button
      type="button"
      disabled={!history[kind]}
      title={history[kind] && `${text} ${history[kind]}`}
      onClick={() => send({ kind })}
    >
      {text}
    </button>
  );
  return (
    <div class="segments">
      {button("undo", "Undo")}
      {button("redo", "Redo")}
    </div>
  );
}
