// Asks for a file's name, or whether to delete it.
import type { VNode } from "preact";
import { useLayoutEffect, useRef, useState } from "preact/hooks";
import { firstText, nameProblem } from "../../../studio/file-names.js";
import type { Workspace } from "../../../studio/workspace.js";
import { Button, Warning } from "../../widgets.js";

export type FileAction = "New" | "Rename" | "Delete";

interface FileDialogProps {
  readonly action: FileAction;
  readonly workspace: Workspace;
  /** The file that was in view when the dialog opened. */
  readonly path: string;
  /** With the file that has been made, if any, and the one that has gone. */
  onClose(made?: string, gone?: string): void;
}

export function FileDialog({ action, workspace, path, onClose }: FileDialogProps): VNode {
  const dialog = useRef<HTMLDialogElement>(null);
  const input = useRef<HTMLInputElement>(null);
  const [problem, setProblem] = useState<string>();
  useLayoutEffect(() => {
    // It is not modal, so that Stop can still be pressed.
    dialog.current?.showPopover();
    dialog.current?.querySelector<HTMLElement>("input, button")?.focus();
    const start = path.lastIndexOf("/") + 1;
    if (input.current) input.current.value = action === "New" ? path.slice(0, start) : path;
    input.current?.setSelectionRange(start, Math.max(start, path.lastIndexOf(".")));
  }, [action, path]);

  function carryOut(): string | undefined {
    const name = input.current?.value.trim().normalize() ?? "";
    const bytes = action === "New" ? new TextEncoder().encode(firstText(name)) : workspace.files.get(path);
    if (!bytes) return `${path} is no longer there.`;
    const isKept = action === "Rename" && name === path;
    if (action !== "Delete" && !isKept) {
      const refusal = nameProblem(name, [...workspace.files.keys()], action === "Rename" ? path : undefined);
      if (refusal) return refusal;
      workspace.write(name, bytes);
    }
    const gone = action === "New" || isKept ? undefined : path;
    if (gone !== undefined) workspace.remove(gone);
    onClose(name || undefined, gone);
    return undefined;
  }

  const title = { New: "New file", Rename: `Rename ${path}`, Delete: `Delete ${path}?` }[action];
  const advice = {
    New: "End it with .ts for a program, or .yaml for a world.",
    Rename: "Where a world or an import names this file, change the name there too.",
    Delete: "You cannot undo this.",
  }[action];
  return (
    <dialog
      ref={dialog}
      class="file-dialog"
      aria-label={title}
      popover="auto"
      onBeforeToggle={({ newState }) => newState === "closed" && onClose()}
    >
      <form
        onSubmit={(event) => {
          event.preventDefault();
          setProblem(carryOut());
        }}
      >
        <h2>{title}</h2>
        {action !== "Delete" && (
          <label class="field">
            <span>Name</span>
            <input ref={input} spellcheck={false} autocapitalize="off" onInput={() => setProblem(undefined)} />
          </label>
        )}
        <div role="alert">{problem ? <Warning>{problem}</Warning> : <p class="hint">{advice}</p>}</div>
        <div class="row">
          <Button label="Cancel" onClick={() => dialog.current?.hidePopover()} />
          <Button label={action === "New" ? "Create" : action} type="submit" class={action.toLowerCase()} />
        </div>
      </form>
    </dialog>
  );
}
