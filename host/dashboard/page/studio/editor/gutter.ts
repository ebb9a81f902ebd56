// The line numbers that set breakpoints, and the line where the program is paused.
import { type EditorState, type Extension, StateEffect, StateField, type Transaction } from "@codemirror/state";
import { Decoration, EditorView, GutterMarker, gutter, keymap } from "@codemirror/view";

export const setBreakpoints = StateEffect.define<readonly number[]>();
export const setPausedLine = StateEffect.define<readonly number[]>();

/** A mark stays with its line's text, and goes when the line is deleted. */
function moved(lines: readonly number[], { changes, startState, newDoc }: Transaction): number[] {
  const kept = lines.flatMap((number) => {
    const { from, to, text } = startState.doc.line(number);
    let isDeleted = false;
    changes.iterChangedRanges((start, end) => {
      isDeleted ||= start <= from && end >= to && end - start > text.length;
    });
    return isDeleted ? [] : newDoc.lineAt(changes.mapPos(from + Math.max(0, text.search(/\S/)), 1)).number;
  });
  return [...new Set(kept)];
}

function markedLines(setting: typeof setBreakpoints): StateField<readonly number[]> {
  return StateField.define<readonly number[]>({
    create: () => [],
    update(lines, transaction): readonly number[] {
      const given = transaction.effects.findLast((effect) => effect.is(setting))?.value as number[] | undefined;
      if (given) return given.filter((line) => line >= 1 && line <= transaction.newDoc.lines).sort((a, b) => a - b);
      return transaction.docChanged ? moved(lines, transaction) : lines;
    },
  });
}

const breakpoints = markedLines(setBreakpoints);
const pausedLine = markedLines(setPausedLine);

export const breakpointsIn = (state: EditorState): readonly number[] => state.field(breakpoints, false) ?? [];

function toggle(view: EditorView, position: number): boolean {
  const { number } = view.state.doc.lineAt(position);
  const lines = breakpointsIn(view.state);
  const next = lines.includes(number) ? lines.filter((line) => line !== number) : [...lines, number];
  view.dispatch({ effects: setBreakpoints.of(next) });
  return true;
}

class LineButton extends GutterMarker {
  constructor(
    private readonly line: number,
    private readonly isSet: boolean,
  ) {
    super();
  }

  override eq(other: LineButton): boolean {
    return other.line === this.line && other.isSet === this.isSet;
  }

  override toDOM(): Node {
    return Object.assign(document.createElement("button"), {
      className: "gutter",
      textContent: this.line,
      title: `${this.isSet ? "Clear the breakpoint" : "Set a breakpoint, to pause here"} (F9)`,
      ariaLabel: `Breakpoint at line ${this.line}`,
      ariaPressed: String(this.isSet),
      tabIndex: -1,
    });
  }
}

export const debuggingGutter: Extension = [
  breakpoints,
  pausedLine,
  EditorView.decorations.compute([pausedLine], (state) =>
    Decoration.set(
      state.field(pausedLine).map((line) => Decoration.line({ class: "paused" }).range(state.doc.line(line).from)),
    ),
  ),
  gutter({
    class: "breakpoints",
    lineMarker({ state }, { from }): GutterMarker {
      const { number } = state.doc.lineAt(from);
      return new LineButton(number, breakpointsIn(state).includes(number));
    },
    lineMarkerChange: ({ state, startState }) => breakpointsIn(state) !== breakpointsIn(startState),
    // The editor keeps the focus when a button is pressed.
    domEventHandlers: { mousedown: () => true, click: (view, { from }) => toggle(view, from) },
  }),
  keymap.of([{ key: "F9", run: (view) => toggle(view, view.state.selection.main.head) }]),
];
