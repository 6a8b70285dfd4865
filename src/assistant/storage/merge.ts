export interface Identified {
  readonly id: string;
}

const byId = <Item extends Identified>(items: readonly Item[]) => new Map(items.map((item) => [item.id, item]));

/**
 * A three-way merge: `theirs`, with what `ours` has added, replaced or removed since `base`. Items are immutable, so one
 * that is still the same object is unchanged. What they removed stays removed.
 */
export function merge<Item extends Identified>(
  base: readonly Item[],
  ours: readonly Item[],
  theirs: readonly Item[],
): readonly Item[] {
  if (ours === base) return theirs;
  const [before, own, others] = [byId(base), byId(ours), byId(theirs)];
  return [
    ...theirs.flatMap((item) => (own.get(item.id) === before.get(item.id) ? item : (own.get(item.id) ?? []))),
    ...ours.filter(({ id }) => !before.has(id) && !others.has(id)),
  ];
}
