// Variables take the names that the program knows them by, such as `samples[3]` or `robot.speed`.
import { ts } from "ts-morph";
import type { Variable } from "../ir/ir.js";
import type { Context } from "./context.js";
import type { Binding, Cell, Name, Owner, Value } from "./values.js";

export function nameBinding(context: Context, binding: Binding, identifier: ts.Identifier): void {
  const container = ts.findAncestor(identifier, (node) => ts.isStatement(node) || ts.isFunctionLike(node));
  const isDeclaration =
    container !== undefined && (ts.isVariableStatement(container) || ts.isClassDeclaration(container));
  const isTopLevel = isDeclaration && ts.isSourceFile(container.parent);
  const name: Name = { text: identifier.text, depth: context.frames.length, isDeclaration, isTopLevel };
  if (binding.kind !== "cell") nameValue(context, binding, name);
  else if (binding.owner) nameCells(context, binding.owner, [binding], name);
}

/** A private field's key has its class after a space. */
export function pathOf(base: string, { kind }: Owner, field: string): string {
  if (kind === "variable") return base;
  return kind === "array" ? `${base}[${field}]` : `${base}.${field.replace(/^(#\S+) .*/, "$1")}`;
}

export function nameCell(context: Context, { owner, field, content }: Cell): void {
  if (!owner?.name) return;
  const name = { ...owner.name, text: pathOf(owner.name.text, owner, field) };
  if (content.kind === "stored") nameVariable(context, content.variable, name);
  else nameValue(context, content, name);
}

function nameValue(context: Context, value: Value, name: Name): void {
  if (value.kind === "dynamic" || (value.kind === "choice" && value.isText)) {
    const variable = value.kind === "dynamic" ? value.variable : value.selector;
    if (variable.name === undefined) nameVariable(context, variable, name);
    else if (name.isDeclaration) addAlias(context, variable, name);
  } else if (value.kind === "list") nameCells(context, value.owner, value.cells, name);
  else if (value.kind === "record") {
    if (value.resource) value.resource.name ??= name.text;
    const cells = value.owner ? [...value.fields.values()].filter((it) => it.kind === "cell") : [];
    if (value.owner) nameCells(context, value.owner, cells, name);
  }
}

/** The name that a caller gives to an object tells more than the one inside the function that made it. */
function nameCells(context: Context, owner: Owner, cells: readonly Cell[], name: Name): void {
  if (owner.name && owner.name.depth <= name.depth) return;
  owner.name = name;
  for (const cell of cells) nameCell(context, cell);
}

function nameVariable(context: Context, variable: Variable, { text, isTopLevel }: Name): void {
  variable.name = text;
  context.named.add(variable);
  if (!context.options.debug) return;
  variable.global = true;
  // A top-level variable can be watched for the whole run.
  variable.volatile ||= isTopLevel;
}

/** A constant takes no variable of its own for a value that has one. In a debug build, a top-level name is the one to show. */
function addAlias(context: Context, variable: Variable, { text, isTopLevel }: Name): void {
  const takesOver = context.options.debug && isTopLevel && !variable.volatile;
  context.named.add({ name: takesOver ? variable.name : text });
  if (takesOver) variable.name = text;
}
