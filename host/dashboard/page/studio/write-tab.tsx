// The source, with its run beside it.
import type { ComponentChildren, VNode } from "preact";
import { useEffect, useState } from "preact/hooks";
import type { TaskState } from "../../../setup/debugger/debugger.js";
import type { State } from "../../protocol.js";
import type { Entry } from "../../studio/project.js";
import { DebugBuild, StepButton, TaskList, useChosenTask } from "../code/tasks.js";
import type { Connection } from "../connection.js";
import { Icon } from "../widgets.js";
import { SourcePane, type SourcePaneProps } from "./editor/source-pane.js";
import { RunPanel } from "./run-panel.js";
import type { Studio } from "./studio.js";
import type { Run } from "./use-run.js";

const RUN_KEY = navigator.platform.startsWith("Mac") ? "⌘ Enter" : "Ctrl Enter";
/** A world is drawn again once the typing has paused this long. */
const PREVIEW_MS = 150;

interface WriteTabProps extends Pick<SourcePaneProps, "path" | "onOpen"> {
  readonly studio: Studio;
  readonly connection: Connection;
  readonly entry: Entry | undefined;
  readonly run: Run;
  /** They take the place of Run while the real brick is chosen. */
  readonly brickButtons: ComponentChildren;
}

export function WriteTab({ studio, connection, entry, run, brickButtons, path, onOpen }: WriteTabProps): VNode {
  const { workspace, language } = studio;
  const { state, send } = connection;
  const simulation = state?.simulation;
  const [task, setTask] = useChosenTask(simulation);
  const running = simulation?.tasks.filter(({ state }) => state !== "stopped") ?? [];
  const preview = usePreview(studio, state || brickButtons ? undefined : entry);
  const place = state && simulation?.isPaused && task ? placeOf(state, task) : undefined;
  const pausedAt = place && workspace.files.has(place.path) && !run.edited.includes(place.path) ? place : undefined;
  useEffect(() => void (pausedAt && onOpen(pausedAt.path)), [pausedAt?.path, pausedAt?.line]);

  const advice = brickButtons ? (
    <p>
      Connect the tower under <a href="#tower">Tower</a>. What the brick is doing then shows here.
    </p>
  ) : (
    <p class="hint">To pause the program at a line, click the circle beside it. That sets a breakpoint.</p>
  );
  return (
    <>
      <SourcePane
        {...{ workspace, language, path, onOpen, pausedAt }}
        breakpoints={run.breakpoints}
        onBreakpoints={run.setBreakpoints}
      >
        {brickButtons || (
          <button type="button" class="run" aria-keyshortcuts="Control+Enter Meta+Enter" onClick={run.start}>
            <Icon name="play" /> Run <kbd>{RUN_KEY}</kbd>
          </button>
        )}
      </SourcePane>
      <RunPanel {...{ state, preview, send, advice }}>
        {state && simulation && (
          <>
            <div class="row">
              <StepButton unit="line" task={task} send={send} />
              <DebugBuild state={state} send={send} />
            </div>
            {simulation.isPaused && running.length > 1 && <TaskList tasks={running} chosen={task} onChoose={setTask} />}
            {place && !workspace.files.has(place.path) && (
              <p class="hint">
                It is in rcxc's own {place.name}, at line {place.line}. <a href="#code">See it under Code.</a>
              </p>
            )}
            {run.edited.length > 0 && <p class="hint">This is the run from before your edit. Press Run again.</p>}
          </>
        )}
      </RunPanel>
    </>
  );
}

function placeOf(
  { program }: State,
  { instruction }: TaskState,
): { path: string; name: string; line: number } | undefined {
  const [file, line] = program.instructions[instruction ?? -1]?.lines[0]?.split(":").map(Number) ?? [];
  const { path, name } = program.files[file] ?? {};
  return path === undefined ? undefined : { path, name, line };
}

/** While the world has an error, the last good picture of it stays. */
function usePreview({ workspace, simulated }: Studio, entry: Entry | undefined): State | undefined {
  const world = entry?.world;
  const key = `${workspace.id}/${world}`;
  const [shown, setShown] = useState<{ readonly key: string; readonly state: State }>();
  useEffect(() => {
    if (world === undefined) return undefined;
    const draw = (): unknown => simulated.preview({ world }).then((state) => state && setShown({ key, state }));
    const timer = setTimeout(draw, shown?.key === key ? PREVIEW_MS : 0);
    return () => clearTimeout(timer);
  }, [key, world && workspace.files.get(world)]);
  return shown?.key === key ? shown.state : undefined;
}
