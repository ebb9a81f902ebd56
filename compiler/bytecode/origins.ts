/** Every place in the source whose work a step or an instruction may be doing. */
export function originsOf<Origin>({
  origin,
  otherOrigins = [],
}: {
  readonly origin?: Origin;
  readonly otherOrigins?: readonly Origin[];
}): readonly Origin[] {
  return origin ? [origin, ...otherOrigins] : otherOrigins;
}
