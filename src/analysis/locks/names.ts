import { uniq } from "es-toolkit";
import type { Area } from "../../formula/address.ts";
import { mapTableReferences } from "../../formula/follow-tables.ts";
import { cellsIn } from "../../workbook/cells.ts";
import { findName } from "../../workbook/edits/workbook.ts";
import { modelNames } from "../../workbook/parts/anchors.ts";
import { requireSheet } from "../../workbook/resolve.ts";
import type { Snapshot } from "../../workbook/snapshot.ts";

export const formulasIn = (snapshot: Snapshot, area: Area): string[] =>
  [...cellsIn(requireSheet(snapshot, area.sheet), area)].flatMap(({ cell }) => cell.formula ?? []);

/** A name is written in formulas just as a whole table is. */
const mentions = (formula: string, name: string) => mapTableReferences(formula, name, false, () => "") !== formula;

/** What a name stands for on a sheet: the sheet's own, or else the workbook's. */
export const meaningOf = (snapshot: Snapshot, name: string, sheet: string): string | undefined =>
  (findName(snapshot, { name, sheet }) ?? findName(snapshot, { name }))?.formula;

/** Those of the names that the area's formulas use, directly or through other names. */
export function namesUsedIn(snapshot: Snapshot, area: Area, names: readonly string[]): string[] {
  if (names.length === 0) return [];
  const formulas = formulasIn(snapshot, area);
  return names.filter((name) => {
    const ways = new Set([name]);
    for (const way of ways)
      for (const other of modelNames(snapshot.names)) if (mentions(other.formula, way)) ways.add(other.name);
    return [...ways].some((way) => formulas.some((formula) => mentions(formula, way)));
  });
}

/** The names that mean something else on a sheet, as `differs` judges it. The sheet may have been renamed. */
export function changedNames(
  [from, fromSheet]: readonly [Snapshot, string],
  [to, toSheet]: readonly [Snapshot, string],
  differs: (was: string | undefined, is: string | undefined) => boolean,
): string[] {
  const [old, all] = [new Set(from.names), new Set(to.names)];
  const unshared = [...from.names.filter((one) => !all.has(one)), ...to.names.filter((one) => !old.has(one))];
  return uniq(modelNames(unshared).map(({ name }) => name)).filter((name) =>
    differs(meaningOf(from, name, fromSheet), meaningOf(to, name, toSheet)),
  );
}
