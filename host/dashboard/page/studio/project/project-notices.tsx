import type { VNode } from "preact";
import { Button, Warning } from "../../widgets.js";
import { opening, type ProjectProps } from "./props.js";
import { saveToFiles } from "./transfers.js";

/** It stands under the status line, and is empty while all is well. */
export function ProjectNotices(props: ProjectProps): VNode {
  const { workspace, onOpen } = props;
  const { shelf, files } = workspace;
  const { trouble } = shelf;
  return (
    <div class="project-notices" aria-live="polite">
      {trouble && (
        <div class="row is-problem">
          <Warning>{trouble}</Warning>
          <Button label="Save to files" onClick={() => saveToFiles(shelf)} />
        </div>
      )}
      {workspace.id === shelf.folder?.id && files.size === 0 && !trouble && (
        <div class="row">
          <p>The folder {workspace.name} has no programs yet.</p>
          <Button
            icon="play"
            label="Add the lessons, and open the first"
            onClick={() => opening(props, () => shelf.openLesson(shelf.lessons[0]))}
          />
        </div>
      )}
      {shelf.notices.map((notice) => {
        const { text, path, isProblem, offersReload } = notice;
        return (
          <div key={text} class={isProblem ? "row is-problem" : "row"}>
            {isProblem ? <Warning>{text}</Warning> : <p>{text}</p>}
            {path && files.has(path) && <Button label="Show mine" onClick={() => onOpen(path)} />}
            {offersReload && <Button label="Reload" onClick={() => location.reload()} />}
            <Button label="Dismiss" onClick={() => shelf.dismiss(notice)} />
          </div>
        );
      })}
    </div>
  );
}
