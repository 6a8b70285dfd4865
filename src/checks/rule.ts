import { shortQuote } from "../analysis/reading/notation.ts";
import type { Fill, Scan } from "../analysis/structure/scan.ts";
import type { JobOptions } from "../base/job.ts";
import { someOf } from "../base/wording.ts";
import type { Copy } from "../calc/what-if/copy.ts";
import { type Area, type CellAddress, formatArea, formatCell, formatRect } from "../formula/address.ts";
import { fromPattern, toPattern } from "../formula/pattern.ts";
import type { Content } from "../workbook/edit.ts";
import type { ChangeSet } from "./change-set.ts";
import type { Severity } from "./finding.ts";
import type { StaleResults } from "./recalculation.ts";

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

/** What belongs in one of a fault's cells. Undefined leaves the cell as it is. */
export type Fix = (cell: CellAddress) => Content | undefined;

/** What a rule reports. It becomes a `Finding` once it has a rule, a label and an id. */
export interface Fault {
  readonly severity: Severity;
  /** Its severity when the change under verification made it, if that differs. */
  readonly ifNew?: Severity;
  readonly areas: readonly Area[];
  readonly message: string;
  readonly fix?: Fix;
  /** Only worth telling of a change that made it, and then only if no new error upstream explains it. */
  readonly onlyIfNew?: true;
  /** Its cells may have other findings too: it neither claims them nor gives way. */
  readonly sharesCells?: true;
  /** Recognises it before and after a change, where its cells cannot. */
  readonly key?: string;
  /** What a dismissal knows it by, in place of its label and formula. */
  readonly id?: string;
  /** Only from a rule that needs a change, which cannot run on the workbook before. */
  readonly inherited?: boolean;
}

/** What was checked and what was left out, a sentence each. */
export interface Log {
  readonly checked: string[];
  readonly notChecked: string[];
}

export interface Context extends JobOptions {
  /** Whether an earlier rule has found an error or a warning in the cell. */
  isReported(cell: CellAddress): boolean;
  readonly log: Log;
  /** In verification. A rule may hold what was just written to a stricter standard. */
  readonly change?: ChangeSet;
  /** In the audit, and not when verification looks at the workbook before a change. */
  readonly isAudit?: true;
}

export interface CalculationContext extends Context {
  readonly copy: Copy;
  /** The saved results that recalculating does not give. Empty where the host has just calculated. */
  readonly stale: StaleResults;
}

export interface ChangeContext extends CalculationContext {
  readonly change: ChangeSet;
}

interface RuleWith<Name, Needs, Given> {
  readonly name: Name;
  readonly needs: Needs;
  /** A change can cause this fault in cells that it did not write. Otherwise such a fault is only a note. */
  readonly isIndirect?: true;
  find(scan: Scan, context: Given): Iterable<Fault>;
}

export type Rule<Name extends string = string> =
  | RuleWith<Name, "values", Context>
  | RuleWith<Name, "calculation", CalculationContext>
  | (RuleWith<Name, "change", ChangeContext> & {
      /** What it can show of a whole workbook. Not knowing what was meant to be finished, this asks for more evidence. */
      audit?(scan: Scan, context: CalculationContext): Iterable<Fault>;
    });

export const defineRule = <const Name extends string>(rule: Rule<Name>): Rule<Name> => rule;

export const filledWith =
  (pattern: string): Fix =>
  (cell) => ({ formula: fromPattern(pattern, cell) });

/** Fills the formula that belongs in `first` over the other cells. */
export const filledFrom = (formula: string, first: CellAddress): Fix => filledWith(toPattern(formula, first));

/** A warning on each fill that has a problem. */
export const warnings = (fills: readonly Fill[], problemOf: (fill: Fill) => string | undefined): Fault[] =>
  fills.flatMap((fill) => {
    const message = problemOf(fill);
    return message ? { severity: "warning", areas: [fill.block], message } : [];
  });
