import { formatPosition, parseRect } from "../../../formula/address.ts";
import { lastLine, type Shift, shiftIndex, shiftRect } from "../../../formula/shift.ts";
import { storedRange } from "../addresses.ts";
import type { LoggedShift } from "../shift-log.ts";
import { columnRuns, writeRuns } from "../write/columns.ts";
import { arrange, cellsOf, rowsOf } from "../write/rows.ts";
import { element, type XmlElement } from "../xml/element.ts";

/** Inserted lines are never hidden, nor the end of a folded group. */
const SHOWN = { hidden: undefined, collapsed: undefined };

/** The items at their new indexes, and in each inserted line what `inherit` makes of the one before. */
function shifted<Item>(items: Iterable<[number, Item]>, shift: LoggedShift, inherit: (item: Item) => Item | undefined) {
  const moved = new Map<number, Item>();
  const end = shift.restores ? shift.at : Math.min(shift.at + shift.count, lastLine(shift.axis) + 1);
  for (const [index, item] of items) {
    const to = shiftIndex(index, shift);
    if (to !== undefined) moved.set(to, item);
    for (let added = shift.at; index === shift.at - 1 && added < end; added++) {
      const copy = inherit(item);
      if (copy) moved.set(added, copy);
    }
  }
  return moved;
}

const formatOf = (cell: XmlElement): XmlElement => element("c", { r: cell.get("r"), s: cell.get("s") });

/** Moves the ranges of shared, array and data table formulas, and returns the ids of the shared ones. */
function shiftBlocks(cells: Iterable<XmlElement>, shift: Shift): (string | undefined)[] {
  return [...cells].flatMap((cell) => {
    const formula = cell.toXml().includes("ref=") ? cell.child("f") : undefined;
    const rect = parseRect(formula?.get("ref") ?? "");
    const moved = rect && shiftRect(rect, shift);
    return moved ? formula?.set({ ref: storedRange(moved) }).get("si") : [];
  });
}

/** Cells whose master has been deleted are left without a formula, and get their own when the cells are compared. */
function dropOrphans(rows: Iterable<XmlElement>, masters: ReadonlySet<string | undefined>): void {
  for (const row of rows) {
    const ids = [...row.toXml().matchAll(/\ssi=["'](\d+)/g)].map(([, id]) => id);
    if (ids.every((id) => masters.has(id))) continue;
    for (const cell of row.children("c")) {
      const formula = cell.child("f");
      if (formula?.get("t") === "shared" && !masters.has(formula.get("si"))) cell.remove(formula);
    }
    row.compact();
  }
}

function shiftRows(sheetData: XmlElement, shift: LoggedShift): void {
  const inherit = (row: XmlElement) => row.clone().set(SHOWN).setContent(row.children("c").map(formatOf));
  const rows = shift.axis === "rows" ? shifted(rowsOf(sheetData), shift, inherit) : rowsOf(sheetData);
  const masters = new Set<string | undefined>();
  for (const [row, target] of rows) {
    const staysPut = shift.axis === "rows" && row < shift.at;
    if (staysPut && !target.toXml().includes("ref=")) continue;
    const cells = shift.axis === "rows" ? cellsOf(target, row) : shifted(cellsOf(target, row), shift, formatOf);
    for (const id of shiftBlocks(cells.values(), shift)) masters.add(id);
    arrange(target, cells, (column) => formatPosition({ row, column }));
    if (shift.axis === "columns") target.set({ spans: undefined });
    target.compact();
  }
  if (shift.count < 0) dropOrphans(rows.values(), masters);
  arrange(sheetData, rows, (row) => String(row + 1));
}

function shiftColumns(worksheet: XmlElement, shift: LoggedShift): void {
  const runs = columnRuns(worksheet);
  const isShown = (run: XmlElement) => !run.flag("hidden") && !run.flag("collapsed");
  const moved = shifted(runs.entries(), shift, (run) => (run && !isShown(run) ? run.clone().set(SHOWN) : run));
  writeRuns(
    worksheet,
    runs.map((_, column) => moved.get(column)),
  );
}

/** Moves a worksheet's cells, rows and columns. New lines take their formats from the line before, by number. */
export function shiftCells(worksheet: XmlElement, shift: LoggedShift): void {
  const sheetData = worksheet.child("sheetData");
  if (sheetData) shiftRows(sheetData, shift);
  if (shift.axis === "columns") shiftColumns(worksheet, shift);
}
