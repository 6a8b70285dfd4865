import { parseRect, quoteSheet, splitSheet } from "../formula/address.ts";
import { refuse } from "../workbook/errors.ts";
import type { SheetObject } from "../workbook/objects.ts";
import { findSheet, type Sheet, type Snapshot } from "../workbook/snapshot.ts";

/** An optional argument that this use of a tool cannot do without. */
export const needed = <Given>(given: Given | undefined, name: string, purpose: string): Given =>
  given ?? refuse(`Give ${name} for ${purpose}.`);

/** Whether the text is one address, with or without `=`, and no other formula. */
export function isAddress(text: string): boolean {
  const { sheet = "", rest } = splitSheet(text.trim().replace(/^=/, ""));
  return parseRect(rest) !== undefined && (/^=?'[^!]*'![^!]*$/.test(text.trim()) || !/[-(+*/&^!:[]/.test(sheet));
}

/** The sheet that has the chart or pivot table, named alone or as in `Model!Trend`. Absent if none has. */
export function objectNamed(
  snapshot: Snapshot,
  text: string,
  find: (sheet: Sheet, name: string) => SheetObject | undefined,
) {
  const { sheet: prefix = "", rest } = splitSheet(text);
  const named = findSheet(snapshot, prefix);
  const name = named ? rest : text;
  const [home, other] = named ? [named] : snapshot.sheets.filter((sheet) => find(sheet, name));
  if (other) refuse(`Several sheets have a "${name}". Say which, as in ${quoteSheet(other.name)}!${name}.`);
  return { home, name: (home && find(home, name)?.name) ?? name };
}
