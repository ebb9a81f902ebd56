// Variables take the names that the program knows them by, such as `samples[3]` or `robot.speed`.

import { ts } from "ts-morph";
import { wrap16 } from "../../bytecode/machine.js";
import { constant, type Operand, set, use, type Variable } from "../../ir/ir.js";
import type { Declaration } from "../../ir/origin.js";
import type { Context } from "../context.js";
import { codeOf } from "../values/strings.js";
import {
  type Binding,
  type Cell,
  type Name,
  type Owner,
  type StoredType,
  storedTypeOf,
  type Value,
} from "../values/values.js";
import { typeOfCell } from "./shown-types.js";
import { addWatch, declarationOf } from "./watches.js";

export function nameBinding(context: Context, binding: Binding, identifier: ts.Identifier): void {
  const container = ts.findAncestor(identifier, (node) => ts.isStatement(node) || ts.isFunctionLike(node));
  const isDeclaration =
    container !== undefined && (ts.isVariableStatement(container) || ts.isClassDeclaration(container));
  const name: Name = {
    text: identifier.text,
    node: identifier,
    depth: context.frames.length,
    isTopLevel: isDeclaration && ts.isSourceFile(container.parent),
    type: () => context.sources.checker.getTypeAtLocation(identifier),
  };
  if (binding.kind === "cell") {
    if (binding.owner) nameCells(context, binding.owner, [binding], name);
  } else if (binding.kind === "constant" || binding.kind === "string") nameKnownValue(context, binding, name);
  else nameValue(context, binding, name);
}

/** A private field's key has its class after a space. */
export function pathOf(base: string, { kind }: Owner, field: string): string {
  if (kind === "variable") return base;
  return kind === "array" ? `${base}[${field}]` : `${base}.${field.replace(/^(#\S+) .*/, "$1")}`;
}

export function nameCell(context: Context, { owner, field, content }: Cell): void {
  if (!owner?.name) return;
  const whole = owner.name;
  const type = (): ts.Type | undefined => typeOfCell(context, whole.type(), owner, field);
  const name: Name = { ...whole, text: pathOf(whole.text, owner, field), type };
  if (content.kind === "stored") nameVariable(context, content.variable, name, content.type);
  else if (content.kind === "reference") nameVariable(context, content.variable, name, "reference");
  else nameValue(context, content.kind === "copy" ? content.shown : content, name);
  if ((content.kind === "stored" || content.kind === "copy") && content.flag)
    nameVariable(context, content.flag, { ...name, text: `${name.text} !== undefined` }, "boolean");
}

function nameValue(context: Context, value: Value, name: Name): void {
  const type = storedTypeOf(value);
  if (type && (value.kind === "dynamic" || value.kind === "choice")) {
    const variable = value.kind === "dynamic" ? value.variable : value.selector;
    if (variable.name === undefined) nameVariable(context, variable, name, type);
    else if (context.options.hasFullDebugInfo) nameCopy(context, use(variable), name, type);
    else addWatch(context, name.node, { declaration: declarationOf(context, name, type), variable });
  } else if (value.kind === "list") nameCells(context, value.owner, value.cells, name);
  else if (value.kind === "record") {
    if (value.resource) value.resource.name ??= name.text;
    const cells = value.owner ? [...value.fields.values()].filter((it) => it.kind === "cell") : [];
    if (value.owner) nameCells(context, value.owner, cells, name);
  }
}

/** Only a debug build shows it. Below the top level it may differ from call to call, so `watch` needs it stored. */
function nameKnownValue(context: Context, value: Extract<Value, { kind: "constant" | "string" }>, name: Name): void {
  const type = value.kind === "string" ? "string" : value.type;
  const declaration = declarationOf(context, name, type);
  if (!context.options.debug) {
    addWatch(context, name.node, { declaration });
    return;
  }
  const number = value.kind === "string" ? codeOf(context, value.text) : value.value;
  const isStored = context.options.hasFullDebugInfo && !name.isTopLevel && wrap16(number) === number;
  if (isStored) nameCopy(context, constant(number), name, type);
  else addWatch(context, name.node, { declaration, constant: number });
}

/** The name that a caller gives to an object tells more than the one inside the function that made it. */
function nameCells(context: Context, owner: Owner, cells: readonly Cell[], name: Name): void {
  if (owner.name && owner.name.depth <= name.depth) return;
  owner.name = name;
  for (const cell of cells) nameCell(context, cell);
}

function nameVariable(context: Context, variable: Variable, name: Name, type: StoredType | "reference"): void {
  const declaration: Declaration = declarationOf(context, name, type);
  variable.name = name.text;
  variable.declaration = declaration.key;
  addWatch(context, name.node, { declaration, variable });
  if (!context.options.debug) return;
  variable.global = true;
  // A top-level variable can be watched for the whole run.
  variable.volatile ||= name.isTopLevel;
}

/** A debug build keeps a copy for the name alone, since the original's place may be used again while it is in scope. */
function nameCopy(context: Context, value: Operand, name: Name, type: StoredType): void {
  const copy = context.newVariable();
  context.builder.annotate(set(copy, value), context.builder.origin);
  nameVariable(context, copy, name, type);
}
