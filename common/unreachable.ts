/** Closes an exhaustive switch: a case that is missing becomes a type error here. */
export function unreachable(value: never): never {
  throw new Error(`unhandled case: ${JSON.stringify(value)}`);
}
