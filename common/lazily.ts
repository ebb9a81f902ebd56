/** Works the result out when it is first asked for. */
export function lazily<Result>(work: () => Result): () => Result {
  let known: { readonly result: Result } | undefined;
  return (): Result => {
    known ??= { result: work() };
    return known.result;
  };
}
