import type { CellAddress } from "../../formula/address.ts";
import { isDate, isYear } from "../headings.ts";
import { ACROSS } from "./lines.ts";
import type { Scan } from "./scan.ts";

const STEP_REACH = 2;

/** A date, or one of a row of years or counted periods. */
export function isHeading(scan: Scan, cell: CellAddress): boolean {
  const number = scan.number(cell);
  if (number === undefined) return false;
  if (isDate(scan.cell(cell))) return true;
  const steps = (by: number) => scan.number(ACROSS.step(cell, by)) === number + by;
  if (!isYear(number))
    return (
      Number.isInteger(number) &&
      [
        [-2, -1],
        [-1, 1],
        [1, 2],
      ].some((pair) => pair.every(steps)) &&
      !scan.rowLabel(cell).replace(/\b(?:year|period|month|quarter|week|no|number)s?\b|\W/gi, "")
    );
  for (let by = -STEP_REACH; by <= STEP_REACH; by++) {
    const other = scan.number(ACROSS.step(cell, by));
    if (by !== 0 && isYear(other) && Math.abs(other - number) <= 1) return true;
  }
  return scan.rowLabel(cell) === "";
}

export const isPercentage = (scan: Scan, cell: CellAddress): boolean =>
  scan.cell(cell)?.style?.numberFormat?.includes("%") === true;

/** A number that could be added to others. */
export const isAmount = (scan: Scan, cell: CellAddress): boolean =>
  scan.number(cell) !== undefined && !isHeading(scan, cell);

/** Reported figures are typed by right, even where they happen to obey the forecast's formula. */
export const isActual = (scan: Scan, cell: CellAddress): boolean =>
  /\d\s?A\b/.test(scan.columnLabel(cell)) ||
  /\b(?:actuals?|historic(?:al)?)\b.*\d|\d.*\b(?:actuals?|historic(?:al)?)\b/i.test(scan.columnLabel(cell));
