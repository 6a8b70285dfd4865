import { isAmount, isPercentage } from "../../analysis/audit/items.ts";
import { ACROSS, DOWN } from "../../analysis/audit/lines.ts";
import { groupBy } from "../../analysis/grouping.ts";
import { columnWidth, displayedWidth, fittingWidth, isTooWide } from "../../analysis/text-width.ts";
import { type Area, type CellAddress, coalesceCells, columnName } from "../../formula/address.ts";
import { covers, rectAt } from "../../formula/rect.ts";
import { cellsIn, isFilled } from "../../workbook/cells.ts";
import { findSheet, type Snapshot } from "../../workbook/snapshot.ts";
import type { Fact } from "../examiner.ts";
import { fact, type Report, type Subject } from "./subject.ts";

const TOTAL = /^(?:grand |sub-?)?total\b|\btotal:?$/i;
const NOT_ADDITIVE = /%|\b(?:price|rate|per|each|unit cost|id|no|code|year|age|margin|ratio|growth|average)\b/i;
/** Widths are estimated from font metrics, so a near miss is only a suspicion. */
const CLEARLY_WIDER = 1.15;

/** A column of amounts ends just above the cell. */
function endsList({ scan }: Subject, cell: CellAddress): boolean {
  const items = [DOWN.step(cell, -1), DOWN.step(cell, -2)];
  return items.every((item) => isAmount(scan, item) && !isPercentage(scan, item));
}

function blankTotal(subject: Subject, section: Area, label: CellAddress): Fact[] {
  const { scan } = subject;
  const line = Array.from({ length: section.right - label.column }, (_, by) => ACROSS.step(label, by + 1));
  const end = line.findIndex(
    (cell) => typeof scan.cell(DOWN.step(cell, -1))?.value === "string" && cell.column > label.column + 2,
  );
  const own = end < 0 ? line : line.slice(0, end);
  const blanks = own.filter(
    (cell) => !isFilled(scan.cell(cell)) && endsList(subject, cell) && !NOT_ADDITIVE.test(scan.columnLabel(cell)),
  );
  const totals = own.filter((cell) => scan.number(cell) !== undefined);
  const isHeading =
    totals.length === 0 &&
    blanks.some((cell) => isAmount(scan, DOWN.step(cell, 1))) &&
    label.column === section.left &&
    !scan.rowLabel(DOWN.step(line[0] ?? label, -1));
  if (blanks.length === 0 || isHeading) return [];
  const period = (cell: CellAddress) =>
    scan.columnLabel(cell).replace(/\d+|\b(?:jan|feb|ma[ry]|apr|ju[nl]|aug|sep|oct|nov|dec)[a-z]*/gi, "#");
  const isGap = blanks.some(
    (blank) => period(blank).includes("#") && totals.some((total) => period(total) === period(blank)),
  );
  const isOwn = blanks.some(
    (cell) =>
      [label, cell, DOWN.step(cell, -1), ...totals].some((each) => subject.written.has(each)) &&
      (subject.written.has(label) || subject.written.has(cell) || !isFilled(subject.earlierCell(DOWN.step(cell, -1)))),
  );
  const message = `${subject.name(blanks[0] ?? label)} is blank, under figures that it should add up.`;
  return [
    fact(
      "blank-total",
      totals.length === 0 || isGap ? "judgment" : "suspicion",
      coalesceCells(blanks),
      message,
      !isOwn,
    ),
  ];
}

function blankTotals(subject: Subject): Fact[] {
  return subject.sections.areas.flatMap((section) =>
    [...subject.scan.cellsIn(section)].flatMap(({ row, column, cell: { value } }) =>
      typeof value === "string" && TOTAL.test(value.trim())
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
