// The card in which a project is written: its files, the editor, the problems and the program's size.
import type { ComponentChildren, VNode } from "preact";
import { useEffect, useLayoutEffect, useMemo, useRef, useState } from "preact/hooks";
import type { Place } from "../../../../programs/findings.js";
import { type Answer, Checker } from "../../../studio/checker.js";
import type { Language } from "../../../studio/language.js";
import type { LineBreakpoints } from "../../../studio/project.js";
import type { Workspace } from "../../../studio/workspace.js";
import { Warning } from "../../widgets.js";
import { editorOf } from "./editor.js";
import { FileList } from "./file-list.js";
import { Problems, Summary } from "./problems.js";
import "./code-mirror.css";
import "./editor.css";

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

export function SourcePane(props: SourcePaneProps): VNode {
  // Nothing of one project's state is carried into the next.
  return <ProjectPane key={props.workspace.id} {...props} />;
}

function ProjectPane(props: SourcePaneProps): VNode {
  const { workspace, language, path, onOpen, breakpoints, onBreakpoints, pausedAt, children } = props;
  const { files } = workspace;
  const editor = useMemo(() => editorOf(workspace, language), [workspace, language]);
  editor.onBreakpoints = onBreakpoints;
  const [refusedEdit, setRefusedEdit] = useState<string>();
  editor.onRefusedEdit = setRefusedEdit;
  useEffect(() => setRefusedEdit(undefined), [files, path]);
  const host = useRef<HTMLDivElement>(null);
  useLayoutEffect(() => {
    host.current?.append(editor.view.dom);
    return () => editor.putAway();
  }, [editor]);

  const [refusal, setRefusal] = useState<string>();
  useLayoutEffect(() => setRefusal(editor.show(path)), [editor, path, files]);
  const lines = breakpoints[path ?? ""] ?? [];
  useLayoutEffect(() => editor.markBreakpoints(lines), [editor, path, lines.join()]);
  const pausedLine = pausedAt?.path === path ? pausedAt?.line : undefined;
  useLayoutEffect(() => editor.markPause(pausedLine), [editor, path, pausedLine]);

  const [answer, setAnswer] = useState<Answer>();
  const checker = useMemo(() => new Checker(language, setAnswer), [language]);
  useLayoutEffect(() => void (path !== undefined && checker.ask(files, path)), [checker, files, path]);
  const current = answer?.path === path ? answer : undefined;
  const isFresh = current?.files === files;
  useLayoutEffect(() => void (isFresh && editor.markFindings(current.findings)), [editor, current, isFresh]);

  const [goal, setGoal] = useState<Place>();
  useEffect(() => {
    if (!goal || goal.file !== path) return;
    editor.goTo(goal);
    setGoal(undefined);
  }, [editor, goal, path]);
  function goTo(place: Place): void {
    if (!workspace.files.has(place.file)) return;
    onOpen(place.file);
    setGoal(place);
  }
  function onChanged(made: string | undefined, gone: string | undefined): void {
    if (gone !== undefined && breakpoints[gone]?.length > 0) {
      if (made !== undefined) onBreakpoints(made, breakpoints[gone]);
      onBreakpoints(gone, []);
    }
    // A new file is typed in after what it begins with.
    if (made !== undefined) goTo({ file: made, line: gone === undefined ? Infinity : 1, column: 1 });
  }

  const findings = (path !== undefined && answer?.findings) || [];
  const faulty = findings.filter(({ isError }) => isError).map(({ file }) => file);
  const notice = path === undefined ? "This project has no files. Press New to make one." : refusal;
  return (
    <section class="card source" aria-label="Source">
      <FileList {...{ workspace, path, faulty, onOpen, onChanged }} />
      <div class="writing">
        <header class="row">
          <h2 title={path}>{path?.split("/").at(-1)}</h2>
          {children}
        </header>
        <div class="text" ref={host} hidden={notice !== undefined} />
        {notice !== undefined && (
          <p class="unopened">
            {refusal && <b>This file cannot be opened. </b>}
            {notice}
          </p>
        )}
        <div role="alert">{refusedEdit && <Warning>{refusedEdit}</Warning>}</div>
        <Problems findings={findings} path={path} onGo={goTo} />
        {path !== undefined && <Summary answer={answer} isFresh={isFresh} />}
      </div>
    </section>
  );
}
