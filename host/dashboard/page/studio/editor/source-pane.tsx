import type { ComponentChildren, VNode } from "preact";
import type { Language } from "../../../studio/language.js";
import type { LineBreakpoints } from "../../../studio/project.js";
import type { Workspace } from "../../../studio/workspace.js";

export interface SourcePaneProps {
  readonly workspace: Workspace;
  readonly language: Language;
  /** The file in view. None if the project has no files. */
  readonly path: string | undefined;
  onOpen(path: string): void;
  readonly breakpoints: LineBreakpoints;
  /** Called when one is set or cleared, and when typing moves them. */
  onBreakpoints(path: string, lines: readonly number[]): void;
  /** Where a paused program stands. */
  readonly pausedAt: { readonly path: string; readonly line: number } | undefined;
  /** The buttons that run the program. They stand in the pane's toolbar. */
  readonly children: ComponentChildren;
}

export function SourcePane({ workspace, path = "", children }: SourcePaneProps): VNode {
  return (
    <section class="card">
      <div class="row">{children}</div>
      <textarea
        value={new TextDecoder().decode(workspace.files.get(path))}
        onInput={({ currentTarget }) => workspace.write(path, new TextEncoder().encode(currentTarget.value))}
      />
    </section>
  );
}
