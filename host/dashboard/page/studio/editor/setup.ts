// CodeMirror's extensions for a file.
import { acceptCompletion, closeBrackets, closeBracketsKeymap, closeCompletion } from "@codemirror/autocomplete";
import { defaultKeymap, history, historyKeymap } from "@codemirror/commands";
import { javascriptLanguage, typescriptLanguage } from "@codemirror/lang-javascript";
import { yaml } from "@codemirror/lang-yaml";
import { bracketMatching, HighlightStyle, indentOnInput, syntaxHighlighting } from "@codemirror/language";
import { lintKeymap } from "@codemirror/lint";
import { closeSearchPanel, searchKeymap } from "@codemirror/search";
import { type Extension, Prec } from "@codemirror/state";
import {
  Decoration,
  type DecorationSet,
  EditorView,
  highlightActiveLine,
  highlightSpecialChars,
  keymap,
  lineNumbers,
} from "@codemirror/view";
import { tags } from "@lezer/highlight";
import { debuggingGutter } from "./gutter.js";

const COLOURS = HighlightStyle.define([
  { tag: tags.keyword, class: "keyword" },
  { tag: [tags.string, tags.attributeValue], class: "literal" },
  { tag: [tags.number, tags.bool, tags.null], class: "number" },
  { tag: tags.comment, class: "comment" },
  { tag: [tags.function(tags.variableName), tags.function(tags.propertyName)], class: "name" },
  { tag: [tags.definition(tags.propertyName), tags.typeName, tags.className], class: "name" },
]);

/** Esc is the emergency stop, and goes on to the page unless all that it did was to close what the user could see. */
function onKeyDown(event: KeyboardEvent, view: EditorView): boolean {
  if (event.key !== "Escape") return false;
  const isListShown = view.dom.querySelector(".cm-tooltip-autocomplete") !== null;
  const hasClosed = isListShown ? closeCompletion(view) : closeSearchPanel(view);
  if (hasClosed) event.stopPropagation();
  return hasClosed;
}

const DEEPEST_INDENT = 24;

/** The rest of a line that wraps is indented further than its start, so that it is not taken for a line of its own. */
function hangingIndents({ state: { doc }, viewport }: EditorView): DecorationSet {
  const marks = [];
  for (let number = doc.lineAt(viewport.from).number; number <= doc.lineAt(viewport.to).number; number++) {
    const { from, text } = doc.line(number);
    const indent = Math.min(text.search(/[^ ]|$/), DEEPEST_INDENT);
    // A tab's width depends on where the line starts.
    if (!text.includes("\t"))
      marks.push(Decoration.line({ attributes: { style: `--hang: ${indent + 3}ch` } }).range(from));
  }
  return Decoration.set(marks);
}

const COMMON: Extension = [
  Prec.highest(EditorView.domEventHandlers({ keydown: onKeyDown })),
  history(),
  highlightSpecialChars({ addSpecialChars: /\u00a0/ }),
  highlightActiveLine(),
  indentOnInput(),
  bracketMatching(),
  closeBrackets(),
  syntaxHighlighting(COLOURS),
  EditorView.lineWrapping,
  EditorView.decorations.of(hangingIndents),
  // The list of problems must not cover the line that is being typed.
  EditorView.scrollMargins.of(() => ({ bottom: 80 })),
  keymap.of([
    // The page runs the program on this key.
    { key: "Mod-Enter", run: () => true },
    { key: "Ctrl-Enter", run: () => true },
    // With no list open, Tab leaves the editor.
    { key: "Tab", run: acceptCompletion },
    ...closeBracketsKeymap,
    ...defaultKeymap,
    ...searchKeymap,
    ...historyKeymap,
    ...lintKeymap.filter(({ key }) => key === "F8"),
  ]),
];

/** `assistance` is for TypeScript only. */
export function setupFor(path: string, assistance: Extension): Extension {
  const common = [COMMON, EditorView.contentAttributes.of({ "aria-label": `Text of ${path}` })];
  if (/\.m?ts$/i.test(path)) return [assistance, common, typescriptLanguage, debuggingGutter];
  if (/\.m?js$/i.test(path)) return [common, javascriptLanguage, lineNumbers()];
  if (/\.ya?ml$/i.test(path)) return [common, yaml(), lineNumbers()];
  if (/\.json$/i.test(path)) return [common, javascriptLanguage.configure({ top: "SingleExpression" }), lineNumbers()];
  return [common, lineNumbers()];
}
