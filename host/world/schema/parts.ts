// The building blocks of a world's schema. Their error messages name the cause and the next step.
import * as z from "zod/mini";
import { UserError } from "../../../common/user-error.js";

export type KeyPath = readonly PropertyKey[];

/** A mistake in a world, and the keys that lead to it. */
export class WorldError extends UserError {
  constructor(
    readonly path: KeyPath,
    message: string,
  ) {
    super(message);
  }
}

export function shown(value: unknown): string {
  if (value === undefined) return "left out";
  const text = typeof value === "number" ? String(value) : JSON.stringify(value);
  return text.length > 60 ? `${text.slice(0, 60)}...` : text;
}

export const refusing = (what: string, hint: string): { error(issue: { readonly input?: unknown }): string } => ({
  error: ({ input }) => `${what} cannot be ${shown(input)}. ${hint}`,
});

/** It refuses an unknown key, since ignoring a misspelt one could send the robot down a road that is not there. */
export function part<Shape extends z.core.$ZodLooseShape>(
  what: string,
  shape: Shape,
): z.ZodMiniObject<Shape, z.core.$strict> {
  const hint = `Use the keys ${Object.keys(shape).join(", ")}.`;
  return z.strictObject(shape, {
    error(issue): string {
      if (issue.code !== "unrecognized_keys") return refusing(what, hint).error(issue);
      const [key] = issue.keys;
      return `${what} has no key ${shown(key)}. ${/^\w+:/.test(key) ? "Put a space after the colon." : hint}`;
    },
  });
}

/** A part whose keys may all be left out. */
export function partial<Shape extends z.core.$ZodLooseShape>(
  what: string,
  shape: Shape,
): z.ZodMiniObject<{ [Key in keyof Shape]: z.ZodMiniOptional<Shape[Key]> }, z.core.$strict> {
  return z.partial(part(what, shape));
}

export function between(what: string, least: number, most: number, unit: string): z.ZodMiniNumber<number> {
  const refusal = refusing(what, `Use ${least} to ${most}${unit}.`);
  return z.number(refusal).check(z.gte(least, refusal), z.lte(most, refusal));
}

export function howMany(what: string, most: number): z.ZodMiniNumber<number> {
  return between(what, 1, most, "").check(z.refine(Number.isInteger, refusing(what, "Use a whole number.")));
}

/** A day. */
export const MAX_SECONDS = 86_400;
export const time: z.ZodMiniNumber<number> = between("A time", 0, MAX_SECONDS, " seconds");

export function listOf<Item extends z.ZodMiniType>(what: string, item: Item): z.ZodMiniArray<Item> {
  return z.array(item, `${what} are a list. Put it in [ ], or begin each item with a dash.`);
}

/** Between { } or [ ], a comma ends an item, so crossings need quotes there. */
export function quotedText(what: string, example: string): z.ZodMiniString<string> {
  return z.string(refusing(what, `Write it in quotes, as in "${example}".`));
}

/** Gives a mistake the keys that lead to it. `lead` says what was being read, where the message alone would not. */
export function at<Value>(path: KeyPath, parse: () => Value, lead: string = ""): Value {
  try {
    return parse();
  } catch (error) {
    if (!(error instanceof UserError)) throw error;
    throw new WorldError(error instanceof WorldError ? [...path, ...error.path] : path, lead + error.message);
  }
}
