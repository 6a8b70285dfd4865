import { uniqBy } from "es-toolkit";
import { type ChangedValue, changedValues, newErrors } from "../../analysis/changed-values.ts";
import { EXACT, labelNote, valueText } from "../../analysis/reading/notation.ts";
import { isTyped } from "../../analysis/reading/typed.ts";
import { labelOf } from "../../analysis/structure/labels.ts";
import { AreaSet } from "../../analysis/structure/scan.ts";
import { counted, someOf } from "../../base/wording.ts";
import { type Area, areasOverlap, coalesceCells, formatArea, formatCell } from "../../formula/address.ts";
import { contains } from "../../formula/rect.ts";
import { cellsIn, findCell, isFilled } from "../../workbook/cells.ts";
import { type Cell, closeValue, findSheet, isError, type Snapshot } from "../../workbook/snapshot.ts";
import { staleLine } from "./stale.ts";
import type { Written } from "./written.ts";

const MOST_PLACES = 8;
const MOST_CHANGES = 5;
const DIGITS = 9;

/** With more digits where rounding would end in a 5, which a reader who rounds it again would take the wrong way. */
export function resultText({ date1904 }: Snapshot, cell: Cell): string {
  const exact = valueText(cell, { digits: EXACT, date1904 });
  for (let digits = DIGITS; digits < EXACT; digits++) {
    const text = valueText(cell, { digits, date1904 });
    const losesCents = exact.includes(".") && Math.abs(Number(cell.value)) >= 10 ** (digits - 2);
    if (text === exact || !(losesCents || /\.\d*5%?$/.test(text))) return text;
  }
  return exact;
}

/** Only Excel may grow a table by itself. */
function tablesLeftShort(after: Snapshot, areas: readonly Area[]): string[] {
  return after.sheets.flatMap((sheet) =>
    sheet.tables.flatMap(({ name, rect, hasTotals }) => {
      const below = { ...rect, sheet: sheet.name, top: rect.bottom + 1, bottom: rect.bottom + 1 };
      const isWritten = !hasTotals && areas.some((area) => areasOverlap(area, below));
      return isWritten && [...cellsIn(sheet, below)].some(({ cell }) => isFilled(cell))
        ? `The table ${name} still ends at row ${rect.bottom + 1}. To take in the rows under it, redefine the table over them.`
        : [];
    }),
  );
}

/** As in `Model!B4 ("Profit") 40 → 45`. */
export function changeText(snapshot: Snapshot, change: ChangedValue): string {
  const cell = findCell(snapshot, change);
  const [from, to] = [change.before, change.after].map((value) => resultText(snapshot, { style: cell?.style, value }));
  const label = typeof change.after === "string" ? undefined : labelOf(snapshot, change);
  return `${formatCell(change)}${labelNote(label)} ${from} → ${to}`;
}

/** Of many cells, the values of the last in each of the last few places: calculations run down and to the right. */
function movedLine(after: Snapshot, moved: readonly ChangedValue[]): string {
  const opening = `${counted(moved.length, "other cell")} changed value`;
  const valuesOf = (cells: readonly ChangedValue[]) => cells.map((cell) => changeText(after, cell)).join("; ");
  if (moved.length <= MOST_CHANGES) return `${opening}: ${valuesOf(moved)}.`;
  const places = coalesceCells(moved);
  const ends = places
    .slice(-MOST_CHANGES)
    .flatMap(
      (area) => moved.findLast((cell) => cell.sheet === area.sheet && contains(area, cell.row, cell.column)) ?? [],
    );
  return `${opening}: ${someOf(places.map(formatArea), MOST_PLACES)}. Among them: ${valuesOf(ends)}.`;
}

/** Whether formulas that replace typed values give those values, as they should where those were worked examples. */
function overwrittenLine({ aligned, after }: Written, areas: readonly Area[]): string | false {
  const replaced: ChangedValue[] = [];
  for (const area of areas) {
    const sheet = findSheet(after, area.sheet);
    for (const { row, column, cell: now } of sheet ? cellsIn(sheet, area) : []) {
      if (now.formula === undefined || now.value === null || now.uncalculated) continue;
      const address = { sheet: area.sheet, row, column };
      const cell = findCell(aligned, address);
      if (cell && isTyped(cell) && cell.value !== "")
        replaced.push({ ...address, before: cell.value, after: now.value });
    }
  }
  const cells = uniqBy(replaced, formatCell);
  if (cells.length === 0) return false;
  const opening = `Formulas replaced ${counted(cells.length, "typed value")}`;
  const differing = cells.filter((cell) => !closeValue(cell.before, cell.after));
  if (differing.length === 0) return `${opening}, and came out the same.`;
  const examples = differing.slice(0, MOST_CHANGES).map((cell) => changeText(after, cell));
  return `${opening}, and ${differing.length} came out differently${differing.length > MOST_CHANGES ? ", such as" : ":"} ${examples.join("; ")}.`;
}

/** What a batch did beyond its own cells, which are `areas`. */
export function consequences(written: Written, areas: readonly Area[]): string[] {
  const { aligned, after, mismatches } = written;
  const own = new AreaSet(areas);
  const [moved, failed]: [ChangedValue[], ChangedValue[]] = [[], []];
  for (const cell of changedValues(aligned, after)) {
    if (isError(cell.after)) failed.push(cell);
    if (!own.has(cell)) moved.push(cell);
  }
  const errors = newErrors(failed).map(({ area, error }) => `${error} in ${formatArea(area)}`);
  return [
    overwrittenLine(written, areas),
    moved.length > 0 && movedLine(after, moved),
    errors.length > 0 && `NEW ERROR VALUES: ${someOf(errors, MOST_PLACES)}.`,
    ...tablesLeftShort(after, areas),
    mismatches.length > 0 &&
      `WARNING: ${someOf(mismatches, MOST_PLACES)} read back differently from what was sent. Inspect before going on.`,
    staleLine(written, areas),
  ].filter((line) => line !== false);
}
