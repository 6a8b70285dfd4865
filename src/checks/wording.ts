import { shortQuote } from "../analysis/reading/notation.ts";
import type { Scan } from "../analysis/structure/scan.ts";
import { someOf } from "../base/wording.ts";
import { type Area, type CellAddress, formatArea, formatCell, formatRect } from "../formula/address.ts";

/** An address as a formula in `home` would spell it. */
export const place = (area: Area, home: CellAddress): string =>
  area.sheet === home.sheet ? formatRect(area) : formatArea(area);

const FRACTION = new Intl.NumberFormat("en-US", { maximumSignificantDigits: 4 });
const AMOUNT = new Intl.NumberFormat("en-US", { maximumFractionDigits: 2 });

export const figure = (number: number): string => (Math.abs(number) < 1 ? FRACTION : AMOUNT).format(number);

const LONGEST_QUOTE = 60;

export const quote = (text: string): string =>
  JSON.stringify(text.length > LONGEST_QUOTE ? `${text.slice(0, LONGEST_QUOTE)}…` : text);

const MOST_LISTED = 5;

export const listed = (items: readonly string[]): string => someOf(items, MOST_LISTED);

export const LONGEST_LABEL = 60;

/** As in `"Tax rate" (Inputs!B7)`. */
export function named(scan: Scan, cell: CellAddress): string {
  const label = scan.rowLabel(cell) || scan.columnLabel(cell);
  return label ? `${shortQuote(label, LONGEST_LABEL)} (${formatCell(cell)})` : formatCell(cell);
}
