// The brick holds only numbers. A variable's type says what they stand for.

import { UserError } from "../../common/user-error.js";
import { MAX_INT, MIN_INT } from "./machine.js";

export type ShownValue = number | boolean | string;

/** The variable has the low 16 bits of its value times `scale`, which is `min` or more. */
export interface FixedType {
  readonly kind: "fixed";
  readonly scale: number;
  readonly min: number;
}

export type ValueType =
  | FixedType
  | { readonly kind: "number" | "boolean" }
  /** An enum, or a union of strings or of numbers. */
  | { readonly kind: "members"; readonly members: readonly Member[] };

export interface Member {
  readonly shown: ShownValue;
  readonly value: number;
  /** Such as `Mode.Idle`. */
  readonly fullName?: string;
}

const BOOLEANS: readonly Member[] = [
  { shown: true, value: 1 },
  { shown: false, value: 0 },
];

function membersOf(type: ValueType | undefined): readonly Member[] | undefined {
  if (type?.kind === "members") return type.members;
  return type?.kind === "boolean" ? BOOLEANS : undefined;
}

/** A number that stands for nothing, such as two flags of an enum together, shows as it is. */
export function showValue(value: number, type: ValueType | undefined): ShownValue {
  if (type?.kind === "fixed")
    return Number(((type.min + ((value - type.min) & 0xffff)) / type.scale).toPrecision(type.scale > 1 ? 7 : 15));
  return membersOf(type)?.find((it) => it.value === value)?.shown ?? value;
}

/** The number to store for what a user has typed. An image has no types, so there `true` and `false` always pass. */
export function parseValue(name: string, typed: string, type: ValueType | undefined): number {
  const text = typed.trim();
  const number = /^([+-]?\d+|0x[\da-f]+)$/i.test(text) ? Number(text) : undefined;
  const members = membersOf(type);
  const candidates = members ?? (type ? [] : BOOLEANS);
  const isMeant = ({ shown, value, fullName }: Member): boolean =>
    value === number || fullName === text || String(shown) === (typeof shown === "boolean" ? text.toLowerCase() : text);
  const member = candidates.find(isMeant);
  if (member) return member.value;
  if (!members && number !== undefined && number >= MIN_INT && number <= MAX_INT) return number;
  const quoted = text !== "" && Number.isFinite(Number(text)) ? text : `"${text}"`;
  const allowed = members
    ? `one of: ${members.map(({ shown }) => shown).join(", ")}`
    : `a whole number from ${MIN_INT} to ${MAX_INT}`;
  throw new UserError(`${name} cannot hold ${quoted}. Use ${allowed}.`);
}
