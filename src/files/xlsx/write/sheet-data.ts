import { formatPosition } from "../../../formula/address.ts";
import type { Cell, Line, Sheet } from "../../../workbook/snapshot.ts";
import { sameStyle } from "../../../workbook/style.ts";
import { element, type XmlElement } from "../xml/element.ts";
import { cellOrBlank, sameInFile, writeCell, writeFormula } from "./cell.ts";
import { arrange, cellsOf, rowsOf } from "./rows.ts";
import type { Saving, SheetChange } from "./saving.ts";

const NO_CELLS = new Map<number, Cell>();

/** The keys whose items were added, removed or changed. */
export function changedKeys<Item>(
  before: ReadonlyMap<number, Item>,
  after: ReadonlyMap<number, Item>,
  same: (a: Item, b: Item) => boolean,
): number[] {
  // Not with `for`: after a sheet's rows, Node 20 would deoptimise this function again for each row's cells.
  const keys: number[] = [];
  if (before === after) return keys;
  after.forEach((item, key) => {
    const old = before.get(key);
    if (old === undefined || (old !== item && !same(old, item))) keys.push(key);
  });
  before.forEach((_, key) => {
    if (!after.has(key)) keys.push(key);
  });
  return keys;
}

export const sameLine = (a: Line, b: Line): boolean =>
  a.size === b.size && a.hidden === b.hidden && a.level === b.level && sameStyle(a.style, b.style);

/** The columns of the changed cells, for each row that has one or whose own settings changed. */
export function changedRows(before: Sheet, sheet: Sheet): Map<number, number[]> {
  const changed = new Map(changedKeys(before.rowLines, sheet.rowLines, sameLine).map((row) => [row, [] as number[]]));
  for (const row of changedKeys(before.rows, sheet.rows, () => false)) {
    const columns = changedKeys(before.rows.get(row) ?? NO_CELLS, sheet.rows.get(row) ?? NO_CELLS, sameInFile);
    if (columns.length > 0) changed.set(row, columns);
  }
  return changed;
}

function writeRowLine(target: XmlElement, before: Line = {}, line: Line = {}, { styles }: Saving): void {
  if (line.size !== before.size) target.set({ ht: line.size, customHeight: line.size !== undefined || undefined });
  if (line.hidden !== before.hidden) target.set({ hidden: line.hidden });
  if (line.level !== before.level) target.set({ outlineLevel: line.level });
  if (sameStyle(line.style, before.style)) return;
  target.set({ s: line.style && styles.derive(target.number("s") ?? 0, line.style), customFormat: line.style && true });
}

/** The other cells of a shared formula have no text of their own, so each needs it once their master has changed. */
function unshare(rows: Map<number, XmlElement>, orphaned: ReadonlySet<string>, change: SheetChange): void {
  for (const [row, target] of rows) {
    if (!target.toXml().includes("shared")) continue;
    for (const [column, written] of cellsOf(target, row)) {
      const formula = written.child("f");
      if (formula?.get("t") !== "shared" || !orphaned.has(formula.get("si") ?? "")) continue;
      writeFormula(written, { row, column, cell: cellOrBlank(change.sheet, row, column) }, change);
    }
    target.compact();
  }
}

/** `columnStyle` gives the style number of a column, which a new cell starts from unless its row has one. */
export function writeSheetData(
  sheetData: XmlElement,
  changed: ReadonlyMap<number, readonly number[]>,
  columnStyle: (column: number) => number | undefined,
  change: SheetChange,
): void {
  const { before, sheet, saving } = change;
  const rows = rowsOf(sheetData);
  const rowCount = rows.size;
  const orphaned = new Set<string>();
  for (const [row, columns] of changed) {
    const target = rows.get(row) ?? sheetData.add(element("row", { r: row + 1 }));
    rows.set(row, target);
    writeRowLine(target, before.rowLines.get(row), sheet.rowLines.get(row), saving);
    const cells = cellsOf(target, row);
    const cellCount = cells.size;
    for (const column of columns) {
      const s = target.flag("customFormat") ? target.number("s") : columnStyle(column);
      const written = cells.get(column) ?? element("c", { r: formatPosition({ row, column }), s });
      cells.set(column, written);
      const formula = written.child("f");
      writeCell(written, { row, column }, change);
      const masterChanged = formula?.get("t") === "shared" && formula !== written.child("f") && formula.text !== "";
      if (masterChanged) orphaned.add(formula.get("si") ?? "");
    }
    if (cells.size > cellCount)
      arrange(target.set({ spans: undefined }), cells, (column) => formatPosition({ row, column }));
    target.compact();
  }
  if (orphaned.size > 0) unshare(rows, orphaned, change);
  if (rows.size > rowCount) arrange(sheetData, rows, (row) => String(row + 1));
}
