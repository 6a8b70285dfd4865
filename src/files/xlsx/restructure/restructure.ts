import { removeSheetIn, renameSheetIn, shiftFormula } from "../../../formula/follow.ts";
import type { Snapshot } from "../../../workbook/snapshot.ts";
import { type Book, tabsOf } from "../package/book.ts";
import type { ShiftLog } from "../shift-log.ts";
import { renamePivotCharts } from "../write/pivots.ts";
import { removeTab } from "../write/tabs.ts";
import { encodeText } from "../xml/escape.ts";
import { type Follow, followFormulas } from "./formulas.ts";
import { shiftWorksheet } from "./worksheet.ts";

/** Sheets may have swapped names, so each passes through one that is too long for a real sheet to have. */
function renaming(names: ReadonlyMap<string, string>): Follow[] {
  const passing = (index: number) => `${"_".repeat(32)}${index}_`;
  return [
    ...[...names.keys()].map(
      (old, index): Follow =>
        (formula) =>
          renameSheetIn(formula, old, passing(index)),
    ),
    ...[...names.values()].map(
      (name, index): Follow =>
        (formula) =>
          renameSheetIn(formula, passing(index), name),
    ),
  ];
}

/**
 * Inserts and deletes lines, and removes and renames sheets, in the file itself, so that what a Snapshot does not model
 * follows too. Returns whether there was anything to do: if so, the file no longer reads as `saved`.
 */
export function restructure(book: Book, saved: Snapshot, now: Snapshot, log: ShiftLog): boolean {
  const nameNow = new Map(now.sheets.map(({ id, name }) => [id, name]));
  const [order, kept] = [saved.sheets.map(({ name }) => name), saved.sheets.filter(({ id }) => nameNow.has(id))];
  const removed = saved.sheets.filter(({ id }) => !nameNow.has(id)).map(({ name }) => name);
  const shifts = kept.flatMap(({ id, name }) => (log.get(id) ?? []).map((shift) => ({ id, name, shift })));
  const names = new Map(
    kept.map(({ id, name }) => [name, nameNow.get(id) ?? name] as const).filter(([old, name]) => old !== name),
  );
  const steps = [
    ...shifts.map(
      ({ name, shift }): Follow =>
        (formula, home) =>
          shiftFormula(formula, home, name, shift),
    ),
    ...removed.map(
      (name): Follow =>
        (formula) =>
          removeSheetIn(formula, name, order),
    ),
    ...renaming(names),
  ];
  if (steps.length === 0) return false;
  for (const name of removed) removeTab(book, name);
  followFormulas(book, (formula, home) => steps.reduce((followed, step) => step(followed, home), formula));
  // The id of a sheet that was read from a file is the path of its part.
  for (const { id, shift } of shifts) shiftWorksheet(book.parts, id, shift);
  for (const { name, entry } of tabsOf(book))
    if (names.has(name)) entry.set({ name: encodeText(names.get(name) ?? name) });
  if (names.size > 0) renamePivotCharts(book, names);
  return true;
}
