// What a variable's numbers stand for, by its type in the source.
import { ts } from "ts-morph";
import type { Member, ValueType } from "../../bytecode/value-type.js";
import { UNDEFINED_CODE } from "../analysis/referents.js";
import type { Context } from "../context.js";
import { alternativesOf } from "../source/syntax.js";
import { describe, type Owner, type StoredType, type Value } from "../values/values.js";

/** Ask only after lowering, when every string has its code. */
export function shownType(context: Context, stored: StoredType | "reference", type: ts.Type | undefined): ValueType {
  if (stored === "boolean") return { kind: "boolean" };
  if (stored === "string")
    return { kind: "members", members: [...context.textCodes].map(([shown, value]) => ({ shown, value })) };
  if (stored === "reference") {
    const members = [...context.referents.held].map(([value, it]) => ({ shown: labelOf(it), value }));
    return { kind: "members", members: [{ shown: "undefined", value: UNDEFINED_CODE }, ...members] };
  }
  const alternatives = type ? alternativesOf(type).filter(({ flags }) => !(flags & ts.TypeFlags.Undefined)) : [];
  const members = alternatives.flatMap((it) => (it.isNumberLiteral() ? [memberOf(it)] : []));
  const areAllKnown = members.length > 0 && members.length === alternatives.length;
  return areAllKnown ? { kind: "members", members } : { kind: "number" };
}

function labelOf(value: Value): string {
  if (value.kind === "closure") return ts.getNameOfDeclaration(value.node)?.getText() ?? describe(value);
  const name = value.kind === "list" || value.kind === "record" ? value.owner?.name?.text : undefined;
  return name ?? describe(value);
}

function memberOf({ value, symbol }: ts.NumberLiteralType): Member {
  const declaration = symbol?.valueDeclaration;
  // The type of an enum that has one member is the enum's own.
  const member = declaration && ts.isEnumDeclaration(declaration) ? declaration.members[0] : declaration;
  if (!member || !ts.isEnumMember(member)) return { shown: value, value };
  const shown = ts.isStringLiteral(member.name) ? member.name.text : member.name.getText();
  return { shown, value, fullName: `${member.parent.name.text}.${shown}` };
}

export function typeOfCell(
  { sources: { checker } }: Context,
  whole: ts.Type | undefined,
  { kind }: Owner,
  field: string,
): ts.Type | undefined {
  if (!whole || kind === "variable") return whole;
  // A private field's key has its class after a space.
  const property = whole.getProperties().find((it) => ts.symbolName(it) === field.replace(/^(#\S+) .*/, "$1"));
  return property ? checker.getTypeOfSymbol(property) : (whole.getNumberIndexType() ?? whole.getStringIndexType());
}

/** The `T` of a call that gives a `Shared<T>`. */
export function typeOfShared({ sources: { checker } }: Context, call: ts.Node): ts.Type | undefined {
  const getter = checker.getTypeAtLocation(call).getProperty("get");
  return getter && checker.getTypeOfSymbol(getter).getCallSignatures().at(0)?.getReturnType();
}
