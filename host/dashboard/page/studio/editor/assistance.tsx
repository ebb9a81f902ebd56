// Completion, hover and signature help.
import {
  autocompletion,
  type Completion,
  type CompletionContext,
  type CompletionResult,
  insertCompletionText,
  pickedCompletion,
} from "@codemirror/autocomplete";
import { type Extension, StateEffect, StateField } from "@codemirror/state";
import { EditorView, hoverTooltip, showTooltip, type Tooltip } from "@codemirror/view";
import { render, type VNode } from "preact";
import type { Language, Signature, Suggestion } from "../../../studio/language.js";
import type { Workspace } from "../../../studio/workspace.js";
import { Prose } from "./problems.js";

const WORD = /[\p{L}\p{N}_$]*$/u;
const WHOLE_WORD = /^[\p{L}\p{N}_$]*$/u;
/** CodeMirror's icons, for TypeScript's kinds that have another name. */
const ICONS: Readonly<Record<string, string>> = { const: "constant", let: "variable", var: "variable", string: "text" };

export function elementOf(content: VNode): HTMLElement {
  const element = document.createElement("div");
  render(content, element);
  return element;
}

function helpOf({ code, comment, parameter: [from, to] = [0, 0] }: Signature): HTMLElement {
  return elementOf(
    <div class="help">
      <pre>
        {code.slice(0, from)}
        <b>{code.slice(from, to)}</b>
        {code.slice(to)}
      </pre>
      {comment && (
        <p>
          <Prose text={comment} />
        </p>
      )}
    </div>,
  );
}

const setSignature = StateEffect.define<Tooltip | null>();
const signatureTip = StateField.define<Tooltip | null>({
  create: () => null,
  update(tip, { effects, changes }): Tooltip | null {
    for (const effect of effects) if (effect.is(setSignature)) return effect.value;
    return tip && { ...tip, pos: changes.mapPos(tip.pos) };
  },
  provide: (field) => showTooltip.from(field),
});

export function assistance(language: Language, workspace: Workspace, path: string): Extension {
  async function complete(context: CompletionContext): Promise<CompletionResult | null> {
    const { pos, explicit } = context;
    const word = context.matchBefore(WORD)?.text ?? "";
    if (!explicit && (word ? /^\d/.test(word) : !context.matchBefore(/[."']/))) return null;
    const { files } = workspace;
    const all = await language.suggest(files, path, pos);
    // A quote that closes a string must not open a list.
    const isAtQuote = !explicit && context.matchBefore(/["']/);
    const suggestions = isAtQuote ? all.filter(({ kind, from }) => kind === "string" && from !== undefined) : all;
    const optionOf = (suggestion: Suggestion): Completion => ({
      label: suggestion.name,
      type: ICONS[suggestion.kind] ?? suggestion.kind,
      detail: suggestion.importing?.module,
      boost: suggestion.kind === "keyword" ? -2 : suggestion.importing ? -1 : 0,
      async info(): Promise<Node | null> {
        const description = await language.describe(files, path, pos, suggestion);
        return description ? helpOf(description) : null;
      },
      apply(view, completion, from, to): void {
        const { name, importing } = suggestion;
        const imported = importing ? [{ changes: { from: importing.at, insert: importing.text } }] : [];
        const named = {
          ...insertCompletionText(view.state, name, from, to),
          annotations: pickedCompletion.of(completion),
        };
        view.dispatch(named, ...imported.map((change) => ({ ...change, sequential: true })));
      },
    });
    const from = suggestions[0]?.from ?? pos - word.length;
    return { from, options: suggestions.map(optionOf), validFor: WHOLE_WORD };
  }

  let isAsking = false;
  /** It asks again if the user has gone on meanwhile, so that questions never queue. */
  async function showSignature(view: EditorView): Promise<void> {
    if (isAsking) return;
    isAsking = true;
    const { doc, selection } = view.state;
    const pos = selection.main.head;
    const signature = await language.signature(workspace.files, path, pos).finally(() => {
      isAsking = false;
    });
    if (!view.state.facet(EditorView.updateListener).includes(onUpdate)) return;
    if (view.state.doc !== doc || view.state.selection.main.head !== pos) return showSignature(view);
    const tip = signature && view.hasFocus && { pos, above: true, create: () => ({ dom: helpOf(signature) }) };
    view.dispatch({ effects: setSignature.of(tip || null) });
  }

  const onUpdate: Parameters<typeof EditorView.updateListener.of>[0] = (update) => {
    const { view, state, docChanged, selectionSet, focusChanged, transactions } = update;
    const { head } = state.selection.main;
    const isOpening = transactions.some((it) => it.isUserEvent("input")) && /[(,]/.test(state.sliceDoc(head - 1, head));
    if (isOpening || (state.field(signatureTip) && (docChanged || selectionSet || focusChanged)))
      // By then the workspace has the change.
      queueMicrotask(() => showSignature(view));
  };

  return [
    autocompletion({ override: [complete], activateOnTypingDelay: 50 }),
    hoverTooltip(
      async (_, position) => {
        const hover = await language.hover(workspace.files, path, position);
        return hover ? { pos: hover.from, end: hover.to, create: () => ({ dom: helpOf(hover) }) } : null;
      },
      { hideOnChange: true },
    ),
    signatureTip,
    EditorView.updateListener.of(onUpdate),
  ];
}
