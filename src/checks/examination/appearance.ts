import { isAmount, isPercentage } from "../../analysis/structure/items.ts";
import { ACROSS, DOWN } from "../../analysis/structure/lines.ts";
import { columnWidth, displayedWidth, fittingWidth, isTooWide } from "../../analysis/text-width.ts";
import { groupBy } from "../../base/lists.ts";
import { type Area, type CellAddress, coalesceCells, columnName } from "../../formula/address.ts";
import { covers, rectAt } from "../../formula/rect.ts";
import { cellsIn, isFilled } from "../../workbook/cells.ts";
import { findSheet, type Snapshot } from "../../workbook/snapshot.ts";
import type { Fact } from "../examiner.ts";
import { fact, type Report, type Subject } from "./subject.ts";
import { ASIDE, periodShape } from "./vocabulary.ts";

const TOTAL = /^(?:grand |sub-?)?total\b|\btotal:?$/i;
const NOT_ADDITIVE = /%|\b(?:price|rate|per|each|unit cost|id|no|code|year|age|margin|ratio|growth|average)\b/i;
/** Widths are estimated from font metrics, so a near miss is only a suspicion. */
const CLEARLY_WIDER = 1.15;

/** A column of amounts ends just above the cell. */
function endsList({ scan }: Subject, cell: CellAddress): boolean {
  const items = [DOWN.step(cell, -1), DOWN.step(cell, -2)];
  return items.every((item) => isAmount(scan, item) && !isPercentage(scan, item));
}

/** The cells to the right of a label, up to the next table's own labels. */
function cellsAfter({ scan }: Subject, section: Area, label: CellAddress): CellAddress[] {
  const line = Array.from({ length: section.right - label.column }, (_, by) => ACROSS.step(label, by + 1));
  const start = line.findIndex((cell) => scan.number(DOWN.step(cell, -1)) !== undefined);
  const end = line.findIndex(
    (cell, index) => index > start && typeof scan.cell(DOWN.step(cell, -1))?.value === "string",
  );
  return end < 0 ? line : line.slice(0, end);
}

function blankTotal(subject: Subject, section: Area, label: CellAddress): Fact[] {
  const { scan, written } = subject;
  const line = cellsAfter(subject, section, label);
  const blanks = line.filter(
    (cell) => !isFilled(scan.cell(cell)) && endsList(subject, cell) && !NOT_ADDITIVE.test(scan.columnLabel(cell)),
  );
  const [first] = blanks;
  if (!first) return [];
  const totals = line.filter((cell) => isFilled(scan.cell(cell)));
  const period = (cell: CellAddress) => periodShape(scan.columnLabel(cell));
  const isGap = blanks.some(
    (blank) => period(blank).includes("#") && totals.some((total) => period(total) === period(blank)),
  );
  const isEmptyRow = totals.length === 0 && !isAmount(scan, DOWN.step(first, 1));
  const isNewColumn = (cell: CellAddress) => !isFilled(subject.earlierCell(DOWN.step(cell, -1)));
  const isOwn = written.has(label) || blanks.some((cell) => written.has(cell) || isNewColumn(cell));
  const message = `${subject.name(first)} is blank, under figures that it should add up.`;
  return [fact("blank-total", isEmptyRow || isGap ? "judgment" : "suspicion", coalesceCells(blanks), message, !isOwn)];
}

function blankTotals(subject: Subject): Fact[] {
  return subject.sections.areas.flatMap((section) =>
    [...subject.scan.cellsIn(section)].flatMap(({ row, column, cell: { value } }) =>
      typeof value === "string" && TOTAL.test(value.trim()) && !ASIDE.test(value)
        ? blankTotal(subject, section, { sheet: section.sheet, row, column })
        : [],
    ),
  );
}

/** Undefined where the host has not read the widths. */
function showsHashes(snapshot: Snapshot, cell: CellAddress | undefined): boolean | undefined {
  const sheet = cell && findSheet(snapshot, cell.sheet);
  if (!cell || !sheet) return false;
  if (sheet.formatsRead && !sheet.formatsRead.some((rect) => covers(rect, rectAt(cell)))) return undefined;
  return isTooWide(snapshot, sheet, cell.row, cell.column);
}

function wideNumbers(subject: Subject): Fact[] {
  const { snapshot } = subject.copy;
  return snapshot.sheets.flatMap((sheet) => {
    const areas = subject.affected.areas.filter((area) => area.sheet === sheet.name);
    const wide = areas
      .flatMap((area) => [...cellsIn(sheet, area)])
      .filter(
        ({ row, column, cell }) =>
          typeof cell.value === "number" &&
          cell.style?.numberFormat &&
          showsHashes(snapshot, { sheet: sheet.name, row, column }),
      )
      .map(({ row, column, cell }) => {
        const address = { sheet: sheet.name, row, column };
        const was = subject.written.has(address)
          ? false
          : showsHashes(subject.earlier.snapshot, subject.origin(address));
        const isClear = was === false && displayedWidth(snapshot, cell) > CLEARLY_WIDER * columnWidth(sheet, column);
        return { ...address, state: was ? "inherited" : isClear && subject.sections.has(address) ? "clear" : "likely" };
      });
    return [...groupBy(wide, ({ state }) => state)].map(([state, cells]) => {
      const [{ column }] = cells;
      const need = `Column ${columnName(column)} needs about ${fittingWidth(snapshot, sheet, column)} points.`;
      const message = `These numbers are too wide for their columns, and show as ####. ${need}`;
      return fact(
        "too-wide",
        state === "clear" ? "judgment" : "suspicion",
        coalesceCells(cells),
        message,
        state === "inherited",
      );
    });
  });
}

export const appearanceFacts = (subject: Subject): Report => ({
  facts: [...blankTotals(subject), ...wideNumbers(subject)],
  checked: ["Blank totals, and numbers too wide for their columns."],
});
