import { chunk } from "es-toolkit";
import { groupBy, splitWhere } from "../../base/lists.ts";
import { LAST_COLUMN, type Position } from "../../formula/rect.ts";
import { cellAt, cellsIn, isFilled, type PlacedCell } from "../../workbook/cells.ts";
import type { Cell, Sheet } from "../../workbook/snapshot.ts";
import { invisibleFormat, isHiddenLine } from "../invisible.ts";
import { isDate } from "../structure/headings.ts";
import { rowLabel } from "../structure/labels.ts";
import { type Fragment, fragmentOver } from "./lines.ts";
import { EXACT, remark, valueText } from "./notation.ts";
import { breaksRun, isCalculated } from "./runs.ts";

/**
 * A longer list starts again with a new address, so that nobody has to count far to find a value's cell. A year's months
 * with their label and total stay together.
 */
export const LONGEST_LIST = 12;
const LONGEST_MIXED_LIST = 4;
const SHORTEST_FOLD = 4;
const LONGEST_LABEL = 40;

export const isTyped = (cell: Cell): boolean => cell.value !== null && !isCalculated(cell);

/** A hidden sheet is marked once in the title, and hidden figures by the list of hidden rows and columns. */
function invisibleRemark(sheet: Sheet, { row, column, cell }: PlacedCell): string {
  const reason = invisibleFormat(cell);
  if (reason) return remark(`invisible: ${reason}`);
  if (typeof cell.value !== "string") return "";
  if (isHiddenLine(sheet.columnLines.get(column))) return remark("hidden column");
  if (!isHiddenLine(sheet.rowLines.get(row))) return "";
  // The labels of a collapsed section are marked where it starts, and by the title of every page.
  const isLabel = cell.value.length <= LONGEST_LABEL;
  const isInSection = [1, 2].every((up) => isHiddenLine(sheet.rowLines.get(row - up)));
  return isLabel && isInSection ? "" : remark("hidden row");
}

/** A typed cell's value in full, and why it may not be seen. */
export const exactText = (sheet: Sheet, placed: PlacedCell, date1904: boolean): string =>
  valueText(placed.cell, { digits: EXACT, date1904 }) + invisibleRemark(sheet, placed);

/** Says exactly what the cells hold in a few words, if they are all equal or count in even steps. */
export function regularValues(cells: readonly PlacedCell[], date1904: boolean): string | undefined {
  const [first, second, last] = [cells[0]?.cell, cells[1]?.cell, cells.at(-1)?.cell];
  if (!first || !second || !last) return undefined;
  const show = (cell: Cell) => valueText(cell, { digits: EXACT, date1904 });
  if (cells.some(({ cell }) => isDate(cell) !== isDate(first))) return undefined;
  if (cells.every(({ cell }) => cell.value === first.value)) return `all ${show(first)}`;
  const start = first.value;
  if (cells.length <= SHORTEST_FOLD || typeof start !== "number" || typeof second.value !== "number") return undefined;
  const step = second.value - start;
  if (!Number.isInteger(step) || cells.some(({ cell }, index) => cell.value !== start + index * step)) return undefined;
  return `${show(first)} to ${show(last)} by ${step}${isDate(first) ? " days" : ""}`;
}

/** Stretches of one repeated value stand alone, and what lies between them stays together. */
function splitAtRepeats(cells: readonly PlacedCell[]): PlacedCell[][] {
  const equals = splitWhere(cells, (before, next) => before.cell.value !== next.cell.value);
  const parted = splitWhere(equals, (before, next) => Math.max(before.length, next.length) >= SHORTEST_FOLD);
  return parted.map((group) => group.flat());
}

interface Marked extends PlacedCell {
  readonly remarks: string;
}

const follows = (before: Position, next: Position) => next.row + next.column === before.row + before.column + 1;

/** Words part from figures, unless the stretch is short enough to take in at a glance. */
function splitByType(stretch: Marked[]): Marked[][] {
  if (stretch.length > 2 && stretch.length <= LONGEST_MIXED_LIST) return [stretch];
  return splitWhere(stretch, (before, next) => typeof next.cell.value !== typeof before.cell.value);
}

/** Every one of the typed cells of a row or of a column, exactly. */
export function typedFragments(sheet: Sheet, cells: readonly PlacedCell[], date1904: boolean): Fragment[] {
  const show = (placed: PlacedCell) => valueText(placed.cell, { digits: EXACT, date1904 });
  const marked = cells.map((placed) => {
    const breaks = breaksRun(sheet, placed) ? "breaks run" : undefined;
    const { row, column, cell } = placed;
    return { row, column, cell, remarks: invisibleRemark(sheet, placed) + remark(breaks) };
  });
  const stretches = splitWhere(marked, (before, next) => !follows(before, next) || next.remarks !== before.remarks);
  return stretches.flatMap(splitByType).flatMap((stretch) =>
    splitAtRepeats(stretch).flatMap((group) => {
      const remarks = stretch[0]?.remarks ?? "";
      const regular = regularValues(group, date1904);
      if (regular) return [fragmentOver(group, ` ${regular}${remarks}`)];
      return chunk(group, group.length > LONGEST_LIST + 2 ? LONGEST_LIST : group.length).map((list) =>
        fragmentOver(list, ` ${list.map(show).join(" ")}${remarks}`),
      );
    }),
  );
}

/** Figures down a column that read better as one list, since no label names them and they name no other. */
function columnLists(sheet: Sheet, cells: readonly PlacedCell[]): PlacedCell[][] {
  const standsAlone = ({ row, column, cell }: PlacedCell) =>
    typeof cell.value === "number" &&
    rowLabel(sheet, row, column) === undefined &&
    ![-1, 1, 2].some((across) => isTyped(cellAt(sheet, row, column + across) ?? { value: null }));
  return [...groupBy(cells.filter(standsAlone), ({ column }) => column).values()]
    .flatMap((column) => splitWhere(column, (before, next) => !follows(before, next)))
    .filter((list) => list.length > SHORTEST_FOLD);
}

/** Long stretches of words down a column, with nothing to their right for them to name. */
function wordLists(sheet: Sheet, cells: readonly PlacedCell[]): PlacedCell[][] {
  const namesNothing = ({ row, column, cell }: PlacedCell) =>
    typeof cell.value === "string" &&
    !isTyped(cellAt(sheet, row, column - 1) ?? { value: null }) &&
    ![...cellsIn(sheet, { top: row, bottom: row, left: column + 1, right: LAST_COLUMN })].some((placed) =>
      isFilled(placed.cell),
    );
  return [...groupBy(cells.filter(namesNothing), ({ column }) => column).values()]
    .flatMap((column) => splitWhere(column, (before, next) => !follows(before, next)))
    .filter((list) => list.length > LONGEST_LIST);
}

/** Typed cells in reading order, laid out row by row but for the lists that run down a column. */
export function layOutTyped(sheet: Sheet, cells: readonly PlacedCell[], date1904: boolean): Fragment[] {
  const lists = [...columnLists(sheet, cells), ...wordLists(sheet, cells)];
  const listed = new Set(lists.flat());
  const unlisted = cells.filter((placed) => !listed.has(placed));
  const rows = splitWhere(unlisted, (before, next) => before.row !== next.row);
  return lists.concat(rows).flatMap((line) => typedFragments(sheet, line, date1904));
}
