/** `value`, held between `-limit` and `limit`. */
export function clamp(value: number, limit: number): number {
  return Math.max(-limit, Math.min(value, limit));
}
