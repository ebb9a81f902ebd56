// One CodeMirror view on a project's files. It keeps each file's history and position.
import { setDiagnostics } from "@codemirror/lint";
import { EditorState, type StateEffect, Transaction } from "@codemirror/state";
import { EditorView, type ViewUpdate } from "@codemirror/view";
import { type Finding, type Place, stretchIn } from "../../../../programs/findings.js";
import type { Language } from "../../../studio/language.js";
import { changesBetween } from "../../../studio/text-changes.js";
import { bytesOfText, editProblem, openText, type TextFile } from "../../../studio/text-file.js";
import type { Workspace } from "../../../studio/workspace.js";
import { assistance, elementOf } from "./assistance.js";
import { breakpointsIn, setBreakpoints, setPausedLine } from "./gutter.js";
import { Explanation } from "./problems.js";
import { setupFor } from "./setup.js";

interface Shown {
  readonly path: string;
  bytes: Uint8Array;
  file: TextFile;
}

export class Editor {
  readonly view = new EditorView();
  onBreakpoints: (path: string, lines: readonly number[]) => void = () => undefined;
  onRefusedEdit: (reason: string) => void = () => undefined;
  private readonly projectId: string;
  private readonly kept = new Map<string, { readonly state: EditorState; readonly scroll: StateEffect<unknown> }>();
  /** By path, the breakpoints that the page gave last. */
  private readonly given = new Map<string, string>();
  private shown: Shown | undefined;

  constructor(
    private readonly workspace: Workspace,
    private readonly language: Language,
  ) {
    this.projectId = workspace.id;
  }

  get isOutdated(): boolean {
    return this.projectId !== this.workspace.id;
  }

  /** Shows the file as the workspace has it now. Gives the reason if it cannot be edited. */
  show(path: string | undefined): string | undefined {
    const bytes = path === undefined ? undefined : this.workspace.files.get(path);
    if (this.shown && this.shown.path === path && this.shown.bytes === bytes) return undefined;
    const file = bytes && openText(bytes);
    if (this.shown?.path !== path || typeof file !== "object") this.putAway();
    if (path === undefined || !bytes || typeof file !== "object") return file as string | undefined;
    const isOpening = !this.shown;
    this.shown = { path, bytes, file };
    if (isOpening) {
      const kept = this.kept.get(path);
      if (!kept) this.given.delete(path);
      this.view.setState(kept?.state ?? this.newState(path, file.text));
      this.view.dispatch({ effects: kept?.scroll ?? EditorView.scrollIntoView(0) });
      this.revealGutter();
    }
    const changes = changesBetween(this.view.state.doc.toString(), file.text);
    this.view.dispatch({ changes, annotations: [Transaction.remote.of(true), Transaction.addToHistory.of(false)] });
    return undefined;
  }

  /** Call it before the view leaves the page, which forgets how far it was scrolled. */
  putAway(): void {
    if (this.shown) this.kept.set(this.shown.path, { state: this.view.state, scroll: this.view.scrollSnapshot() });
    this.shown = undefined;
    for (const path of this.kept.keys()) if (!this.workspace.files.has(path)) this.kept.delete(path);
  }

  markBreakpoints(lines: readonly number[]): void {
    // If the page has nothing new to say, the editor knows better, since the text may just have moved them.
    if (!this.shown || this.given.get(this.shown.path) === lines.join()) return;
    this.given.set(this.shown.path, lines.join());
    this.view.dispatch({ effects: setBreakpoints.of(lines) });
  }

  markPause(line: number | undefined): void {
    const { doc } = this.view.state;
    const lines = line !== undefined && line >= 1 && line <= doc.lines ? [line] : [];
    const scrolls = lines.map((it) => EditorView.scrollIntoView(doc.line(it).from, { yMargin: 80 }));
    this.view.dispatch({ effects: [setPausedLine.of(lines), ...scrolls] });
  }

  markFindings(findings: readonly Finding[]): void {
    const { state } = this.view;
    const text = state.doc.toString();
    const diagnostics = findings
      .filter(({ file }) => file === this.shown?.path)
      .map((finding) => {
        const { start, length } = stretchIn(text, finding);
        return {
          from: Math.min(start, text.length),
          to: Math.min(start + length, text.length),
          severity: finding.isError ? ("error" as const) : ("warning" as const),
          message: finding.message,
          renderMessage: () => elementOf(<Explanation finding={finding} />),
        };
      });
    this.view.dispatch(setDiagnostics(state, diagnostics));
  }

  goTo(place: Place): void {
    const text = this.view.state.doc.toString();
    const anchor = Math.min(stretchIn(text, place).start, text.length);
    this.view.dispatch({ selection: { anchor }, effects: EditorView.scrollIntoView(anchor, { yMargin: 80 }) });
    this.view.focus();
  }

  private newState(path: string, doc: string): EditorState {
    const listener = EditorView.updateListener.of((update) => this.onUpdate(update));
    const filter = EditorState.changeFilter.of(({ docChanged, newDoc }) => {
      const problem = docChanged && this.shown && editProblem({ ...this.shown.file, text: newDoc.toString() });
      if (problem) this.onRefusedEdit(problem);
      return !problem;
    });
    const extensions = [listener, filter, setupFor(path, assistance(this.language, this.workspace, path))];
    return EditorState.create({ doc, extensions });
  }

  /** CodeMirror hides its gutters from screen readers, but this one has buttons. */
  private revealGutter(): void {
    this.view.dom.querySelector(".cm-gutters:has(.breakpoints)")?.removeAttribute("aria-hidden");
  }

  private onUpdate({ state, startState, transactions }: ViewUpdate): void {
    const { shown } = this;
    if (!shown || this.isOutdated || transactions.length === 0) return;
    if (transactions.some((it) => it.docChanged && !it.annotation(Transaction.remote))) {
      shown.file = { ...shown.file, text: state.doc.toString() };
      shown.bytes = bytesOfText(shown.file);
      this.workspace.write(shown.path, shown.bytes);
    }
    const lines = breakpointsIn(state);
    if (lines.join() !== breakpointsIn(startState).join()) this.onBreakpoints(shown.path, lines);
  }
}

const editors = new WeakMap<Workspace, Editor>();

/** It outlasts a change of tab, and ends with the project. */
export function editorOf(workspace: Workspace, language: Language): Editor {
  const last = editors.get(workspace);
  if (last && !last.isOutdated) return last;
  last?.view.destroy();
  const editor = new Editor(workspace, language);
  editors.set(workspace, editor);
  return editor;
}
