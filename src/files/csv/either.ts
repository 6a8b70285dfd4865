/** A field in each of two conventions, where it fits: decimal point and comma, or day first and month first. */
export type Either<Parsed> = readonly [Parsed | undefined, Parsed | undefined];
export type Way = 0 | 1;

/** A column's convention, or the indexes of the fields that leave it in doubt. */
export type Convention =
  /** Some field can be read in this way alone. */
  | { readonly kind: "shown"; readonly way: Way }
  /** Either way gives the same values. */
  | { readonly kind: "indifferent" }
  | { readonly kind: "ambiguous"; readonly field: number }
  | { readonly kind: "conflicting"; readonly field: number; readonly other: number };

export function conventionOf(fields: readonly (Either<{ readonly value: number }> | undefined)[]): Convention {
  const first = fields.findIndex((field) => field && !field[1]);
  const second = fields.findIndex((field) => field && !field[0]);
  if (first >= 0 && second >= 0) return { kind: "conflicting", field: first, other: second };
  if (first >= 0 || second >= 0) return { kind: "shown", way: first >= 0 ? 0 : 1 };
  const field = fields.findIndex((both) => both && both[0]?.value !== both[1]?.value);
  return field < 0 ? { kind: "indifferent" } : { kind: "ambiguous", field };
}
