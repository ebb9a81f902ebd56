// Keeps track of which names are in scope, and what they stand for, so that each step can tell a debugger.
import { ts } from "ts-morph";
import type { Declaration, Watch } from "../../ir/origin.js";
import type { Context } from "../context.js";
import type { Closure, Name, Scope, StoredType } from "../values/values.js";
import { shownType } from "./shown-types.js";

function scopeNodeOf(node: ts.Node): ts.Node {
  const opensScope = (it: ts.Node): boolean =>
    ts.isBlock(it) || ts.isCaseBlock(it) || ts.isIterationStatement(it, false) || ts.isFunctionLike(it);
  return ts.findAncestor(node, opensScope) ?? node.getSourceFile();
}

export function declarationOf(context: Context, name: Name, stored: StoredType | "reference"): Declaration {
  const { text, node, isTopLevel } = name;
  const span = context.sources.spanOf(node);
  const scope = (): { first: number; last: number } => {
    const around = scopeNodeOf(node);
    const lineAt = (position: number): number => node.getSourceFile().getLineAndCharacterOfPosition(position).line + 1;
    return { first: lineAt(around.getStart()), last: lineAt(around.end) };
  };
  // A parameter may be a number in one call and a boolean in another.
  const key = `${stored} ${text} ${span.file}:${span.line}:${span.column}`;
  return { key, name: text, span, isTopLevel, scope, type: () => shownType(context, stored, name.type()) };
}

/** From here to the end of the present block. `node` is the name. */
export function addWatch(context: Context, node: ts.Node, subject: Omit<Watch, "point">): void {
  const watch: Watch = { ...subject, point: context.pointCount };
  context.watches.push(watch);
  context.scope.watches.push({ watch, node });
  context.visible = { watch, outer: context.visible };
}

/** The names that `work` declares go out of scope when it ends. */
export function inBlock<Result>(context: Context, work: () => Result): Result {
  const { visible } = context;
  try {
    return work();
  } finally {
    context.visible = visible;
  }
}

/** A closure sees the names around it again, though the call that declared them may have ended. */
export function reopenWatches(context: Context, { node: body, scope }: Closure): void {
  const scopes: Scope[] = [];
  for (let it: Scope | undefined = scope; it && it !== context.globals; it = it.parent) scopes.unshift(it);
  for (const { watch, node } of scopes.flatMap(({ watches }) => watches)) {
    const { pos, end } = scopeNodeOf(node);
    if (pos <= body.pos && body.end <= end) context.visible = { watch, outer: context.visible };
  }
}

/** Lets a debug build hold at the node's line, whether or not that has any work to do. */
export function addStop(context: Context, node: ts.Node): void {
  if (context.options.hasFullDebugInfo)
    context.builder.annotate({ kind: "probe", operands: [] }, { ...context.sources.spanOf(node), isStop: true });
}
