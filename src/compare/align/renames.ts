import { sameName } from "../../formula/address.ts";
import { mapTableReferences } from "../../formula/follow-tables.ts";
import { overlaps } from "../../formula/rect.ts";
import type { DefinedName, Table } from "../../workbook/snapshot.ts";
import type { SheetPair } from "./sheet-pair.ts";

/** A name or a table that formulas now call something else, or whose columns they do. */
export interface Rename {
  readonly old: string;
  readonly now: string;
  /** By their old names in small letters. */
  readonly columns?: ReadonlyMap<string, string>;
}

/** The new version's table of that name, or failing that in that place. */
export function tableAfter(pair: SheetPair, table: Table): Table | undefined {
  const rect = pair.followRect(table.rect);
  const isNew = ({ name }: Table) => !pair.old.tables.some((other) => sameName(other.name, name));
  const { tables } = pair.now;
  return (
    tables.find(({ name }) => sameName(name, table.name)) ??
    tables.find((other) => rect && isNew(other) && overlaps(other.rect, rect))
  );
}

export function tableRenames(pair: SheetPair): Rename[] {
  return pair.old.tables.flatMap((table) => {
    const now = tableAfter(pair, table);
    if (!now) return [];
    const columns = new Map(
      table.columns.flatMap((old, offset): [string, string][] => {
        const name = now.columns[(pair.columns.follow(table.rect.left + offset) ?? -1) - now.rect.left];
        return name === undefined || name === old ? [] : [[old.toLowerCase(), name]];
      }),
    );
    return columns.size > 0 || now.name !== table.name ? { old: table.name, now: now.name, columns } : [];
  });
}

/** A name that has gone, where a new one stands for the same cells. */
export function nameRenames(
  old: readonly DefinedName[],
  now: readonly DefinedName[],
  isSame: (old: string, now: string) => boolean,
): Rename[] {
  const onlyIn = (own: readonly DefinedName[], other: readonly DefinedName[]) => {
    const known = new Set(other.map(({ name }) => name.toLowerCase()));
    return own.filter(
      ({ name, formula, hidden }) => !known.has(name.toLowerCase()) && !hidden && !formula.includes("#"),
    );
  };
  const [gone, added] = [onlyIn(old, now), new Set(onlyIn(now, old))];
  if (gone.length * added.size > MOST_PAIRS) return [];
  return gone.flatMap(({ name, formula }) => {
    const heir = [...added].find((other) => isSame(formula, other.formula));
    return heir && added.delete(heir) ? { old: name, now: heir.name } : [];
  });
}

/** Beyond this, names were replaced wholesale, and are listed as removed and added. */
const MOST_PAIRS = 40_000;

export const withRenames = (formula: string, renames: readonly Rename[]): string =>
  renames.reduce(
    (text, { old, now, columns }) =>
      mapTableReferences(text, old, columns !== undefined, (reference) => ({
        ...reference,
        table: reference.table && now,
        columns: reference.columns.map((name) => columns?.get(name.toLowerCase()) ?? name),
      })),
    formula,
  );
