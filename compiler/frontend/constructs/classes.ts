// A class is an object with a class definition, and an instance is an object whose prototype holds the methods.
import { ts } from "ts-morph";
import { errors } from "../../diagnostics/catalogue.js";
import type { Context } from "../context.js";
import { nameBinding } from "../debug-info/naming.js";
import { hasModifier } from "../source/syntax.js";
import { addLaterFields, newOwner, readCell } from "../values/cells.js";
import { branchOver } from "../values/choices.js";
import {
  type Argument,
  Arguments,
  type ClassDefinition,
  type Closure,
  fixedCell,
  identityOf,
  POISON,
  type Receiver,
  Scope,
  type Structure,
  UNDEFINED,
  type Value,
} from "../values/values.js";
import { inFrame, inline } from "./calls.js";
import { evaluate, evaluateArgument } from "./expressions.js";
import { defineField } from "./members.js";
import { lowerReturn, lowerStatement } from "./statements.js";
import { accessorWith, evaluateList, propertyKey } from "./structures.js";

type Class = Structure & { readonly definition: ClassDefinition };

function isClass(value: Value): value is Class {
  return value.kind === "record" && value.definition !== undefined;
}

export function classOf(context: Context, argument: Argument): Class {
  if (isClass(argument.value)) return argument.value;
  return context.reject(argument, (found) => errors.wrongKind("a class", found));
}

const isStatic = (member: ts.ClassElement): boolean => hasModifier(member, ts.ModifierFlags.Static);

export function evaluateClass(context: Context, node: ts.ClassLikeDeclaration): Value {
  const base = node.heritageClauses?.find(({ token }) => token === ts.SyntaxKind.ExtendsKeyword)?.types[0];
  const parent = base && classOf(context, evaluateArgument(context, base));
  const scope = new Scope(context.scope);
  const methods: Structure = { kind: "record", fields: new Map(), prototype: parent?.definition.methods };
  const keys = new Map<ts.PropertyDeclaration, string>();
  const owner = newOwner(context, "object", node);
  const definition: ClassDefinition = { node, scope, methods, keys, parent: parent?.definition };
  const made: Class = {
    kind: "record",
    fields: new Map(),
    description: "a class",
    prototype: parent,
    owner,
    definition,
  };
  scope.bind(node, context.referents.add(made, node));

  for (const member of node.members) {
    if (hasModifier(member, ts.ModifierFlags.Abstract)) continue;
    if (ts.isPropertyDeclaration(member)) keys.set(member, propertyKey(context, member.name));
    if ((!ts.isMethodDeclaration(member) && !ts.isAccessor(member)) || !member.body) continue;
    const home = isStatic(member) ? made : methods;
    const key = propertyKey(context, member.name);
    const closure: Closure = { kind: "closure", node: member, scope, home };
    context.referents.add(closure, member);
    home.fields.set(key, ts.isAccessor(member) ? accessorWith(home.fields.get(key), closure) : fixedCell(closure));
  }

  constructing(context, made, () =>
    context.inScope(new Scope(scope, { value: made, home: made }), () => {
      for (const member of node.members) {
        if (ts.isClassStaticBlockDeclaration(member)) lowerStatement(context, member.body);
        else if (isStatic(member)) initialise(context, made, definition, member);
      }
    }),
  );
  if (node.name) nameBinding(context, made, node.name);
  return made;
}

function constructing(context: Context, made: Structure, work: () => void): void {
  const { owner } = made;
  if (!owner) return;
  addLaterFields(context, made, owner);
  owner.isUnderConstruction = true;
  work();
  owner.isUnderConstruction = false;
}

function initialise(context: Context, made: Structure, { keys }: ClassDefinition, member: ts.ClassElement): void {
  if (!ts.isPropertyDeclaration(member)) return;
  const { initializer } = member;
  const key = keys.get(member);
  const value = initializer ? evaluate(context, initializer) : UNDEFINED;
  if (key === undefined) return;
  context.attempt(member, undefined, () => defineField(context, made, key, { value, node: initializer ?? member }));
}

export function evaluateNew(context: Context, node: ts.NewExpression): Value {
  const callee = evaluateArgument(context, node.expression);
  const args = new Arguments(evaluateList(context, node.arguments ?? []), node);
  const make = (value: Value): Value => {
    if (!context.builder.reachable) return POISON;
    if (value.kind === "choice") return branchOver(context, value, node, make, identityOf);
    if (value.kind === "builtin") return value.call(args) ?? UNDEFINED;
    const { definition } = classOf(context, { ...callee, value });
    const owner = newOwner(context, "object", node);
    const instance: Structure = {
      kind: "record",
      fields: new Map(),
      prototype: definition.methods,
      owner,
      declared: new Set(),
    };
    context.referents.add(instance, node);
    constructing(context, instance, () => construct(context, definition, instance, args));
    return instance;
  };
  return make(callee.value);
}

/** In JavaScript's order: the parent, the fields, the parameter properties, and the rest of the constructor. */
function construct(context: Context, definition: ClassDefinition, instance: Structure, args: Arguments): void {
  const { node, scope, methods, parent } = definition;
  const written = node.members.filter(ts.isConstructorDeclaration).find(({ body }) => body);
  const properties = written?.parameters.filter((it) => ts.isParameterPropertyDeclaration(it, written)) ?? [];
  const receiver: Receiver = { value: instance, home: methods };

  const addFields = (given: Arguments): void => {
    if (parent) construct(context, parent, instance, given);
    for (const { name } of properties) instance.declared?.add(name.getText());
    for (const [member, key] of definition.keys) if (!isStatic(member)) instance.declared?.add(key);
    context.inScope(new Scope(scope, receiver), () => {
      for (const member of node.members) if (!isStatic(member)) initialise(context, instance, definition, member);
    });
  };
  const addProperties = (): void => {
    for (const parameter of properties) {
      const binding = context.scope.find(parameter) ?? POISON;
      const value = binding.kind === "cell" ? readCell(context, binding) : binding;
      defineField(context, instance, parameter.name.getText(), { value, node: parameter });
    }
  };
  const callSuper = (given: Arguments): void => {
    addFields(given);
    addProperties();
  };

  inFrame(context, node, args.site, { isResultUnused: true }, () => {
    if (!parent || !written) addFields(args);
    if (written && context.builder.reachable) {
      const closure: Closure = { kind: "closure", node: written, scope };
      inline(
        context,
        closure,
        args,
        { isResultUnused: true },
        { ...receiver, callSuper },
        parent ? undefined : addProperties,
      );
    }
    lowerReturn(context, undefined, node);
  });
}
