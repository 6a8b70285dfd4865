import type { Reading } from "./numbers.ts";

/** Two ways to read a field, of which a file follows one: decimal point or comma, day or month first. */
export interface Convention<Way> {
  readonly ways: readonly [Way, Way];
  readonly read: (field: string, way: Way) => Reading | undefined;
}

/** The ways that some field demands, because it cannot be read the other way. */
export function demandedWays<Way>(fields: Iterable<string>, { ways, read }: Convention<Way>): Set<Way> {
  const demanded = new Set<Way>();
  for (const field of fields) {
    const [way, ...others] = ways.filter((candidate) => read(field, candidate));
    if (way !== undefined && others.length === 0) demanded.add(way);
  }
  return demanded;
}

/** A field that can be read in both ways, with different results, is read the demanded way if there is just one. */
export function readField<Way>(
  field: string,
  { ways, read }: Convention<Way>,
  demanded: ReadonlySet<Way>,
): Reading | "ambiguous" | undefined {
  const [first, second] = ways.map((way) => read(field, way));
  if (!first || !second || first.value === second.value) return first ?? second;
  if (demanded.size !== 1) return "ambiguous";
  return demanded.has(ways[0]) ? first : second;
}
