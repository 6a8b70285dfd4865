import type { CellAddress } from "../../formula/address.ts";
import { says } from "../lexicon/lexicon.ts";
import { isDate, isYear } from "./headings.ts";
import { ACROSS } from "./lines.ts";
import type { Scan } from "./scan.ts";
import { linkAt } from "./sums.ts";

/** A date, one of a row of years or counted periods, or a link to one. */
export function isHeading(scan: Scan, cell: CellAddress): boolean {
  if (isPeriod(scan, cell)) return true;
  const source = Number.isInteger(scan.number(cell)) ? linkAt(scan, cell)?.cell : undefined;
  return source !== undefined && isPeriod(scan, source);
}

function isPeriod(scan: Scan, cell: CellAddress): boolean {
  const number = scan.number(cell);
  if (number === undefined) return false;
  if (isDate(scan.cell(cell))) return true;
  if (!Number.isInteger(number)) return false;
  if (says("periodFormat", scan.cell(cell)?.style?.numberFormat ?? "")) return true;
  const counts = (by: number) => [by, -by].some((step) => scan.number(ACROSS.step(cell, by)) === number + step);
  if (isYear(number)) return [-2, -1, 1, 2].some(counts) || says("periods", scan.rowLabel(cell));
  const isCounted = counts(1) ? counts(-1) || counts(2) : counts(-1) && counts(-2);
  return isCounted && says("periods", scan.rowLabel(cell));
}

export const isPercentage = (scan: Scan, cell: CellAddress): boolean =>
  scan.cell(cell)?.style?.numberFormat?.includes("%") === true;

/** A number that could be added to others. */
export const isAmount = (scan: Scan, cell: CellAddress): boolean =>
  scan.number(cell) !== undefined && !isHeading(scan, cell);

/** An amount of the same kind as `item`: a percentage is not added to money. */
export const isLike = (scan: Scan, cell: CellAddress, item: CellAddress): boolean =>
  isAmount(scan, cell) && isPercentage(scan, cell) === isPercentage(scan, item);

/** Under a heading such as `FY24A`. Reported figures are typed by right, so what is found in them is a note. */
export const isActual = (scan: Scan, cell: CellAddress): boolean => says("actual", scan.columnLabel(cell));
