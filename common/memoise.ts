/** The same function, which works out its result only once for each first argument, or at all if it has none. */
export function memoised<Args extends readonly unknown[], Result>(
  work: (...args: Args) => Result,
): (...args: Args) => Result {
  const results = new Map<unknown, { readonly result: Result }>();
  return (...args): Result => {
    const known = results.get(args[0]) ?? { result: work(...args) };
    results.set(args[0], known);
    return known.result;
  };
}
