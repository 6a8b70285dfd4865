import type { Scan } from "../analysis/structure/scan.ts";
import { type Area, type CellAddress, formatArea, formatRect } from "../formula/address.ts";
import { fromPattern, toPattern } from "../formula/pattern.ts";
import type { Content } from "../workbook/edit.ts";
import type { Severity } from "./finding.ts";

/** What belongs in one of a fault's cells. Undefined leaves the cell as it is. */
export type Mend = (cell: CellAddress) => Content | undefined;

/** What a rule reports. The report adds the label, the id and the dependents. */
export interface Fault {
  readonly severity: Severity;
  readonly areas: readonly Area[];
  readonly message: string;
  readonly mend?: Mend;
}

export interface Rule {
  readonly name: string;
  /** @param isReported whether an earlier rule has found an error or a warning in the cell */
  find(scan: Scan, isReported: (cell: CellAddress) => boolean): Iterable<Fault>;
}

export const filledWith =
  (pattern: string): Mend =>
  (cell) => ({ formula: fromPattern(pattern, cell) });

/** Fills the formula that belongs in `first` over the other cells. */
export const filledFrom = (formula: string, first: CellAddress): Mend => filledWith(toPattern(formula, first));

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

export function listed(items: readonly string[]): string {
  const others = items.length - MOST_LISTED;
  return items.slice(0, MOST_LISTED).join(", ") + (others > 0 ? ` and ${others} more` : "");
}
