// The project's name in the header, which opens all that can be done with projects.
import type { VNode } from "preact";
import { useRef, useState } from "preact/hooks";
import { causeOf } from "../../../../../common/user-error.js";
import type { ProjectInfo } from "../../../studio/shelf.js";
import { Button, Field, Warning } from "../../widgets.js";
import { OwnProjects } from "./own-projects.js";
import { type Act, opening, type ProjectProps } from "./props.js";
import { Transfers } from "./transfers.js";
import "./project.css";

export { ProjectNotices } from "./project-notices.js";

interface MenuProps extends ProjectProps {
  /** Calls `next` once the project may be left. */
  guard(next: () => void): void;
}

/** It stands in the header. Esc closes it, and still stops the robot. */
export function ProjectMenu(props: MenuProps): VNode {
  const { workspace } = props;
  const { shelf } = workspace;
  const panel = useRef<HTMLDivElement>(null);
  const [projects, setProjects] = useState<readonly ProjectInfo[]>();
  const [refusal, setRefusal] = useState<string>();
  const [isOpen, setOpen] = useState(false);

  const act: Act = async (work) => {
    setRefusal(undefined);
    try {
      await work();
    } catch (error) {
      setRefusal(causeOf(error));
    }
    setProjects(await shelf.projects());
  };
  const open: Act = (work) =>
    act(async () => {
      await opening(props, work);
      panel.current?.hidePopover();
    });
  function toggle(event: Event): void {
    if (isOpen) return;
    event.preventDefault();
    props.guard(() => panel.current?.showPopover());
  }
  const isInFolder = workspace.id === shelf.folder?.id;
  const lesson = shelf.lessonInView;
  return (
    <>
      <button
        type="button"
        class="project-name"
        popovertarget="projects"
        aria-label={`Project: ${workspace.name}`}
        onClick={toggle}
      >
        <span>{workspace.name}</span>
      </button>
      <div
        id="projects"
        popover="auto"
        ref={panel}
        onBeforeToggle={({ newState }) => {
          setOpen(newState === "open");
          if (newState === "open") void act(() => undefined);
        }}
      >
        {isOpen && (
          <>
            {refusal && (
              <div class="refusal" role="alert">
                <Warning>{refusal}</Warning>
              </div>
            )}
            <section>
              <h2>{isInFolder ? "Open, or add to the folder" : "Start from"}</h2>
              {shelf.lessons.map((it) => (
                <Button
                  key={it.program}
                  label={it.title}
                  class="item"
                  onClick={() => open(() => shelf.openLesson(it))}
                />
              ))}
              <Button label="The parking lot" class="item" onClick={() => open(() => shelf.openLot())} />
              <Button
                label={isInFolder ? "A small program and its world" : "A new project"}
                class="item"
                onClick={() => open(() => shelf.openNew())}
              />
            </section>
            <section>
              <h2>This project</h2>
              {!isInFolder && (
                <Field label="Name" value={workspace.name} onCommit={(name) => act(() => shelf.rename(name))} />
              )}
              <p class="hint">
                {isInFolder
                  ? `It is saved to the folder ${workspace.name} as you type.`
                  : "It is kept in this browser as you type. Save it to files to have a copy elsewhere."}
              </p>
              <Transfers {...{ workspace, act, open }} />
              {lesson && (
                <Button
                  label="Restore this lesson, and keep my version"
                  class="item"
                  onClick={() => open(() => shelf.restore(lesson))}
                />
              )}
              {projects && <OwnProjects {...{ workspace, projects, act, open }} />}
            </section>
          </>
        )}
      </div>
    </>
  );
}
