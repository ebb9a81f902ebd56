// `Object`'s functions. The compiler knows every object, so each gives an array of a fixed length.
import type { ts } from "ts-morph";
import { errors } from "../../diagnostics/catalogue.js";
import { ENUM, isPrivateKey, member, uncertainKeys } from "../constructs/structures.js";
import type { Context } from "../context.js";
import { contentOf, newList } from "../values/cells.js";
import { narrow } from "../values/choices.js";
import { type Argument, type Builtin, HOLE, leavesOf, methods, type Value } from "../values/values.js";

const UNKNOWN_KEYS = "give the object all its fields where it is made, if only as undefined";

function ownKeys(context: Context, argument: Argument): string[] {
  const { value, node } = argument;
  if (value.kind === "list") {
    if (value.cells.some(({ content }) => content === HOLE)) context.fail(errors.emptyItems(), node);
    return Object.keys(value.cells);
  }
  const isListable = value.kind === "record" && (value.owner ? !value.definition : value.description === ENUM);
  if (!isListable)
    return context.reject(argument, (found) =>
      errors.wrongKind("an object of your own or an enum", found, "name the fields one by one"),
    );
  const { fields, declared = new Set() } = value;
  const later = [...fields].filter(([key, it]) => it.kind === "cell" && it.isAddedLater && !declared.has(key));
  const [unknown] = [...uncertainKeys(value), ...later.map(([key]) => key)];
  if (unknown !== undefined)
    context.fail(errors.unsupported(`listing the keys of an object that may lack ${unknown}`, UNKNOWN_KEYS), node);
  // A task that lists the keys depends on any that are added after it has started.
  for (const property of fields.values()) if (property.kind === "cell") contentOf(context, property);
  const keys = [...declared, ...fields.keys()].filter((key) => fields.has(key) && !isPrivateKey(key));
  // JavaScript puts the keys that are indices first.
  return Object.keys(Object.fromEntries(keys.map((key) => [key, true])));
}

function keysOf(context: Context, { value, node }: Argument): string[] {
  const [keys, ...others] = leavesOf(narrow(context, value)).map((leaf) => ownKeys(context, { value: leaf, node }));
  const isSame = (other: readonly string[]): boolean =>
    other.length === keys.length && other.every((key, index) => key === keys[index]);
  return others.every(isSame) ? keys : context.fail(errors.chosenAtRunTime("the set of this object's fields"), node);
}

/** What `Object.entries` would give now. */
export function ownFieldsOf(context: Context, subject: Argument): [key: string, value: Value][] {
  return keysOf(context, subject).map((key) => [key, member(context, subject, key, subject.node)]);
}

/** What for...in goes through. */
export function keyList(context: Context, subject: Argument): Value {
  return newList(
    context,
    subject.node,
    keysOf(context, subject).map((text) => ({ kind: "string", text })),
  );
}

export function createObject(context: Context): Value {
  const listing =
    (itemFor: (key: Value, read: () => Value, site: ts.Node) => Value): Builtin =>
    (args): Value => {
      const subject = args.at(0);
      const read = (key: string): Value => {
        const value = member(context, subject, key, subject.node);
        if (subject.value.kind === "record") context.listedKeys.set(value, key);
        return value;
      };
      const items = keysOf(context, subject).map((text) =>
        itemFor({ kind: "string", text }, () => read(text), args.site),
      );
      return newList(context, args.site, items);
    };

  return methods("Object", {
    keys: listing((key) => key),
    values: listing((_, read) => read()),
    entries: listing((key, read, site) => newList(context, site, [key, read()])),
    freeze(args): Value {
      const { value } = args.at(0);
      for (const leaf of leavesOf(value)) {
        if ((leaf.kind === "record" || leaf.kind === "list") && leaf.owner) leaf.owner.isFrozen = true;
      }
      return value;
    },
  });
}
